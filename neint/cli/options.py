"""Arguments and options that several commands share."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from neint.cli import completion
from neint.cli.completion import one_of, several_of
from neint.runtime.ranges import MAX_BEAM


class _Output(click.Path):
    """A file to write. One that cannot be written is refused before the work, not after it."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(value).absolute()
        if value != "-" and not path.exists():
            folder = next(filter(Path.exists, path.parents))
            if not (folder.is_dir() and os.access(folder, os.W_OK)):
                self.fail(f"{folder} is not a folder that you can write in.", param, ctx)
        return super().convert(value, param, ctx)


class TypedPath(str):
    """A path as the user typed it. No function takes several of these for lines of text."""

    def __fspath__(self) -> str:
        return str(self)


FILE = click.Path(dir_okay=False)
INPUT = click.Path(dir_okay=False, allow_dash=True)
OUTPUT = _Output(dir_okay=False, allow_dash=True, readable=False, writable=True)
FOLDER = click.Path(file_okay=False)
COUNT = click.IntRange(min=1)
WIDTH = click.IntRange(1, MAX_BEAM)
PORT = click.IntRange(0, 65535)


def _as_paths(ctx: click.Context, param: click.Parameter, typed: Sequence[str]) -> tuple[str, ...]:
    return tuple(map(TypedPath, typed))


class Writing(click.Command):
    """A command that writes files. It never starts if one is also read, or written twice."""

    def invoke(self, ctx: click.Context) -> Any:
        from neint.files.overwriting import check_outputs
        from neint.ner.choices import paths_in, split_choices

        read: list[Any] = []
        written: list[str] = []
        for parameter in self.params:
            value = ctx.params.get(parameter.name or "")
            if not value:
                continue
            values = value if isinstance(value, tuple) else [value]
            if parameter.type is OUTPUT:
                written += values
            elif parameter.name == "translator":
                read += filter(os.path.isdir, values)
            elif isinstance(parameter.type, click.Path):
                read += values
            elif parameter.name in ("ner", "second_ner"):
                read += [path for _, tagger in split_choices(value) for path in paths_in(tagger)]
        check_outputs([*written, *self.further_outputs(ctx.params)], read)
        return super().invoke(ctx)

    def further_outputs(self, given: dict[str, Any]) -> list[str]:
        """The files that it writes besides those that an option names."""
        return []


paths_argument = partial(click.argument, nargs=-1, required=True, callback=_as_paths)
references = partial(click.option, "--reference", type=FILE, multiple=True, callback=_as_paths)
reports = partial(click.option, "--report", "reports", type=OUTPUT, multiple=True)
input_argument = click.argument("input", type=INPUT, default="-")
output = click.option(
    "-o", "--output", type=OUTPUT, default="-", help="Write here, not to standard output."
)
pair = partial(click.option, "--pair", metavar="SRC-TGT", help="The languages, as in en-de.")
translator_pair = pair(help="The languages, as in en-de. A model folder knows its own.")
encoding = partial(
    click.option,
    "--encoding",
    metavar="NAME",
    default="utf-8",
    help="Of input without a byte order mark, if not UTF-8.",
)
device = partial(
    click.option,
    "--device",
    type=click.Choice(["auto", "cpu", "cuda"], case_sensitive=False),
    default="auto",
    help="By default, the GPU if there is one.",
)
tagging_device = device(help="To tag on. By default the cores, or a GPU for hf: and stanza.")
ner = click.option(
    "--ner",
    metavar="NAME",
    shell_complete=several_of(completion.taggers),
    help="md (the default), sm, lg, jieba, hf:MODEL and more. See docs/taggers.md.",
)
second_ner = click.option(
    "--second-ner",
    metavar="NAME",
    shell_complete=one_of(completion.taggers),
    help="Score again with this tagger.",
)
lang = click.option("--lang", required=True, metavar="CODE", help="The text's language, as in en.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
dictionary = click.option("--dictionary", type=FILE, help="Translations of names, to be obeyed.")
names = click.option("--names", type=FILE, help="A name list, for the names that a tagger finds.")
beam = click.option("--beam", type=WIDTH, metavar="N", help="Of a model folder or of hf:.")
trust_folder = click.option(
    "--trust", is_flag=True, help="Use the command or the service that a folder names."
)
name_model = click.option(
    "--name-model", type=FOLDER, help="From `neint ne-translator train`, to spell unlisted names."
)
url = click.option("--url", metavar="URL", help="The address of openai:, deepl: or libre:.")
size = click.option(
    "--size",
    type=click.Choice(["tiny", "small", "base"], case_sensitive=False),
    help="By default, picked from the device and the data.",
)
updates = click.option(
    "--updates", type=COUNT, metavar="N", help="By default, picked from the data."
)
engine = partial(
    click.option,
    "--engine",
    metavar="NAME",
    shell_complete=one_of(completion.engines),
    help="torch (the default), sockeye, sockeye-mxnet or opennmt.",
)
until = click.option(
    "--until",
    metavar="STEP",
    shell_complete=one_of(completion.steps),
    help="Stop after: read, tag, subwords, align, encode, name-model, train, decode, restore, "
    "score or report.",
)
aligner = partial(
    click.option,
    "--aligner",
    type=click.Choice(["builtin", "fast_align"]),
    help="fast_align runs that program from PATH, in place of the built-in model.",
)
executor = click.option(
    "--executor",
    type=click.Choice(["local", "dask"]),
    help="dask runs the steps on a cluster: set dask.scheduler or dask.slurm.",
)
assignments = click.option(
    "--set",
    "assignments",
    metavar="KEY=VALUE",
    multiple=True,
    shell_complete=one_of(completion.keys),
    help="Any config key.",
)
trust = click.option(
    "--trust", is_flag=True, help="Let someone else's run load its tagger or set up a cluster."
)
dry_run = click.option("--dry-run", is_flag=True, help="List the steps that would run.")
