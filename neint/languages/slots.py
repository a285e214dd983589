"""The place of a name in its line, and the articles that may stand before it."""

from collections.abc import Mapping
from typing import NamedTuple


class Slot(NamedTuple):
    """A name with the rest of its line."""

    before: str
    name: str
    after: str


class Articles(NamedTuple):
    """The forms of one article, or of a preposition with it, by what follows."""

    forms: Mapping[str, str]
    """By `Masc`, `Fem`, `Neut`, `Plur` or `Vowel`. That of `Article` suits a name with its own."""
    case: str = ""

    @classmethod
    def table(cls, text: str) -> tuple["Articles", ...]:
        """From a header and rows, with `|` between the cells."""
        header, *rows = (map(str.strip, row.split("|")) for row in text.strip().splitlines())
        columns = list(header)
        cells = (dict(zip(columns, row, strict=True)) for row in rows)
        return tuple(cls(forms, forms.pop("Case", "")) for forms in cells)
