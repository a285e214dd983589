"""Tables on standard output."""

from collections.abc import Iterable

from rich import box, table
from rich.console import Console
from rich.text import Text

from neint.report.table import Table

_WIDE = 140


def print_tables(tables: Iterable[Table]) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _WIDE
    narrow = console.width < _WIDE

    def cell(text: str) -> Text:
        compact = text.replace(" / ", "/")
        return Text(compact.replace(" ", "\n") if narrow else compact)

    for title, header, groups, notes in tables:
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
