"""Rows of cells from a spreadsheet, or from text separated by tabs, semicolons or commas."""

import csv
from collections.abc import Iterator
from typing import NamedTuple
from zipfile import BadZipFile

from neint.corpus.lines import StrPath
from neint.errors import UserError

_FORMULA = ("=", "+", "-", "@")


class Row(NamedTuple):
    line: int
    cells: list[str]


def spreadsheet_rows(path: StrPath) -> list[Row]:
    """The first sheet of an `.xlsx` file."""
    from openpyxl import load_workbook

    try:
        sheet = load_workbook(path, data_only=True).worksheets[0]
    except (OSError, BadZipFile, KeyError) as error:
        raise UserError(f"Cannot read {path} as a spreadsheet: {error}.") from error
    return [
        Row(line, ["" if value is None else str(value) for value in values])
        for line, values in enumerate(sheet.iter_rows(values_only=True), 1)
    ]


def delimited_rows(name: StrPath, lines: list[str]) -> list[Row]:
    """Split on the separator that the most lines have. A tab anywhere between cells settles it."""
    if len(lines) == 1:  # Excel for the Mac ends rows with a carriage return alone
        lines = lines[0].split("\r")
    if any("\t" in line.strip() for line in lines):
        return list(_tabbed_rows(name, lines))
    separator = max(";,", key=lambda mark: sum(mark in line for line in lines))
    return list(_csv_rows(name, lines, separator))


def _tabbed_rows(name: StrPath, lines: list[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        cells = line.split("\t")
        if '"' in line and any(cell.startswith('"') and cell.count('"') % 2 for cell in cells):
            raise _open_quote(name, number)
        yield Row(number, list(map(unquoted, cells)))


def _open_quote(name: StrPath, line: int) -> UserError:
    return UserError(
        f"{name}, line {line}: a quote is not closed. A name cannot hold a line break."
    )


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


def _csv_rows(name: StrPath, lines: list[str], separator: str) -> Iterator[Row]:
    # Row by row, so that a stray quote cannot swallow the rows after it.
    for number, line in enumerate(lines, 1):
        if line.count('"') % 2:
            raise _open_quote(name, number)
        text = line.replace("\r", " ")
        yield Row(number, next(csv.reader([text], delimiter=separator, skipinitialspace=True)))
