"""A name without the article and the possessive that taggers take in with it."""

import re
from functools import cache

_ARTICLES = {
    "en": "the|an?",
    "de": "de[rmns]|die|das",
    "fr": "l[ea]s?|l['’]",
    "es": "el|l[ao]s?",
    "it": "il|l[aoe]|gli|i|l['’]",
    "pt": "[ao]s?",
    "nl": "de|het",
}
_POSSESSIVE = re.compile(r"(?<=\w)\s?(?:['’]s|(?<=[sßxz])['’])$")


@cache
def _article(language: str) -> re.Pattern[str]:
    # In Los Angeles and Den Haag the capital makes the article part of the name.
    flags = re.IGNORECASE if language in ("en", "de") else re.NOFLAG
    return re.compile(rf"^(?:{_ARTICLES.get(language, '(?!)')})(?:\s+|(?<=['’]))(?=\S)", flags)


def without_article(name: str, language: str) -> str:
    return _article(language).sub("", name)


def without_possessive(name: str) -> str:
    return _POSSESSIVE.sub("", name)


def bare(name: str, language: str) -> str:
    return without_possessive(without_article(name, language))
