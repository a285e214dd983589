"""Language codes as people type them, and the profile that each stands for."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from itertools import takewhile
from typing import NamedTuple

from babel import Locale, localedata
from babel.core import get_global

from neint.languages.language import Language
from neint.languages.unspaced import UNSPACED_SCRIPTS, Unspaced
from neint.runtime.errors import UserError

_SUBTAG = re.compile(r"[^\W_]+")
_SHORTEST_VARIANT = 5
"""A subtag as long, such as `valencia`, is neither a script nor a region."""


def parse_language(code: str) -> Language:
    """Read `EN`, `deu`, `zh-CN`, `sr_Latn` and the like."""
    if language := find_language(code):
        return language
    raise UserError(f"Unknown language '{code}'. Use an ISO 639 code such as en, de or zh.")


@cache
def find_language(code: str) -> Language | None:
    # What follows a single letter is an extension, as in de-DE-x-formal.
    subtags = list(takewhile(lambda subtag: len(subtag) > 1, re.split(r"[-_]", code.strip())))
    if not subtags:
        return None
    first = subtags[0].lower()
    bare, *implied = get_global("language_aliases").get(first, first).split("_")
    english, script, region = Locale("en"), "", ""
    if bare not in english.languages:
        return None
    for subtag in (*implied, *subtags[1:]):
        if subtag.title() in english.scripts:
            script = subtag.title()
        elif subtag.upper() in english.territories:
            region = subtag.upper()
        elif len(subtag) < _SHORTEST_VARIANT:
            return None
    return _profile(Language(bare, script, region))(bare, script, region)


def _profile(language: Language) -> type[Language]:
    """The class in `profiles/<code>.py`, or else the defaults for the language's script."""
    name = f"neint.languages.profiles.{language.code}"
    if find_spec(name):
        classes = (one for one in vars(import_module(name)).values() if isinstance(one, type))
        return next(one for one in classes if one.__module__ == name and issubclass(one, Language))
    return Unspaced if language.script in UNSPACED_SCRIPTS else Language


def closest_variants(wanted: Language, offered: Iterable[Language]) -> list[Language]:
    """Those of a file's languages that `wanted` may mean. With several, it does not say which."""
    same = [one for one in dict.fromkeys(offered) if one.code == wanted.code]
    if wanted in same:
        return [wanted]
    if wanted.is_bare:
        return same
    same = [one for one in same if one.is_bare or one.script == wanted.script]
    of_its_region = [one for one in same if one.region and one.region == wanted.region]
    of_its_script = [one for one in same if not one.region and not one.is_bare]
    of_no_region = [one for one in same if one.is_bare]
    return of_its_region or of_its_script or (of_no_region if wanted.region else []) or same


class Pair(NamedTuple):
    source: Language
    target: Language

    @classmethod
    def parse(cls, text: str) -> Pair:
        """Read `en-de`, `EN_DE`, `zh-CN-en`, `en-sr-Latn` and the like."""
        subtags = _SUBTAG.findall(text)
        readings = []
        for cut in range(1, len(subtags)):
            source, target = (find_language("-".join(s)) for s in (subtags[:cut], subtags[cut:]))
            if source and target:
                # `pt-br-de` is not into Breton, as that is not spoken in Germany. In `en-fr-CA`,
                # the capitals say that CA is a region and not Catalan.
                oddness = _is_unusual(source) + _is_unusual(target), not subtags[cut].islower()
                readings.append((oddness, cls(source, target)))
        if not readings:
            raise UserError(f"'{text}' is not a pair of languages. Write it as in en-de or zh-en.")
        return min(readings, key=lambda reading: reading[0])[1]

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"

    @property
    def tag(self) -> str:
        """With all the scripts and regions that were given."""
        return f"{self.source.tag}-{self.target.tag}"

    @property
    def codes(self) -> tuple[str, str]:
        return self.source.code, self.target.code

    @property
    def shares_script(self) -> bool:
        """Whether a name can be copied from the source into its translation."""
        return self.source.scripts == self.target.scripts

    @property
    def uses_pinyin(self) -> bool:
        return self.source.has_chinese_names and self.target.script == "Latn"

    def needs_spelling(self, name: str) -> bool:
        """Whether a source name has to be respelled, where any other can be copied."""
        return not self.shares_script and self.source.is_script_of(name)


def _is_unusual(language: Language) -> bool:
    code, script, region = language.code, language.script, language.region
    locales = f"{code}_{region}", f"{code}_{script}_{region}"
    return bool(region) and not any(map(localedata.exists, locales))
