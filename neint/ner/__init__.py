"""Taggers: lines in, sentences with their entities out."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Protocol

from neint.errors import UserError, unknown
from neint.ner.pipelines import RELEASE, find_pipeline
from neint.text.sentence import Sentence

_SIZES = {"spacy": "md", "sm": "sm", "md": "md", "lg": "lg"}
_PIPELINE = re.compile(r"([a-z]{2,3})_(?:core|ent)_(?:web|news|wiki)_(?:sm|md|lg)")
_MULTILINGUAL = "xx"

_VERSION = 1
"""Raise it when a tagger's output changes, and stored steps will be made again."""


class Tagger(Protocol):
    def tag(self, lines: Iterable[str]) -> Iterator[Sentence]: ...


def choose_taggers(choice: str | None, languages: Iterable[str]) -> dict[str, str]:
    """Each language's tagger, given what `--ner` says: nothing, or names separated by commas."""
    chosen = {language: _pipeline(language, "md") for language in languages}
    for name in (choice or "").lower().replace(",", " ").split():
        if name in _SIZES:
            chosen = {language: _pipeline(language, _SIZES[name]) for language in chosen}
        elif (language := language_of(name)) == _MULTILINGUAL:
            chosen = dict.fromkeys(chosen, name)
        elif language in chosen:
            chosen[language] = name
        else:
            raise UserError(f"The tagger {name} is for {language}, not for {' or '.join(chosen)}.")
    return chosen


def _pipeline(language: str, size: str) -> str:
    return f"{language}_core_{'web' if language in ('en', 'zh') else 'news'}_{size}"


def language_of(tagger: str) -> str:
    if tagger == "jieba":
        return "zh"
    if match := _PIPELINE.fullmatch(tagger):
        return match[1]
    raise unknown("tagger", tagger, ["jieba", *_SIZES, "en_core_web_sm", "zh_core_web_lg"])


def version_of(tagger: str) -> str:
    return f"{_VERSION}" if tagger == "jieba" else f"{_VERSION}/{RELEASE}"


def make_ready(tagger: str) -> None:
    """Fetch the tagger if this is its first use, without the time that loading it takes."""
    if tagger != "jieba":
        find_pipeline(tagger)


@cache
def load_tagger(name: str) -> Tagger:
    """Load a tagger by its full name, fetching it if this is its first use."""
    language_of(name)
    if name == "jieba":
        from neint.ner.jieba import JiebaTagger

        return JiebaTagger()

    from neint.ner.spacy import SpacyTagger

    return SpacyTagger(find_pipeline(name))
