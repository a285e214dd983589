"""Tables on standard output."""

import json
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple, TypeVar

from rich import box, table
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from neint.evaluation.results import Results
from neint.report.table import Table, tables
from neint.report.verdict import verdict

_WIDTH_OF_A_FILE = 280
_GAP = 2
"""Between two columns."""
Row = TypeVar("Row", bound=NamedTuple)
Cells = Sequence[str]


def print_results(results: Results) -> None:
    print_tables(tables(results))
    for test in results.tests:
        Console(highlight=False).print(
            Text(" ".join(verdict(results, test)), "bold"), soft_wrap=True
        )


def print_rows(
    rows: Sequence[Row], table_of: Callable[[Sequence[Row]], Table], *, as_json: bool
) -> None:
    if as_json:
        print(json.dumps([row._asdict() for row in rows]))
    else:
        print_tables([table_of(rows)])


def print_tables(shown: Iterable[Table]) -> None:
    """A table that is too wide for the terminal comes in parts, each with its first column."""
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_OF_A_FILE
    for title, header, groups, notes in shown:
        headings = [_compact(heading).replace(" ", "\n") for heading in header]
        rows = [[[name, *map(_compact, cells)] for name, *cells in group] for group in groups]
        console.print(Text(title, "bold"))
        for columns in _columns_that_fit([headings, *chain(*rows)], console.width):
            console.print(_drawn(headings, rows, columns))
        for note in notes:
            console.print(Text(note), soft_wrap=True)
        console.print()


def _compact(text: str) -> str:
    return text.replace(" / ", "/")


def _columns_that_fit(rows: Sequence[Cells], most: int) -> list[list[int]]:
    """The places of each part's columns."""
    widths = [
        _GAP + max(cell_len(line) for cell in column for line in cell.split("\n"))
        for column in zip_longest(*rows, fillvalue="")
    ]
    parts = [[0]]
    for column in range(1, len(widths)):
        is_full = sum(widths[at] for at in [*parts[-1], column]) > most
        if is_full and len(parts[-1]) > 1:
            parts.append([0])
        parts[-1].append(column)
    return parts


def _drawn(headings: Cells, groups: Sequence[Sequence[Cells]], columns: list[int]) -> table.Table:
    drawn = table.Table(box=box.HORIZONTALS, pad_edge=False, collapse_padding=True)
    for at in columns:
        drawn.add_column(Text(headings[at]), justify="right" if at else "left", overflow="fold")
    for group in groups:
        for row in group:
            drawn.add_row(*(Text(cell) for at, cell in enumerate(row) if at in columns))
        drawn.add_section()
    return drawn
