"""Name lists and dictionaries, as people save them.

A list may have millions of rows, so the work is done a column at a time.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import compress, islice
from pathlib import Path
from typing import NamedTuple

from ne_translator.names import Name, normalise
from neint.files.cedict import cedict_names, is_cedict
from neint.files.checks import check_direction, survey
from neint.files.headers import ROWS_ABOVE_HEADER, Columns, find_header
from neint.files.limits import NAME_LIST
from neint.files.lines import StrPath, load_lines, stored_lines, write_lines
from neint.files.tables import (
    MOST_COLUMNS,
    REMARKS,
    Table,
    delimited,
    guarded,
    quoted,
    spreadsheet,
    unguarded,
    unquoted,
)
from neint.languages import Pair
from neint.runtime.errors import UserError
from neint.runtime.garbage import without_collector
from neint.runtime.progress import warn
from neint.text.labels import entity_type

_OTHER_CLASSES = {"misc", "other", "o", "product", "event", "fac", "norp", "work_of_art", "-"}
_FAILED_FORMULAS = {"#N/A", "#NAME?", "#REF!", "#VALUE!", "#ERROR!", "#NV"}
_OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")
_SAMPLE = 1000
_CELLS_AT_ONCE = 1000


class _Entries(NamedTuple):
    """A table's columns, without its title, header and blank rows."""

    lines: list[int]
    sources: list[str]
    targets: list[str]
    labels: list[str]
    has_header: bool


@without_collector()
def read_names(
    path: StrPath, pair: Pair, *, encoding: str = "utf-8", is_dictionary: bool = False
) -> list[Name]:
    """Read a name list. In a dictionary, a row with no target means "do not translate"."""
    suffix = Path(path).suffix.lower()
    if suffix in _OTHER_SPREADSHEETS:
        raise UserError(f"neint does not read {suffix} files. Save {path} as .xlsx or .csv.")
    if suffix in (".xlsx", ".xlsm"):
        table = spreadsheet(path)
    elif is_cedict(lines := load_lines(path, encoding, NAME_LIST)):
        return _from_cedict(path, lines, pair)
    else:
        table = delimited(path, lines)
    entries = _entries(path, table, pair, is_dictionary)
    _check_cells(path, entries, is_dictionary)
    sources, targets = (
        [unguarded(cell) if "'" in cell else cell for cell in column] for column in entries[1:3]
    )
    if "" in targets:
        targets = [target or source for source, target in zip(sources, targets, strict=True)]
    names = _names(sources, targets, _types(path, entries))
    sample = [name for name in names[:: len(names) // _SAMPLE + 1] if name.source != name.target]
    check_direction(
        survey(f"the first column of {path}", (name.source for name in sample)),
        survey(f"the second column of {path}", (name.target for name in sample)),
        pair,
    )
    return names


def _names(*columns: Iterable[str | None]) -> list[Name]:
    return list(map(partial(tuple.__new__, Name), zip(*columns, strict=True)))


def _from_cedict(path: StrPath, lines: list[str], pair: Pair) -> list[Name]:
    if set(pair) != {"zh", "en"}:
        raise UserError(f"{path} is CC-CEDICT, which serves zh-en and en-zh but not {pair}.")
    if not (names := list(cedict_names(path, lines))):
        raise UserError(f"{path} holds no names.")
    return names if pair.source == "zh" else [Name(en, zh, type) for zh, en, type in names]


def _entries(path: StrPath, table: Table, pair: Pair, is_dictionary: bool) -> _Entries:
    kept = [
        bool(text := "".join(row).strip())
        and not (text.startswith(REMARKS) and text == row[0].strip())
        for row in table.rows
    ]
    rows, lines = list(compress(table.rows, kept)), list(compress(range(1, len(kept) + 1), kept))
    used = _used_columns(rows)
    first_rows = [_column(rows[:ROWS_ABOVE_HEADER], at) for at in used]
    header = find_header(path, zip(*first_rows, strict=True), pair)
    columns = header.columns if header else Columns()
    if header:
        heading, rows, lines = rows[header.row], rows[header.row + 1 :], lines[header.row + 1 :]
        if table.separator in (",", ";"):
            _check_width(path, rows, lines, len(heading))
        if heading in rows:  # joined files
            kept = [row != heading for row in rows]
            rows, lines = list(compress(rows, kept)), list(compress(lines, kept))
    sources, targets, labels = (
        _column(rows, used[at]) if at is not None and at < len(used) else [""] * len(rows)
        for at in columns
    )
    title = 0
    if not header and not is_dictionary:
        title = next(
            (at for at, rest in enumerate(zip(targets, labels, strict=True)) if any(rest)), 0
        )
        title = title if title < ROWS_ABOVE_HEADER else 0
    return _Entries(lines[title:], sources[title:], targets[title:], labels[title:], bool(header))


def _used_columns(rows: list[list[str]]) -> list[int]:
    """An empty second column stays if types follow it: it is a dictionary's "do not translate"."""
    firsts = [
        next(filter(None, (row[at].strip() for row in rows if at < len(row))), "")
        for at in range(min(max(map(len, rows), default=0), MOST_COLUMNS))
    ]
    stays = len(firsts) > 2 and firsts[0] and entity_type(firsts[2])
    return [at for at, first in enumerate(firsts) if first or (at == 1 and stays)]


def _column(rows: list[list[str]], at: int) -> list[str]:
    """Its cells are normalised many at once, joined by a character that none can hold."""
    cells = [row[at] if at < len(row) else "" for row in rows]
    for start in range(0, len(cells), _CELLS_AT_ONCE):
        some = slice(start, start + _CELLS_AT_ONCE)
        joined = normalise("\0".join(cells[some]))
        cells[some] = joined.replace(" \0", "\0").replace("\0 ", "\0").split("\0")
    return cells


def _check_width(path: StrPath, rows: list[list[str]], lines: list[int], width: int) -> None:
    for line, row in zip(lines, rows, strict=True):
        if len(row) > width and "".join(row[width:]).strip():
            raise UserError(
                f"{path}, line {line}: {len(row)} cells under a header of {width}. "
                "Put a name that holds the separator in quotes."
            )


def _check_cells(path: StrPath, entries: _Entries, is_dictionary: bool) -> None:
    lines, sources, targets, *_ = entries
    if not lines:
        raise UserError(f"{path} holds no names.")
    for side, cells in (("source", sources), ("target", targets)):
        wrong = _FAILED_FORMULAS | (set() if side == "target" and is_dictionary else {""})
        if not wrong.isdisjoint(cells):
            line, cell = next(row for row in zip(lines, cells, strict=True) if row[1] in wrong)
            fault = f"the spreadsheet error {cell}" if cell else "missing"
            raise UserError(f"{path}, line {line}: the {side} is {fault}.")
    if len(targets) > 1 and all(map(entity_type, islice(targets, 1, None))):
        raise UserError(f"The second column of {path} holds types, where the targets should be.")


def _types(path: StrPath, entries: _Entries) -> Iterator[str | None]:
    types = {label: entity_type(label) for label in dict.fromkeys(entries.labels)}
    for label, type in types.items():
        if label and not (type or label.isdigit() or label.lower() in _OTHER_CLASSES):
            line = entries.lines[entries.labels.index(label)]
            fault = f"{path}, line {line}: '{label}' is not a type such as PER, LOC or ORG."
            if not entries.has_header:
                raise UserError(
                    f"{fault} Put a name that holds the separator in quotes, or name the columns "
                    "in a header such as source,target,type."
                )
            warn(f"{fault} Such rows are read as having none.")
            break
    return map(types.__getitem__, entries.labels)


def name_lines(names: Iterable[Sequence[object]]) -> Iterable[str]:
    """Tab-separated source, target and type, then any further columns."""
    return ("\t".join([quoted(guarded(str(cell or ""))) for cell in name]) for name in names)


def save_names(path: StrPath, names: Iterable[Sequence[object]]) -> None:
    write_lines(path, name_lines(names))


@without_collector()
def load_names(path: Path) -> list[Name]:
    """Read back what `save_names` wrote."""
    rows = [line.split("\t") for line in stored_lines(path)]
    sources, targets = (
        [unguarded(unquoted(cell)) if (cell := row[at])[:1] in "'\"" else cell for row in rows]
        for at in range(2)
    )
    return _names(sources, targets, [row[2] or None for row in rows])
