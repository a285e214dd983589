from __future__ import annotations

import re
import sys
from typing import TYPE_CHECKING, Any

import click

import neint
from neint.cli import options

if TYPE_CHECKING:
    from neint.report.checked import Checked
    from neint.text.sentence import Place

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_CONTEXT = 45
"""Characters that are shown on each side of a name."""
_OPENING = 3 * _CONTEXT
"""Characters that are shown of a line that lacks the name."""


class _Linting(options.Writing):
    """Status 1 says that something was found, so any failure has status 2."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (neint.RunError, OSError, MemoryError) as error:
            raise neint.UserError(str(error) or "Out of memory.") from error


@click.command(cls=_Linting)
@click.argument("source", type=options.INPUT)
@click.argument("translation", type=options.INPUT, required=False)
@options.pair()
@options.dictionary
@click.option("--names", type=options.FILE, help="A name list whose translations are accepted.")
@options.name_model
@click.option("--json", "as_json", is_flag=True, help="Print a finding a line, in JSON.")
@options.reports(help="Write .html, .csv, .tsv, .xlsx or .jsonl. May repeat.")
@options.ner
@options.tagging_device
@options.encoding()
def check(as_json: bool, reports: tuple[str, ...], **flags: Any) -> None:
    """Find wrong names in a translation, with no reference.

    TRANSLATION may be left out if SOURCE is XLIFF, TMX or TSV. The status is 1 if
    something was found, and 2 if the check could not run.
    """
    from neint.files.lines import write_lines
    from neint.ner import keep_torch_out_of_spacy
    from neint.report.checked import check_findings_suffix
    from neint.runtime.progress import bar, say

    for path in reports:
        check_findings_suffix(path)
    keep_torch_out_of_spacy(flags["ner"])
    with bar("check") as progress:
        checked = neint.check(**flags, progress=progress)
    for path in reports:
        checked.save(path)
    if as_json:
        write_lines("-", checked.json_lines())
    else:
        _print(checked)
    say(checked.summary)
    sys.exit(1 if checked.findings else 0)


def _print(checked: Checked) -> None:
    """A terminal also gets each finding's two lines. A pipe gets one line a finding."""
    for finding in checked:
        column = finding.target.start + 1 if finding.target and not finding.unit else 1
        place = click.style(f"{checked.file}:{finding.line}:{column}:", bold=True)
        click.echo(f"{place} {click.style(finding.kind, fg='red')} {printable(finding.message)}")
        if sys.stdout.isatty():
            source, target = checked.texts[finding]
            click.echo(f"    {_marked(source, finding.source, 'blue')}")
            click.echo(f"    {_marked(target, finding.target, 'red')}")


def _marked(line: str, name: Place | None, colour: str) -> str:
    start, end = (name.start, name.end) if name else (0, 0)
    first, last = max(0, start - _CONTEXT), end + (_CONTEXT if name else _OPENING)
    before = ("…" if first > 0 else "") + line[first:start]
    after = line[end:last] + ("…" if last < len(line) else "")
    marked = click.style(printable(line[start:end]), fg=colour, underline=True)
    return printable(before) + marked + printable(after)


def printable(text: str) -> str:
    """A user's text may hold a terminal's control codes."""
    return _CONTROL.sub(" ", text)
