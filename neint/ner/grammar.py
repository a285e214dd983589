"""The gender, number and case of each word of a line, by the language's spaCy pipeline."""

from functools import cache
from typing import Any, NamedTuple

from neint.languages import Language
from neint.ner.pipelines import find_pipeline


class Parsed(NamedTuple):
    start: int
    end: int
    part_of_speech: str
    features: dict[str, str]
    """Universal Dependencies', such as Gender=Fem."""


def parse(text: str, language: Language) -> list[Parsed]:
    return [
        Parsed(word.idx, word.idx + len(word), word.pos_, word.morph.to_dict())
        for word in _pipeline(f"{language.pipeline}_md")(text)
    ]


@cache
def _pipeline(name: str) -> Any:
    import spacy

    return spacy.load(find_pipeline(name), exclude=["parser", "lemmatizer", "ner", "senter"])
