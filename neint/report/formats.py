"""The tables as Markdown, CSV and LaTeX. In each, a user's text stays text."""

import csv
import io
import re
from collections.abc import Iterator

from neint.evaluation.results import Results, Scores, SystemScores
from neint.files.cells import guarded
from neint.report.table import Table, further_tables, tables
from neint.report.verdict import verdict

_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])")
"""What could be read as markup. An underscore inside a word, as in ne_match, cannot."""
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
    | {"[": "{[}", "]": "{]}", "*": "{*}"}  # after a row's end, these would be its argument
)


def markdown_report(results: Results) -> Iterator[str]:
    yield f"# Names in {results.pair} translation"
    if results.name_models:
        yield from markdown_table(tables(results)[0])
        return
    for test, table in zip(results.tests, tables(results), strict=True):
        yield from markdown_table(table, " ".join(verdict(results, test)))
        for further in further_tables(results, test):
            yield from markdown_table(further)
    yield from ("", "## Signatures", "")
    yield from (f"- {metric}: `{signature}`" for metric, signature in results.signatures.items())


def markdown_table(table: Table, lead: str = "") -> Iterator[str]:
    def escape(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))

    def row(cells: list[str]) -> str:
        return f"| {' | '.join(map(escape, cells))} |"

    yield from ("", f"## {escape(table.title)}", "")
    if lead:
        yield from (escape(lead), "")
    yield from (row(table.header), "|---|" + "--:|" * (len(table.header) - 1))
    yield from (row(cells) for group in table.groups for cells in group)
    if table.notes:
        yield ""
        yield from (f"- {escape(note)}" for note in table.notes)


def latex_report(results: Results) -> Iterator[str]:
    def row(cells: list[str]) -> str:
        return " & ".join(cell.translate(_LATEX) for cell in cells) + r" \\"

    yield r"% Needs \usepackage{booktabs} and \usepackage{graphicx}."
    for title, header, groups, _ in tables(results):
        yield from (r"\begin{table*}", r"\centering", r"\resizebox{\linewidth}{!}{%")
        yield from (rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}", r"\toprule", row(header))
        for group in groups:
            yield r"\midrule"
            yield from map(row, group)
        yield from (r"\bottomrule", r"\end{tabular}}")
        yield from (rf"\caption{{{title.translate(_LATEX)}}}", r"\end{table*}")


def csv_report(results: Results) -> Iterator[str]:
    """A row for each system and test set, and a number a cell."""
    rows = [
        _flat(one, results.generated)
        for test in results.tests
        for one in (*results.of(test), test.copy_source)
        if one
    ]
    text = io.StringIO()
    columns = list(dict.fromkeys(column for row in rows for column in row))
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    yield "\ufeff" + text.getvalue().removesuffix("\n")  # without the mark, Excel garbles UTF-8


def _flat(scores: SystemScores, generated: bool) -> dict[str, object]:
    row: dict[str, object] = {"system": guarded(scores.name), "test": guarded(scores.test)}
    row |= {"bound": scores.bound} | ({"generated_text": True} if generated else {})
    for metric, value in scores.model_dump(include={*Scores.model_fields, "p", "spread"}).items():
        parts = value.items() if isinstance(value, dict) else [("all", value)]
        for part, number in parts:
            if number is not None:
                row[metric if part == "all" else f"{metric}_{part}"] = round(number, 4)
    return row
