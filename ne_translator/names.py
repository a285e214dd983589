"""Names with their translations, and looking them up."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol

DOT = "·"
"""Between the parts of a foreign name in Chinese."""
DOTS = DOT + "•・･‧∙⋅"
"""The many ways to type it."""
PART = re.compile(rf"[^\s{DOTS}?]+")
"""One of the words of a name. A question mark is what the wrong encoding leaves of a dot."""
_OTHER_DOT = re.compile(f"[{DOTS}]|(?<=[一-鿿])．(?=[一-鿿])")
FORBIDDEN = "FORBIDDEN"
"""In the place of a type, it marks a target that must not be written."""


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
    """With one kind of dot and one kind of apostrophe. Its length stays."""
    return text if text.isascii() else _OTHER_DOT.sub(DOT, text).replace("’", "'")


def lookup_key(name: str) -> str:
    """What all the ways to type one name have in common."""
    return unify_dots(normalise(name))


class Table(Protocol):
    def variants(self, source: str, type: str | None = None) -> list[Name]:
        """The entries for a source, the best first."""


def by_type(entries: Iterable[Name], type: str | None) -> list[Name]:
    """Those of another type than the one given come last."""
    return sorted(entries, key=lambda name: bool(type and name.type and name.type != type))


class NameTable:
    """A lexicon or a name list. Several targets are variants, the first preferred."""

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
        return by_type(self._entries.get(lookup_key(source), []), type)
