"""Tables on standard output."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from rich import box, table
from rich.console import Console
from rich.text import Text

from neint.evaluation.results import Results
from neint.report.table import Table, tables
from neint.report.verdict import verdict

_WIDE = 140
Row = TypeVar("Row", bound=NamedTuple)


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
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 2 * _WIDE
    narrow = console.width < _WIDE

    def cell(text: str) -> Text:
        compact = text.replace(" / ", "/")
        return Text(compact.replace(" ", "\n") if narrow else compact)

    for title, header, groups, notes in shown:
        drawn = table.Table(box=box.HORIZONTALS, pad_edge=False, collapse_padding=True)
        for index, heading in enumerate(header):
            stacked = Text(heading.replace(" / ", "/").replace(" ", "\n"))
            drawn.add_column(stacked, justify="right" if index else "left", overflow="fold")
        for group in groups:
            for name, *cells in group:
                drawn.add_row(Text(name), *map(cell, cells))
            drawn.add_section()
        console.print(Text(title, "bold"), drawn, sep="\n")
        for note in notes:
            console.print(Text(note), soft_wrap=True)
        console.print()
