"""Rows of cells from text that is separated by tabs, semicolons or commas."""

import csv
import re
from pathlib import Path

from neint.files.cells import Table, unquoted
from neint.files.lines import StrPath
from neint.runtime.errors import UserError

REMARKS = ("# ", "```")
"""How a row of one cell starts if it is a comment, or the fence around a pasted table."""
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[;,\t]*')
"""How Excel is told the separator."""
_NO_SEPARATOR = re.compile(r"(?<=[\w.)]) *(=>|-+>|[=→⇒|，；]) *(?=\w)")
"""What people type between a name and its translation, and no tool does."""


def read_delimited(path: StrPath, lines: list[str]) -> Table:
    if lines and (told := _SEPARATOR_LINE.fullmatch(lines[0])) and told[1] in ";,|\t":
        separator, lines = told[1], ["", *lines[1:]]
    else:
        separator = _separator(path, lines)
    rows = [
        _quoted_cells(path, number, line, separator) if '"' in line else line.split(separator)
        for number, line in enumerate(lines, 1)
    ]
    for number, (line, row) in enumerate(zip(lines, rows, strict=True), 1):
        if len(row) == 1:
            _check_one_name(path, number, line)
    return Table(rows, separator)


def _check_one_name(path: StrPath, number: int, line: str) -> None:
    """Taken for one name, `Munich=München` would silently never match."""
    found = _NO_SEPARATOR.search(line)
    if found and unquoted(line) == line and not line.startswith(REMARKS):
        raise UserError(
            f"{path}, line {number}: '{found[1]}' is no separator. Put a tab or a plain comma "
            "between a name and its translation. If the line is one name, put it in quotes."
        )


def _separator(path: StrPath, lines: list[str]) -> str:
    """The one that the most lines have. A comma that may as well be a name's own is refused."""
    tabbed = [line for line in lines if "\t" in line and "\t" in line.strip()]
    if len(tabbed) > len(lines) / 2:
        return "\t"
    counts = {mark: sum(mark in line for line in lines) for mark in ";,"}
    mark = max(counts, key=counts.__getitem__)
    entries = sum(bool(line.strip()) and not line.startswith(REMARKS) for line in lines)
    is_usual = counts[mark] > entries / 2
    are_tabs_stray = len(tabbed) < counts[mark] / 2 and all(mark in line for line in tabbed)
    if tabbed and is_usual and are_tabs_stray:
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
    # With tabs, quotes are seldom used for cells, so one that is not closed is a name's own.
    is_whole = separator == "\t" and len(cells) > 1 and not cells[-1].lstrip().startswith('"')
    if not is_whole and any(cell.count('"') % 2 for cell in cells):
        raise UserError(
            f"{path}, line {number}: a quote is not closed. A name cannot hold a line break."
        )
    return list(map(unquoted, cells))
