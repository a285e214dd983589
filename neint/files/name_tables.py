"""Names from the rows of a table. It may have millions, so the work is done a column at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import compress, islice
from typing import NamedTuple

from ne_translator.names import FORBIDDEN, Name, normalise
from neint.files.cells import MOST_COLUMNS, Table, unguarded
from neint.files.delimited import REMARKS
from neint.files.headers import ROWS_ABOVE_HEADER, SHORT_CODE, Columns, find_header
from neint.files.lines import StrPath
from neint.files.spreadsheets import UNCALCULATED
from neint.files.variants import pick_pairs
from neint.languages import Language, Pair, find_language
from neint.runtime.errors import UserError
from neint.runtime.progress import warn
from neint.text.labels import entity_type, is_known_label

_DEEPL = Columns(type=None, source_language=2, target_language=3)
"""DeepL's glossaries have no header, and end each row with the codes of its languages."""
_FAILED_FORMULAS = {"#N/A", "#NAME?", "#REF!", "#VALUE!", "#ERROR!", "#NV", UNCALCULATED}
_NOT_TO_USE = {"forbidden", "deprecated", "obsolete", "rejected", "not recommended", "do not use"}
_WORDS_FOR_NO = {"", "0", "-", "false", "falsch", "faux", "n", "no", "nein", "non", "否"}
_ALSO_IN_NAMES = (",", ";")
"""Separators that a name may hold."""
_CELLS_AT_ONCE = 1000


class _Entries(NamedTuple):
    """A table's columns, without its title, header and blank rows. The order is `Columns`'s."""

    lines: list[int]
    sources: list[str]
    targets: list[str]
    labels: list[str]
    source_languages: list[str]
    target_languages: list[str]
    forbidden: list[str]
    statuses: list[str]

    def keep(self, kept: list[bool]) -> "_Entries":
        return self if all(kept) else _Entries._make(list(compress(one, kept)) for one in self)


def names_from_columns(*columns: Iterable[str | None]) -> list[Name]:
    """Twice as fast as calling `Name` for each."""
    return list(map(partial(tuple.__new__, Name), zip(*columns, strict=True)))


def names_of_table(path: StrPath, table: Table, pair: Pair, *, is_dictionary: bool) -> list[Name]:
    """In a dictionary, a row with no target means "do not translate"."""
    entries, has_header = _entries(path, table, pair)
    if not has_header and not is_dictionary:
        entries = _without_title(entries)
    entries = _of_pair(path, entries, pair)
    _check_cells(path, entries, is_dictionary)
    sources, targets = (
        [unguarded(cell) if "'" in cell else cell for cell in column]
        for column in (entries.sources, entries.targets)
    )
    if "" in targets:
        targets = [target or source for source, target in zip(sources, targets, strict=True)]
    # A comma or semicolon may have cut a name, and put its end where the type belongs.
    may_be_cut = not has_header and table.separator in _ALSO_IN_NAMES
    types = _types(path, entries, has_header=has_header, may_be_cut=may_be_cut)
    return names_from_columns(sources, targets, types)


def _entries(path: StrPath, table: Table, pair: Pair) -> tuple[_Entries, bool]:
    kept = list(map(_is_entry, table.rows))
    rows, lines = list(compress(table.rows, kept)), list(compress(range(1, len(kept) + 1), kept))
    used = _used_columns(rows)
    first_rows = list(zip(*(_column(rows[:ROWS_ABOVE_HEADER], at) for at in used), strict=True))
    is_deepl = bool(first_rows) and all(map(_is_deepl, first_rows))
    header = None if is_deepl else find_header(path, first_rows, pair)
    columns = header.columns if header else _DEEPL if is_deepl else Columns()
    if header:
        heading, rows, lines = rows[header.row], rows[header.row + 1 :], lines[header.row + 1 :]
        if table.separator in _ALSO_IN_NAMES:
            _check_width(path, rows, lines, len(heading))
    blank = [""] * len(rows)

    def cells(at: int | None) -> list[str]:
        return blank if at is None or at >= len(used) else _column(rows, used[at])

    entries = _Entries(lines, *map(cells, columns))
    if header and heading in rows:  # files that were joined repeat their header
        entries = entries.keep([row != heading for row in rows])
    if header and header.has_other_languages:  # a blank is a name that one language lacks
        entries = entries.keep(list(map(all, zip(entries.sources, entries.targets, strict=True))))
    return entries, bool(header)


def _is_entry(row: list[str]) -> bool:
    text = "".join(row).strip()
    return bool(text) and not (text.startswith(REMARKS) and text == row[0].strip())


def _is_deepl(cells: tuple[str, ...]) -> bool:
    codes = cells[2:]
    is_short = all(len(code.partition("-")[0]) == SHORT_CODE for code in codes)
    if len(codes) != len(Pair._fields) or not is_short:
        return False
    is_header = all(map(find_language, cells))
    return all(map(find_language, codes)) and not is_header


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


def _without_title(entries: _Entries) -> _Entries:
    """Drops a name list's first rows, as long as they have only one cell."""
    first_rows = islice(zip(entries.targets, entries.labels, strict=True), ROWS_ABOVE_HEADER)
    title = next((at for at, rest in enumerate(first_rows) if any(rest)), 0)
    return _Entries._make(column[title:] for column in entries) if title else entries


def _of_pair(path: StrPath, entries: _Entries, pair: Pair) -> _Entries:
    """Where rows name their languages, those of this pair. Each row goes one way only."""
    if not any(entries.source_languages) and not any(entries.target_languages):
        return entries

    def languages(codes: tuple[str, str]) -> tuple[Language, ...]:
        named = zip(codes, pair, strict=True)
        found = [find_language(code) if code else wanted for code, wanted in named]
        is_backwards = found[0] and found[0].code != pair.source.code
        return tuple(filter(None, found[:1] if is_backwards else found))

    rows = list(
        map(languages, zip(entries.source_languages, entries.target_languages, strict=True))
    )
    picked = pick_pairs(path, pair, Counter(rows))
    return entries.keep([row in picked for row in rows])


def _check_width(path: StrPath, rows: list[list[str]], lines: list[int], width: int) -> None:
    for line, row in zip(lines, rows, strict=True):
        if len(row) > width and "".join(row[width:]).strip():
            raise UserError(
                f"{path}, line {line}: {len(row)} cells under a header of {width}. "
                "Put a name that holds the separator in quotes."
            )


def _check_cells(path: StrPath, entries: _Entries, is_dictionary: bool) -> None:
    for side, cells in (("source", entries.sources), ("target", entries.targets)):
        may_be_blank = side == "target" and is_dictionary
        wrong = _FAILED_FORMULAS if may_be_blank else _FAILED_FORMULAS | {""}
        if not wrong.isdisjoint(cells):
            line, cell = next(
                row for row in zip(entries.lines, cells, strict=True) if row[1] in wrong
            )
            raise UserError(f"{path}, line {line}: the {side} is {_fault(cell)}.")
    if len(entries.targets) > 1 and all(map(entity_type, islice(entries.targets, 1, None))):
        raise UserError(f"The second column of {path} holds types, where the targets should be.")


def _fault(cell: str) -> str:
    if cell == UNCALCULATED:
        return "a formula with no saved value. Open the file in a spreadsheet, and save it again"
    return f"the spreadsheet error {cell}" if cell else "missing"


def _types(
    path: StrPath, entries: _Entries, *, has_header: bool, may_be_cut: bool
) -> Iterator[str | None]:
    """With tabs and no header, the third column may as well be a comment, as in OmegaT's files."""
    types = {
        label: FORBIDDEN if label.lower() in _NOT_TO_USE else entity_type(label)
        for label in dict.fromkeys(entries.labels)
    }
    for label, type in types.items():
        if label and not (type or label.isdigit() or is_known_label(label)):
            line = entries.lines[entries.labels.index(label)]
            fault = f"{path}, line {line}: '{label}' is not a type such as PER, LOC or ORG."
            if may_be_cut:
                raise UserError(
                    f"{fault} Put a name that holds the separator in quotes, or name the columns "
                    "in a header such as source,target,type."
                )
            if has_header or any(types.values()):
                warn(f"{fault} Such rows are read as having none.")
            break
    if not any(entries.forbidden) and not any(entries.statuses):
        return map(types.__getitem__, entries.labels)
    return (
        FORBIDDEN
        if flag.lower() not in _WORDS_FOR_NO or status.lower() in _NOT_TO_USE
        else types[label]
        for label, flag, status in zip(
            entries.labels, entries.forbidden, entries.statuses, strict=True
        )
    )
