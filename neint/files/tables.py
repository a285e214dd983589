"""Rows of cells from a spreadsheet, or from text separated by tabs, semicolons or commas."""

import csv
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from neint.files.limits import MAX_LINE, NAME_LIST, check_expansion, line_too_long
from neint.files.lines import StrPath
from neint.runtime.errors import UserError
from neint.runtime.progress import warn

MOST_COLUMNS = 100
"""Any beyond are not looked at."""
REMARKS = ("# ", "```")
"""How a row of one cell starts if it is a comment, or the fence around a pasted table."""
_ROWS_OF_A_SHEET = 1_048_576
_FORMULA = ("=", "+", "-", "@")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[;,\t]*')
"""How Excel is told the separator."""


class Table(NamedTuple):
    rows: list[list[str]]
    """One for each line, blank or not."""
    separator: str | None = None


def spreadsheet(path: StrPath) -> Table:
    """Of an `.xlsx` file's visible sheets, the first with two columns, or else with any."""
    from openpyxl import load_workbook

    try:
        with ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
        NAME_LIST.check(path, size=size)
        check_expansion(path, Path(path).stat().st_size, size)
        # openpyxl warns of styles and other things that it skips.
        with Path(path).open("rb") as file, warnings.catch_warnings(action="ignore"):
            book = load_workbook(file, read_only=True, data_only=True)
            sheets = {
                sheet.title: list(_sheet_rows(path, sheet))
                for sheet in book.worksheets
                if sheet.sheet_state == "visible"
            }
    except (
        OSError,
        BadZipFile,
        zlib.error,
        LookupError,
        SyntaxError,
        TypeError,
        ValueError,
    ) as error:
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


def _sheet_rows(path: StrPath, sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs write wrong ones
    for line, values in enumerate(sheet.iter_rows(max_col=MOST_COLUMNS, values_only=True), 1):
        if line > _ROWS_OF_A_SHEET:
            raise UserError(f"{path} is over the limit of {_ROWS_OF_A_SHEET:,} rows for a sheet.")
        cells: list[str] = []
        unread = len(values) - values.count(None)
        while unread:
            unread -= (value := values[len(cells)]) is not None
            cells.append("" if value is None else str(value))
        if sum(map(len, cells)) > MAX_LINE:
            raise line_too_long(f"{path}, line {line}")
        yield cells


def delimited(path: StrPath, lines: list[str]) -> Table:
    if lines and (told := _SEPARATOR_LINE.fullmatch(lines[0])) and told[1] in ";,|\t":
        separator, lines = told[1], ["", *lines[1:]]
    else:
        separator = _separator(path, lines)
    rows = [
        _quoted_cells(path, number, line, separator) if '"' in line else line.split(separator)
        for number, line in enumerate(lines, 1)
    ]
    return Table(rows, separator)


def _separator(path: StrPath, lines: list[str]) -> str:
    """The one that the most lines have. Where a name's own comma could pass for it, none."""
    tabbed = [line for line in lines if "\t" in line and "\t" in line.strip()]
    if 2 * len(tabbed) > len(lines):
        return "\t"
    counts = {mark: sum(mark in line for line in lines) for mark in ";,"}
    mark = max(counts, key=counts.__getitem__)
    is_usual = 2 * counts[mark] > sum(
        bool(line.strip()) and not line.startswith(REMARKS) for line in lines
    )
    if tabbed and is_usual and counts[mark] > 2 * len(tabbed) and all(mark in t for t in tabbed):
        raise UserError(
            f"{path}, line {lines.index(tabbed[0]) + 1}: a tab, where most lines have '{mark}'. "
            "Remove it, or separate all the lines with tabs."
        )
    if not tabbed and (is_usual or ".csv" in Path(path).name.lower()):
        return mark
    if any("\t" in line for line in lines):
        return "\t"
    for number, line in enumerate(lines, 1):
        if mark in line and unquoted(line) == line:
            raise UserError(
                f"{path}, line {number}: '{mark}' may be a separator or part of a name, as few "
                "lines have one. Put such a name in quotes, or else name the file .csv."
            )
    return mark


def _quoted_cells(path: StrPath, number: int, line: str, separator: str) -> list[str]:
    """One line at a time, so that a stray quote cannot swallow the rows after it."""
    text = line.replace("\r", " ")
    if '" ' in text:
        text = re.sub(rf'" +(?=[{separator}]|$)', '"', text)
    try:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:  # the quotes are a name's own, as in "Weird Al" Yankovic
        cells = text.split(separator)
    if any(cell.count('"') % 2 for cell in cells):
        raise UserError(
            f"{path}, line {number}: a quote is not closed. A name cannot hold a line break."
        )
    return list(map(unquoted, cells))


def unquoted(cell: str) -> str:
    """Tab-separated files are seldom quoted, so a quote counts only around a whole cell."""
    text = cell.strip()
    if len(text) > 1 and text[0] == text[-1] == '"' and '"' not in text[1:-1].replace('""', ""):
        return text[1:-1].replace('""', '"')
    return cell


def guarded(cell: str) -> str:
    """The cell with an apostrophe in front if a spreadsheet would take it for a formula."""
    return f"'{cell}" if cell.lstrip("'").startswith(_FORMULA) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and cell.lstrip("'").startswith(_FORMULA) else cell


def quoted(cell: str) -> str:
    """The cell as `unquoted` and spreadsheets read it back unchanged."""
    return '"' + cell.replace('"', '""') + '"' if cell.startswith('"') else cell


def row_of(cells: Iterable[str]) -> str:
    """Tab-separated words or text. A hyphen or the like alone is no formula, and stays."""
    return "\t".join(cell if cell in ("+", "-", "@") else guarded(cell) for cell in cells)
