"""What `fix` gains on stored translations, beside merely appending each missing name.

Each set is cut in two. The rules were tuned on the half `dev`, and the docs give the half `test`.
With a folder, each language's corrections are written there, to be read.

Usage: python benchmarks/fixing.py DATA dev|test [FOLDER]
"""

import json
import re
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from sacrebleu import CHRF

import neint
from ne_translator.names import Name
from neint.files.entity_mt import parse_test_set
from neint.files.lines import load_lines, write_lines
from neint.languages import Pair
from neint.names.correcting import Line, correct
from neint.names.dictionary import Dictionary, Entries
from neint.names.obedience import Targets
from neint.text.sentence import UNTYPED, Span

_CAPITALISED = re.compile(r"(?<=[a-z] )[A-Z][a-z]+(?: [A-Z][a-z]+)*")


def entities(data: Path, half: int) -> Iterator[tuple[str, list[str]]]:
    """GPT-4o's translations of XC-Translate, on the lines that have an entry."""
    totals = []
    for names in sorted(data.glob("entity-mt/dictionaries/*.tsv")):
        pair = Pair.parse(f"en-{names.stem.replace('_', '-')}")
        dictionary = Dictionary.read(names, pair)
        (references,) = data.glob(f"entity-mt/references/validation/{names.stem}.*")
        (stored,) = data.glob(f"entity-mt/predictions/gpt-4o-2024*/validation/{names.stem}.*")
        test = parse_test_set(references, load_lines(references))
        rows = [
            (record, " ".join(output.split("\n")))
            for record, output in zip(
                test.references, test.outputs(stored, load_lines(stored)), strict=True
            )
            if int(record.id[1:].partition("_")[0]) % 2 == half and dictionary.find(record.source)
        ]
        outputs = [output for _, output in rows]
        with TemporaryDirectory() as scratch:
            write_lines(source := Path(scratch, "source"), (record.source for record, _ in rows))
            write_lines(target := Path(scratch, "target"), outputs)
            started = time.monotonic()
            fixed = neint.fix(source, target, pair=pair.tag, dictionary=names)
            speed = len(rows) / (time.monotonic() - started)
        appended = list(outputs)
        for change in fixed.changes():
            appended[change.line - 1] += f" {change.expected[0]}"
        first = [[record.targets[0].translation for record, _ in rows]]
        scores = []
        for texts in (outputs, appended, list(fixed.lines)):
            hits = (
                any(one.mention.casefold() in text.casefold() for one in record.targets)
                for (record, _), text in zip(rows, texts, strict=True)
            )
            scores += [100 * fmean(hits), CHRF().corpus_score(texts, first).score]
        totals.append(scores)
        print(f"{names.stem}, {len(rows)} lines, {speed:.0f} a second: {_before_and_after(scores)}")
        yield names.stem, _changed(outputs, fixed.lines)
    print("mean:", _before_and_after([fmean(column) for column in zip(*totals, strict=True)]))


def _before_and_after(scores: Sequence[float]) -> str:
    each = zip(("stored", "appended", "fixed"), scores[::2], scores[1::2], strict=True)
    return ", ".join(f"{name} M-ETA {m_eta:.1f} chrF {chrf:.1f}" for name, m_eta, chrf in each)


def terms(data: Path, half: int) -> Iterator[tuple[str, list[str]]]:
    """WMT25's systems when they were given no terms. Each line has its own list."""
    for folder in sorted(data.glob("terms/wmt25/en-*")):
        pair = Pair.parse(folder.name)
        rows = list(map(json.loads, load_lines(folder / "data.jsonl.xz")))[half::2]
        lists = [[Name(*term) for term in row["proper"].items()] for row in rows]
        found = [
            Dictionary.of(own, pair.source).find(row["en"])
            for row, own in zip(rows, lists, strict=True)
        ]
        names = [[(Span(*one[:2], UNTYPED), one.entries) for one in own] for own in found]
        targets = Targets((one.entries for own in found for one in own), pair.target)
        changed = []
        for file in sorted(folder.glob("*.noterm.*")):
            outputs = load_lines(file)[half::2]
            lines = list(map(Line, (row["en"] for row in rows), outputs, names))
            fixed = [one.text for one in correct(lines, pair.target)]
            changed += _changed(outputs, fixed)
            for title, texts in (("stored", outputs), ("fixed", fixed)):
                obeyed = fmean(
                    bool(outcome.allowed)
                    for own, text in zip(found, texts, strict=True)
                    for outcome in targets.check([one.entries for one in own], text)
                )
                score = CHRF(word_order=2).corpus_score(
                    texts, [[row[pair.target.code] for row in rows]]
                )
                print(f"{file.name} {title}: terms {obeyed:.1%}, chrF++ {score.score:.1f}")
        yield folder.name, changed


def deleted(data: Path, half: int) -> Iterator[tuple[str, list[str]]]:
    """A name is taken out of a German reference. Any correction then replaces an innocent word."""
    sources, references = (
        load_lines(data / f"parallel/en-de/test.{code}") for code in ("en", "de")
    )
    lines = []
    for source, reference in list(zip(sources, references, strict=True))[half::2]:
        name = _CAPITALISED.search(source)
        if name and source.count(name[0]) == reference.count(name[0]) == 1:
            span, entries = (
                Span(name.start(), name.end(), UNTYPED),
                Entries([Name(name[0], name[0])], []),
            )
            lines.append(
                Line(source, " ".join(reference.replace(name[0], "").split()), [(span, entries)])
            )
    fixed = [one.text for one in correct(lines, Pair.parse("en-de").target)]
    changed = _changed([line.target for line in lines], fixed)
    print(f"deleted names: {len(changed)} of {len(lines)} lines were changed")
    yield "deleted", changed


def _changed(before: Sequence[str], after: Sequence[str]) -> list[str]:
    return [f"{old}\t{new}" for old, new in zip(before, after, strict=True) if old != new]


if __name__ == "__main__":
    folder, part, *kept = sys.argv[1:]
    for measure in (entities, terms, deleted):
        for name, changes in measure(Path(folder), ("dev", "test").index(part)):
            for path in kept:
                write_lines(Path(path, f"{name}.tsv"), changes)
