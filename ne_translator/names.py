"""Names with their translations, and looking them up."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_DOTS = dict.fromkeys("•・･‧∙⋅", "·") | {"’": "'"}
"""The many ways to type the dot between the parts of a name in Chinese, and an apostrophe."""
_DOT = re.compile("|".join(_DOTS))


class Name(NamedTuple):
    source: str
    target: str
    type: str | None = None


Asked = tuple[str, str | None]
"""A name to translate, and its type if that is known."""


def normalise(name: str) -> str:
    """The name in NFC, with single spaces between its words and none around them."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def unify_dots(text: str) -> str:
    return text if text.isascii() else _DOT.sub(_unified, text)


def _unified(dot: re.Match[str]) -> str:
    return _DOTS[dot[0]]


def lookup_key(name: str) -> str:
    """What all the ways to type one name have in common."""
    return unify_dots(normalise(name))


class NameTable:
    """A dictionary, lexicon or name list. Several targets are variants, the first preferred."""

    def __init__(self, names: Iterable[Name] = ()) -> None:
        self._entries: dict[str, list[Name]] = {}
        for name in names:
            self._entries.setdefault(lookup_key(name.source), []).append(name)

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def entries(self) -> Iterator[tuple[str, Name]]:
        """Each entry, after the key of its source."""
        return ((key, name) for key, names in self._entries.items() for name in names)

    def variants(self, source: str, type: str | None = None) -> list[Name]:
        """The entries for a source. Those of another type than the one given come last."""
        entries = self._entries.get(lookup_key(source), [])
        return sorted(entries, key=lambda name: bool(type and name.type and name.type != type))
