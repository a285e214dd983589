"""The report as Markdown."""

import re
from collections.abc import Iterator

from neint.evaluation.results import Results
from neint.report.table import Table, oracle_tables, tables

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


def markdown_report(results: Results) -> Iterator[str]:
    yield f"# Names in {results.pair} translation"
    for table in (*tables(results), *oracle_tables(results)):
        yield from _table(table)
    yield from ("", "## Signatures", "")
    yield from (f"- {metric}: `{signature}`" for metric, signature in results.signatures.items())


def _table(table: Table) -> Iterator[str]:
    yield from ("", f"## {_escape(table.title)}", "", _row(table.header))
    yield "|---|" + "--:|" * (len(table.header) - 1)
    yield from (_row(row) for group in table.groups for row in group)
    if table.notes:
        yield ""
        yield from (f"- {_escape(note)}" for note in table.notes)


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(map(_escape, cells))} |"


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
