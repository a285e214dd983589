from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import neint
from neint.cli import options

if TYPE_CHECKING:
    from neint.experiment.run import Run

_BITEXT: dict[str, Any] = {"nargs": 2, "type": options.FILE, "metavar": "SRC TGT"}


@click.command()
@click.option("--config", metavar="NAME|FILE", help="A preset, or a YAML file. Flags override it.")
@click.option("--methods", metavar="LIST", help="By default factors,inline,tagreplace.")
@options.pair()
@click.option("--train", **_BITEXT, multiple=True, help="Parallel text. May repeat.")
@click.option("--dev", **_BITEXT, help="By default, split off the training data.")
@click.option("--test", **_BITEXT, multiple=True, help="May repeat. By default, split off too.")
@options.dictionary
@click.option("--names", type=options.FILE, help="A name list, to look up and to train on.")
@options.ner
@options.aligner()
@options.size
@options.updates
@options.engine()
@click.option("--ne-engine", metavar="NAME", help="Another engine for the name model.")
@options.device(default=None)
@options.executor
@options.encoding(default=None)
@options.assignments
@click.option("--out", type=options.FOLDER, metavar="RUN", help="By default runs/<pair>.")
@options.until
@options.dry_run
def compare(assignments: tuple[str, ...], **flags: Any) -> None:
    """Train a baseline and each method, and compare their names and BLEU.

    With no data, this runs a demo on generated Chinese-English text. A run that is stopped goes on
    when the same command is given again.
    """
    print_run(neint.compare(**settings_from(assignments, flags)), dry_run=flags["dry_run"])


def settings_from(assignments: tuple[str, ...], flags: dict[str, Any]) -> dict[str, Any]:
    from neint.experiment.config_files import parse_assignments

    given = {flag: value for flag, value in flags.items() if value not in (None, ())}
    return parse_assignments(assignments) | given


def print_run(run: Run, *, dry_run: bool) -> None:
    from neint.progress import say
    from neint.report.table import tables
    from neint.report.terminal import print_tables

    if dry_run:
        click.echo("\n".join(run.steps) or "Nothing to run.")
    elif run.results:
        print_tables(tables(run.results))
        say(f"The results are in {run.folder}")
    else:
        say(f"To go on, here or on another machine: neint resume {run.folder}")
