"""Excel's `.xlsx`."""

import io
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from neint.files.cells import MOST_COLUMNS, Table
from neint.files.limits import MAX_LINE, NAME_LIST, check_expansion, line_too_long
from neint.files.lines import StrPath
from neint.files.outputs import writing
from neint.runtime.errors import UserError
from neint.runtime.progress import warn

UNCALCULATED = "#UNCALCULATED"
"""Stands for a formula whose value the file does not hold."""
_ROWS_OF_A_SHEET = 1_048_576
_DAMAGE = OSError, BadZipFile, zlib.error, LookupError, SyntaxError, TypeError, ValueError


def read_spreadsheet(path: StrPath) -> Table:
    """Of the visible sheets, the first with two columns, or else with any."""
    try:
        with ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
        NAME_LIST.check(path, size=size)
        check_expansion(path, Path(path).stat().st_size, size)
        sheets = _sheets(path, values=False)
        if any(UNCALCULATED in row for rows in sheets.values() for row in rows):
            _put_values(sheets, _sheets(path, values=True))
    except _DAMAGE as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"Cannot read {path} as a spreadsheet: {reason}.") from error
    filled = [title for title, rows in sheets.items() if any(rows)]
    if not filled:
        return Table([])
    wide = (title for title in filled if any(sum(map(bool, row)) > 1 for row in sheets[title]))
    chosen = next(wide, filled[0])
    if others := [title for title in filled if title != chosen]:
        warn(f"Of {path}, only the sheet '{chosen}' is read, and not: {', '.join(others)}.")
    return Table(sheets[chosen])


def _sheets(path: StrPath, *, values: bool) -> dict[str, list[list[str]]]:
    """openpyxl gives either the formulas or the values that were saved with them."""
    from openpyxl import load_workbook

    # openpyxl warns of styles and other things that it skips.
    with Path(path).open("rb") as file, warnings.catch_warnings(action="ignore"):
        book = load_workbook(file, read_only=True, data_only=values)
        visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
        return {sheet.title: list(_rows(path, sheet)) for sheet in visible}


def _rows(path: StrPath, sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs write wrong ones
    for line, row in enumerate(sheet.iter_rows(), 1):
        if line > _ROWS_OF_A_SHEET:
            raise UserError(f"{path} is over the limit of {_ROWS_OF_A_SHEET:,} rows for a sheet.")
        cells = list(map(_text, row[:MOST_COLUMNS]))
        while cells and not cells[-1]:
            cells.pop()
        if sum(map(len, cells)) > MAX_LINE:
            raise line_too_long(f"{path}, line {line}")
        yield cells


def _text(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    if cell.data_type == "f":
        return UNCALCULATED
    if cell.value is None:  # a formula's value may be the empty text, which is saved as such
        return " " if cell.data_type == "str" else ""
    # An escape stands for one unit of UTF-16, and two may make up a character.
    units = unescape(str(cell.value)).encode("utf-16", "surrogatepass")
    return units.decode("utf-16").replace("\0", "")


def _put_values(sheets: dict[str, list[list[str]]], values: dict[str, list[list[str]]]) -> None:
    for title, rows in sheets.items():
        for row, saved in zip(rows, values[title], strict=True):
            row[: len(saved)] = [value or cell for cell, value in zip(row, saved, strict=False)]


def write_spreadsheet(path: StrPath, rows: Iterable[Sequence[object]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    def as_text(value: object) -> Any:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        cell.data_type = "s"  # and never a formula
        return cell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Names")
    for row in rows:
        sheet.append(list(map(as_text, row)))
    book.save(content := io.BytesIO())
    with writing(Path(path)) as write:
        write([content.getvalue()])
