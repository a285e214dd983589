"""A hybrid model's scores with each of its ideas taken out in turn. Nothing is trained again.

Usage: python benchmarks/ablation.py HYBRID_MODEL SOURCE REFERENCE
"""

import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import neint
from ne_translator.memory import Entry
from ne_translator.ranking import RankingTranslator, Rules
from ne_translator.translator import Candidate
from neint.files.lines import read_lines, write_lines
from neint.methods import hybrid
from neint.names.document import Document
from neint.names.spotting.spotter import Spotter


def whole_names(self: RankingTranslator, name: str, type: str | None) -> Sequence[Any]:
    return [(name, self._recall(name, type))]


def copies_only(*arguments: Any, apply: Any = Rules.apply) -> Candidate | None:
    found = apply(*arguments)
    return found if found and found.origin == "copy" else None


ABLATIONS: dict[str, Any] = {
    "hybrid": nullcontext(),
    "no-spotter": patch.object(Spotter, "spot", lambda self, sentence: sentence),
    "mask-all": patch.object(Entry, "is_familiar", False),
    "no-pinyin": patch.object(Rules, "apply", copies_only),
    "no-parts": patch.object(RankingTranslator, "_parts", whole_names),
    "no-retry": patch.object(hybrid.Hybrid, "dropped", lambda *_: []),
    "no-document": patch.object(Document, "consistent", lambda self, fill: fill),
    "first-output": patch.object(hybrid, "_best", lambda nbest, *_: nbest[0].ids),
}


def main(model: str, source: str, reference: str) -> None:
    translator, lines = neint.Translator.load(model), list(read_lines(source))
    with TemporaryDirectory() as scratch:
        for name, ablation in ABLATIONS.items():
            with ablation:
                write_lines(Path(scratch, name), translator.translate(lines))
        outputs = [Path(scratch, name) for name in ABLATIONS]
        report = neint.evaluate(outputs, pair=str(translator.pair), reference=reference)
        report.save(table := Path(scratch, "table.md"))
        print(table.read_text("utf-8"))


if __name__ == "__main__":
    main(*sys.argv[1:])
