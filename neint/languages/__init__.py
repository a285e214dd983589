"""Language codes as people type them, and the scripts that the languages are written in."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import regex
from babel import Locale, UnknownLocaleError
from babel.core import get_global

from neint.runtime.errors import UserError

_COMPOUND_SCRIPTS = {
    "Hans": ("Hani",),
    "Hant": ("Hani",),
    "Jpan": ("Hani", "Hira", "Kana"),
    "Kore": ("Hang", "Hani"),
}


def parse_language(code: str) -> str:
    """The bare language of a code such as `EN`, `zh-CN` or `pt_BR`."""
    language = _language_of(regex.split(r"[-_]", code.strip()))
    if language is None:
        raise UserError(f"Unknown language '{code}'. Use an ISO 639 code such as en, de or zh.")
    return language


def _language_of(subtags: list[str]) -> str | None:
    try:
        Locale.parse("_".join(subtags))
    except (ValueError, UnknownLocaleError):
        return None
    return get_global("language_aliases").get(code := subtags[0].lower(), code).partition("_")[0]


class Pair(NamedTuple):
    source: str
    target: str

    @classmethod
    def parse(cls, text: str) -> Pair:
        """Read `en-de`, `EN_DE`, `zh-CN-en` and the like."""
        subtags = regex.findall(r"[[:alnum:]]+", text)
        # In `en-fr-CA`, the capitals say that CA is a region and not Catalan.
        for cut in sorted(range(1, len(subtags)), key=lambda cut: not subtags[cut].islower()):
            source, target = _language_of(subtags[:cut]), _language_of(subtags[cut:])
            if source and target:
                return cls(source, target)
        raise UserError(f"'{text}' is not a pair of languages. Write it as in en-de or zh-en.")

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"

    @property
    def shares_script(self) -> bool:
        return scripts(self.source)[0] == scripts(self.target)[0]

    def needs_spelling(self, name: str) -> bool:
        """Whether a source name has to be respelled, where any other can be copied."""
        return not self.shares_script and is_written_in(name, self.source)


@cache
def scripts(language: str) -> tuple[str, ...]:
    """The language's usual scripts, as ISO 15924 codes, the main one first."""
    script = get_global("likely_subtags").get(language, "und_Latn").split("_")[1]
    return _COMPOUND_SCRIPTS.get(script, (script,))


@cache
def _letter(language: str) -> regex.Pattern[str]:
    return regex.compile("|".join(rf"\p{{Script={script}}}" for script in scripts(language)))


def is_written_in(text: str, language: str) -> bool:
    """Whether the text has any letter of the language's script."""
    return _letter(language).search(text) is not None


def word_separator(language: str) -> str:
    return "" if scripts(language)[0] in ("Hani", "Thai", "Laoo", "Khmr", "Mymr") else " "


def language_name(language: str) -> str:
    return Locale("en").languages.get(language, language)
