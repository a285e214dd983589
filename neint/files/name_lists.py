"""Name lists and dictionaries: read in any format, and written as tables."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import chain
from os import PathLike
from pathlib import Path

from ne_translator.names import FORBIDDEN, Name, NameTable, normalise
from neint.files.cedict import is_cedict, read_cedict
from neint.files.cells import guarded, quoted, unguarded, unquoted
from neint.files.checks import check_direction, survey
from neint.files.delimited import read_delimited
from neint.files.given import Names, given_names
from neint.files.kinds import check_plain, format_suffix
from neint.files.limits import NAME_LIST
from neint.files.lines import StrPath, load_lines, stored_lines, write_lines
from neint.files.name_tables import names_from_columns, names_of_table
from neint.files.spreadsheets import read_spreadsheet, write_spreadsheet
from neint.files.tbx import read_tbx
from neint.files.tmx import read_tmx
from neint.languages import Pair
from neint.runtime.errors import UserError
from neint.runtime.garbage import without_collector

_OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")
_SAMPLE = 1000
"""So many names are looked at to tell the languages of a list's columns."""


@without_collector()
def read_names(
    path: Names, pair: Pair, *, encoding: str = "utf-8", is_dictionary: bool = False
) -> list[Name]:
    """Only a dictionary can forbid a target, or say "do not translate" by giving none."""
    if not isinstance(path, str | PathLike):
        return given_names(path, is_dictionary=is_dictionary)
    names = list(_read(path, pair, encoding, is_dictionary))
    if not is_dictionary:
        names = [name for name in names if name.type != FORBIDDEN]
    if not names:
        raise UserError(f"{path} holds no names.")
    stride = len(names) // _SAMPLE + 1
    sample = [name for name in names[::stride] if name.source != name.target]
    check_direction(
        survey(f"the first column of {path}", (name.source for name in sample)),
        survey(f"the second column of {path}", (name.target for name in sample)),
        pair,
    )
    return names


def _read(path: StrPath, pair: Pair, encoding: str, is_dictionary: bool) -> Iterable[Name]:
    suffix = format_suffix(path)
    if suffix in _OTHER_SPREADSHEETS:
        raise UserError(f"neint does not read {suffix} files. Save {path} as .xlsx or .csv.")
    if suffix in (".tbx", ".xml"):
        return read_tbx(path, pair)
    if suffix == ".tmx":
        units = read_tmx(Path(path), pair, NAME_LIST)
        return (Name(*map(normalise, unit)) for unit in units if all(unit))
    if suffix in (".xlsx", ".xlsm"):
        return names_of_table(path, read_spreadsheet(path), pair, is_dictionary=is_dictionary)
    lines = load_lines(path, encoding, NAME_LIST)
    check_plain(str(path), lines, advice="Give a table of names, or a file named .tbx or .tmx.")
    if is_cedict(lines):
        return read_cedict(path, lines, pair)
    return names_of_table(path, read_delimited(path, lines), pair, is_dictionary=is_dictionary)


def write_names(path: StrPath, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A table for a person to open: `.xlsx`, `.csv`, or else with tabs."""
    table = chain([header], rows)
    suffix = format_suffix(path)
    if suffix == ".xlsx":
        write_spreadsheet(path, table)
    else:
        write_lines(path, _csv_lines(table) if suffix == ".csv" else _tab_lines(table))


def _csv_lines(rows: Iterable[Sequence[object]]) -> list[str]:
    text = io.StringIO()
    text.write("\ufeff")  # Excel knows UTF-8 by its byte order mark
    csv.writer(text, lineterminator="\n").writerows(map(guarded, map(str, row)) for row in rows)
    return text.getvalue().split("\n")[:-1]


# neint's own copies: tab-separated source, target and type, then any further columns.


def _tab_lines(names: Iterable[Sequence[object]]) -> Iterator[str]:
    return ("\t".join([quoted(guarded(str(cell or ""))) for cell in name]) for name in names)


def digest_of_names(names: Iterable[Name]) -> str:
    """Of the file that `save_names` writes."""
    digest = sha256()
    for line in _tab_lines(names):
        digest.update(f"{line}\n".encode())
    return digest.hexdigest()


def save_names(path: StrPath, names: Iterable[Sequence[object]]) -> None:
    write_lines(path, _tab_lines(names))


@without_collector()
def load_names(path: Path) -> list[Name]:
    rows = [line.split("\t") for line in stored_lines(path)]
    # A list may have millions of cells, and few start with a quote or a guarding apostrophe.
    sources, targets = (
        [unguarded(unquoted(cell)) if (cell := row[at])[:1] in "'\"" else cell for row in rows]
        for at in range(2)
    )
    return names_from_columns(sources, targets, [row[2] or None for row in rows])


def load_table(path: Path | None) -> NameTable:
    return NameTable(load_names(path) if path else ())
