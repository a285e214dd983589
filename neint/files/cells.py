"""A cell of a table, written so that a spreadsheet and neint both read it back as the same text."""

from collections.abc import Iterable
from typing import NamedTuple

MOST_COLUMNS = 100
"""Any beyond are not looked at."""
_FORMULA = ("=", "+", "-", "@")


class Table(NamedTuple):
    rows: list[list[str]]
    """One for each line, blank or not."""
    separator: str | None = None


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
