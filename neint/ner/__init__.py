"""Taggers: lines in, sentences with their entities out."""

import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from neint.errors import UserError
from neint.ner.names import COMBINATIONS, PIPELINE, parts_of
from neint.ner.pipelines import RELEASE, find_pipeline
from neint.text.sentence import Sentence

_VERSION = 1
"""Raise it when a tagger's output changes, and stored steps will be made again."""
_EXTRAS = {"hf": "transformers", "nltk": "nltk", "stanza": "stanza"}


class Tagger(Protocol):
    def tag(self, lines: Iterable[str]) -> Iterator[Sentence]: ...


def version_of(tagger: str) -> str:
    return f"{_VERSION}/{RELEASE}" if PIPELINE.search(tagger) else f"{_VERSION}"


def make_ready(tagger: str) -> None:
    """Fetch the tagger or say what it lacks, without the time that loading it takes."""
    for part in parts_of(tagger):
        kind = part.partition(":")[0]
        if PIPELINE.fullmatch(part):
            find_pipeline(part)
        elif kind in _EXTRAS and find_spec(_EXTRAS[kind]) is None:
            raise UserError(
                f"The tagger {part} is an extra. In neint's folder: pip install '.[{kind}]'"
            )


def import_spacy_alone(tagger: str) -> None:
    """Spare a process that uses no other tagger the seconds in which spaCy imports torch."""
    if PIPELINE.fullmatch(tagger) and "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import spacy  # noqa: F401
        finally:
            del sys.modules["torch"]


@cache
def load_tagger(name: str, *, tokenized: bool = False) -> Tagger:
    """Load a tagger by its full name. With `tokenized`, spaCy splits words at spaces only."""
    make_ready(name)
    kind, _, rest = name.partition(":")
    if kind in COMBINATIONS:
        from neint.ner.combination import Combination

        first, second = (load_tagger(part, tokenized=tokenized) for part in parts_of(name))
        return Combination(first, second, union=kind == "union")
    if kind == "jieba":
        from neint.ner.jieba import JiebaTagger

        return JiebaTagger()
    if kind == "file":
        from neint.ner.annotations import AnnotationTagger

        return AnnotationTagger(rest.split("+"))
    if kind in _EXTRAS:
        from neint.ner.extras import HuggingFaceTagger, NltkTagger, StanzaTagger

        return (
            NltkTagger()
            if kind == "nltk"
            else {"hf": HuggingFaceTagger, "stanza": StanzaTagger}[kind](rest)
        )

    from neint.ner.spacy import SpacyTagger

    return SpacyTagger(Path(rest) if kind == "spacy" else find_pipeline(name), tokenized=tokenized)
