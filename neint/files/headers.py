"""The header of a table of names or sentences, and the columns that it names."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from babel import Locale

from neint.languages import Pair
from neint.runtime.errors import UserError
from neint.text.labels import entity_type

ROWS_ABOVE_HEADER = 10
_SOURCE_HEADS = {"source", "src", "name", "term", "original", "from", "entity", "原文", "名称"}
_TARGET_HEADS = {"target", "tgt", "trg", "translation", "to", "译文", "译名"}
_TYPE_HEADS = {"type", "label", "class", "category", "tag", "kind", "typ", "类型", "类别"}
_FILLER = {"name", "names", "text", "term", "entity", "language", "simplified", "traditional"}


class Columns(NamedTuple):
    source: int = 0
    target: int = 1
    type: int | None = 2


class Header(NamedTuple):
    row: int
    columns: Columns


def find_header(name: object, rows: Iterable[Sequence[str]], pair: Pair) -> Header | None:
    """The header among a table's first rows. What stands above it is a title."""
    for index, cells in enumerate(islice(rows, ROWS_ABOVE_HEADER)):
        if columns := _columns(cells, pair):
            return Header(index, columns)
        if any(map(entity_type, cells[2:3])):  # an entry, which is not to be dropped as a title
            break
        _refuse_another_pair(name, cells, pair)
    return None


def _columns(cells: Sequence[str], pair: Pair) -> Columns | None:
    heads = list(map(_head, cells))

    def column(*kinds: set[str]) -> int | None:
        """Of the first kind that there is. `Source` goes before `Source language`."""
        found = [
            (rank, len(_words(cells[at])), at)
            for rank, known in enumerate(kinds)
            for at, head in enumerate(heads)
            if head in known
        ]
        return min(found)[-1] if found else None

    source = column(_language_heads(pair.source, pair), _SOURCE_HEADS)
    target = column(_language_heads(pair.target, pair), _TARGET_HEADS)
    type = column(_TYPE_HEADS)
    if source is not None and target is not None and source != target:
        return Columns(source, target, type)
    if type != 2:
        return None
    return Columns(1, 0) if source == 1 or target == 0 else Columns()


def _refuse_another_pair(name: object, cells: Sequence[str], pair: Pair) -> None:
    ours = _language_heads(pair.source, pair) | _language_heads(pair.target, pair)
    heads = set(map(_head, cells[:2]))
    if heads & ours and heads - ours & _all_language_heads():
        raise UserError(
            f"{name} has the columns {cells[0]} and {cells[1]}, but the pair is {pair}."
        )


@cache
def _all_language_heads() -> set[str]:
    names = {str(code): name.lower() for code, name in Locale("en").languages.items()}
    return {head for code, name in names.items() if len(code) == 2 for head in (code, name)}


@cache
def _language_heads(language: str, pair: Pair) -> set[str]:
    names = (Locale.parse(reader).languages.get(language, language) for reader in ("en", *pair))
    return {language, *(name.lower() for name in names), *(["英文"] if language == "en" else [])}


def _words(cell: str) -> list[str]:
    return "".join(char if char.isalnum() else " " for char in cell.lower()).split()


def _head(cell: str) -> str:
    """The telling word of a heading: `Source name`, `zh-CN` and `English (US)` each have one."""
    words = _words(cell)
    telling = [word for word in words if word not in _FILLER] or words
    has_region = len(telling) == 2 and len(telling[1]) == 2 and telling[1] != "id"
    return telling[0] if len(telling) == 1 or has_region else ""
