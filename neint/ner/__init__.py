"""Taggers: lines in, sentences with their entities out."""

import os
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from neint.ner.choices import COMBINATIONS, PIPELINE, parts_of, wants_gpu
from neint.ner.pipelines import find_pipeline
from neint.runtime.errors import UserError
from neint.runtime.hardware import Device, DeviceChoice, pick_device
from neint.text.sentence import Sentence

_EXTRAS = {"nltk": "nltk", "stanza": "stanza"}
_EXTRAS_OF_PIPELINES = {"ja": "sudachipy"}
"""For each extra, a module that it installs."""


class Tagger(Protocol):
    def tag(self, lines: Iterable[str]) -> Iterator[Sentence]: ...


def make_ready(tagger: str) -> None:
    """Fetch the tagger or say what it lacks, without the time that loading it takes."""
    for part in parts_of(tagger):
        kind = part.partition(":")[0]
        if match := PIPELINE.fullmatch(part):
            _check_extra(part, _EXTRAS_OF_PIPELINES.get(match[1]), match[1])
            find_pipeline(part)
        else:
            _check_extra(part, _EXTRAS.get(kind), kind)


def _check_extra(tagger: str, module: str | None, extra: str) -> None:
    if module and find_spec(module) is None:
        raise UserError(
            f"The tagger {tagger} needs an extra, for {module}. In neint's folder: "
            f"pip install '.[{extra}]'"
        )


def device_for(taggers: Iterable[str], choice: DeviceChoice = "auto") -> Device:
    """`auto` takes a GPU only for taggers that want one."""
    return pick_device(choice if choice != "auto" or any(map(wants_gpu, taggers)) else "cpu")


def keep_torch_out_of_spacy(*choices: str | None) -> None:
    """Spare a command the second in which spaCy imports torch, unless the user chose a tagger.

    The whole process is then unable to load a spaCy pipeline that needs torch.
    """
    if not any(choices) and "torch" not in sys.modules:
        # Python takes None here for a module that cannot be imported, and thinc does without it.
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import thinc  # noqa: F401  (spaCy's library of layers, which does that import)
        finally:
            del sys.modules["torch"]


@cache
def load_tagger(name: str, *, tokenized: bool = False, device: Device = "cpu") -> Tagger:
    """Load a tagger by its full name. With `tokenized`, spaCy splits words at spaces only."""
    make_ready(name)
    kind, _, rest = name.partition(":")
    if kind in COMBINATIONS:
        from neint.ner.combination import Combination

        first, second = (
            load_tagger(part, tokenized=tokenized, device=device) for part in parts_of(name)
        )
        return Combination(first, second, union=kind == "union")
    if kind == "jieba":
        from neint.ner.jieba import JiebaTagger

        return JiebaTagger()
    if kind == "file":
        from neint.ner.annotations import AnnotationTagger

        return AnnotationTagger(rest.split("+"))
    if kind in ("hf", *_EXTRAS):
        # Deep networks do gain from threads, but on busy cores those must sleep while they wait.
        # torch reads this when it is first imported.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        from neint.ner.extras import HuggingFaceTagger, NltkTagger, StanzaTagger

        return (
            NltkTagger()
            if kind == "nltk"
            else {"hf": HuggingFaceTagger, "stanza": StanzaTagger}[kind](rest, device)
        )

    from neint.ner.spacy import SpacyTagger

    folder = Path(rest) if kind == "spacy" else find_pipeline(name)
    return SpacyTagger(folder, tokenized=tokenized, device=device)
