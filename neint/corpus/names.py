"""Name lists and dictionaries, as people save them."""

from collections.abc import Iterable, Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from babel import Locale

from ne_translator.names import Name, normalise
from neint.corpus.cedict import cedict_names, is_cedict
from neint.corpus.checks import check_direction, survey
from neint.corpus.lines import StrPath, read_lines, write_lines
from neint.corpus.tables import (
    Row,
    delimited_rows,
    guarded,
    quoted,
    spreadsheet_rows,
    unguarded,
    unquoted,
)
from neint.errors import UserError
from neint.text.labels import entity_type
from neint.text.languages import Pair

_SOURCE_HEADS = {"source", "src", "name", "term", "original", "from", "entity", "原文", "名称"}
_TARGET_HEADS = {"target", "tgt", "trg", "translation", "to", "译文", "译名"}
_TYPE_HEADS = {"type", "label", "class", "category", "tag", "kind", "typ", "类型", "类别"}
_FILLER = {"name", "names", "text", "term", "entity", "language", "simplified", "traditional"}
_OTHER_CLASSES = {"misc", "other", "o", "product", "event", "fac", "norp", "work_of_art", "-"}
_ROWS_ABOVE_HEADER = 10


class Columns(NamedTuple):
    source: int = 0
    target: int = 1
    type: int | None = 2
    named: bool = False


def read_names(
    path: StrPath, pair: Pair, *, encoding: str = "utf-8", is_dictionary: bool = False
) -> list[Name]:
    """Read a name list. In a dictionary, a row with no target means "do not translate"."""
    if Path(path).suffix.lower() == ".xlsx":
        rows = spreadsheet_rows(path)
    elif is_cedict(lines := list(read_lines(path, encoding))):
        return _from_cedict(path, lines, pair)
    else:
        rows = delimited_rows(path, lines)
    rows = [Row(line, cells) for line, raw in rows if any(cells := list(map(normalise, raw)))]
    columns, rows = _find_header(_without_empty_columns(rows), pair)
    if not columns.named and not is_dictionary:
        rows = _without_title(rows)
    names = [_name(path, row, columns, is_dictionary) for row in rows]
    if not names:
        raise UserError(f"{path} holds no names.")
    if len(names) > 1 and all(entity_type(name.target) for name in names[1:]):
        raise UserError(f"The second column of {path} holds types, where the targets should be.")
    translated = [name for name in names if name.source != name.target]
    check_direction(
        survey(f"the first column of {path}", (name.source for name in translated)),
        survey(f"the second column of {path}", (name.target for name in translated)),
        pair,
    )
    return names


def _from_cedict(path: StrPath, lines: list[str], pair: Pair) -> list[Name]:
    if set(pair) != {"zh", "en"}:
        raise UserError(f"{path} is CC-CEDICT, which serves zh-en and en-zh but not {pair}.")
    names = cedict_names(lines)
    return list(names if pair.source == "zh" else (Name(en, zh, type) for zh, en, type in names))


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    """An empty second column stays if types follow it: it is a dictionary's "do not translate"."""
    width = max((len(row.cells) for row in rows), default=0)
    firsts = [next((c[n] for _, c in rows if n < len(c) and c[n]), "") for n in range(width)]
    if all(firsts) or (firsts[0] and not firsts[1] and entity_type("".join(firsts[2:3]))):
        return rows
    return [Row(line, list(compress(cells, firsts))) for line, cells in rows]


def _find_header(rows: list[Row], pair: Pair) -> tuple[Columns, list[Row]]:
    """The columns, and the rows under the header if there is one."""
    for index, row in enumerate(rows[:_ROWS_ABOVE_HEADER]):
        if columns := find_columns(row.cells, pair):
            return columns, rows[index + 1 :]
    return Columns(), rows


def find_columns(cells: Sequence[str], pair: Pair) -> Columns | None:
    """What a row says of the columns, if it is a header."""
    heads = list(map(_head, cells))
    source, target, type = (
        next((column for column, head in enumerate(heads) if head in known), None)
        for known in (
            _SOURCE_HEADS | _language_heads(pair.source, pair),
            _TARGET_HEADS | _language_heads(pair.target, pair),
            _TYPE_HEADS,
        )
    )
    if source is not None and target is not None and source != target:
        return Columns(source, target, type, named=True)
    return Columns(named=True) if type == 2 else None


def _language_heads(language: str, pair: Pair) -> set[str]:
    names = (Locale.parse(reader).languages.get(language, language) for reader in ("en", *pair))
    return {language, *(name.lower() for name in names), *(["英文"] if language == "en" else [])}


def _head(cell: str) -> str:
    """The telling word of a heading: `Source name`, `zh-CN` and `English (US)` each have one."""
    words = "".join(char if char.isalnum() else " " for char in cell.lower()).split()
    telling = [word for word in words if word not in _FILLER] or words
    is_one_word = len(telling) == 1 or (len(telling) == 2 and len(telling[1]) == 2)
    return telling[0] if is_one_word else ""


def _without_title(rows: list[Row]) -> list[Row]:
    first = next((index for index, row in enumerate(rows) if any(row.cells[1:])), 0)
    return rows[first:]


def _name(path: StrPath, row: Row, columns: Columns, is_dictionary: bool) -> Name:
    source, target, label = (
        row.cells[column] if column is not None and column < len(row.cells) else ""
        for column in columns[:3]
    )
    type = entity_type(label)
    if not source or not (target or is_dictionary):
        raise UserError(
            f"{path}, line {row.line}: the {'target' if source else 'source'} is missing."
        )
    if label and not (type or columns.named or label.isdigit() or label.lower() in _OTHER_CLASSES):
        raise UserError(
            f"{path}, line {row.line}: '{label}' is not a type such as PER, LOC or ORG. Put a name "
            "that holds the separator in quotes, or name the columns in a header."
        )
    return Name(unguarded(source), unguarded(target or source), type)


def name_lines(names: Iterable[Sequence[object]]) -> Iterable[str]:
    """Tab-separated source, target and type, then any further columns."""
    return ("\t".join(quoted(guarded(str(cell or ""))) for cell in name) for name in names)


def save_names(path: StrPath, names: Iterable[Sequence[object]]) -> None:
    write_lines(path, name_lines(names))


def load_names(path: Path) -> list[Name]:
    """Read back what `save_names` wrote."""
    rows = (line.split("\t") for line in read_lines(path))
    return [
        Name(unguarded(unquoted(source)), unguarded(unquoted(target)), type or None)
        for source, target, type, *_ in rows
    ]
