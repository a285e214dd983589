from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING, Any

import click
from click.shell_completion import CompletionItem

import neint
from neint.cli import completion, options

if TYPE_CHECKING:
    from neint.experiment.run import Run

_DATA_FLAGS = ("--train", "--dev", "--test")
_BETWEEN_FILES = "\0"
"""No argument can hold it."""


class _Compare(click.Command):
    """Lets the data flags take one file or several, which click's options cannot."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        joined: list[str] = []
        while args:
            word, *args = args
            flag, equals, first = word.partition("=")
            if flag not in _DATA_FLAGS:
                joined.append(word)
                continue
            if equals:
                args.insert(0, first)
            files = list(takewhile(lambda arg: not arg.startswith("-"), args))
            joined += [flag, _BETWEEN_FILES.join(files)] if files else [flag]
            args = args[len(files) :]
        return super().parse_args(ctx, joined)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """A word that is neither a flag nor a flag's first value can only be one more file."""
        return super().shell_complete(ctx, incomplete) or [CompletionItem(incomplete, type="file")]


class _Files(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return list(map(options.TypedPath, value.split(_BETWEEN_FILES)))


@click.command(cls=_Compare)
@click.option(
    "--config",
    metavar="NAME|FILE",
    shell_complete=completion.configs,
    help="A preset, or a YAML file. Flags override it.",
)
@click.option(
    "--methods",
    metavar="LIST",
    shell_complete=completion.several_of(completion.methods),
    help="By default factors,inline,tagreplace,hybrid.",
)
@click.option(
    "--init",
    metavar="NAME|FOLDER",
    help="Fine-tune every system from this Hugging Face model, or from one of neint's.",
)
@click.option(
    "--translator",
    metavar="NAME",
    help="Train nothing, and take names through this one. See `neint translate --help`.",
)
@options.url
@options.pair()
@click.option(
    "--train",
    type=_Files(),
    metavar="SRC TGT",
    multiple=True,
    help="Or one .tsv, .tmx or mtdata:ID. May repeat.",
)
@click.option(
    "--dev", type=_Files(), metavar="SRC TGT", help="By default, split off the training data."
)
@click.option(
    "--test",
    type=_Files(),
    metavar="SRC TGT...",
    multiple=True,
    help="May repeat. By default, split off too.",
)
@options.dictionary
@click.option("--names", type=options.FILE, help="A name list, to look up and to train on.")
@options.ner
@options.second_ner
@options.aligner()
@options.size
@options.updates
@click.option("--seeds", metavar="LIST", help="Train each system with each, as in 1,2,3.")
@options.engine()
@click.option(
    "--ne-engine",
    metavar="NAME",
    shell_complete=completion.one_of(completion.engines),
    help="Another engine for the name model.",
)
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
    from neint.report.terminal import print_results
    from neint.runtime.progress import say

    if dry_run:
        click.echo("\n".join(run.steps) or "Nothing to run.")
    elif run.results:
        print_results(run.results)
        say(f"The reports and the models are in {run.folder}")
    else:
        say(f"To go on, here or on another machine: neint resume {run.folder}")
