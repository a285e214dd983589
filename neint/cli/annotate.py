from contextlib import ExitStack
from typing import Any, Literal

import click

import neint
from neint.cli import options

_FACTOR_FILES = "", ".class", ".iob"


class _Annotating(options.Writing):
    def further_outputs(self, given: dict[str, Any]) -> list[str]:
        if given["format"] != "factors" or given["output"] == "-":
            return []
        return [given["output"] + suffix for suffix in _FACTOR_FILES if suffix]


@click.command(cls=_Annotating)
@options.input_argument
@options.output
@options.lang
@options.ner
@click.option(
    "--format",
    type=click.Choice(["jsonl", "conll", "factors", "inline"], case_sensitive=False),
    default="jsonl",
    show_default=True,
)
@click.option("--bpe", is_flag=True, help="The text is already split with @@. Keep its pieces.")
@click.option(
    "--classes", type=click.Choice(["fine", "coarse"]), default="fine", help="Of factors."
)
@options.tagging_device
@options.encoding()
def annotate(
    input: str,
    output: str,
    format: str,
    classes: Literal["fine", "coarse"],
    encoding: str,
    **flags: Any,
) -> None:
    """Mark the people, places and organisations in a text.

    Factors come as three tab-separated columns: tokens, classes and IOB tags. With -o FILE they go
    to FILE, FILE.class and FILE.iob, which Sockeye takes as they are.
    """
    from neint.files.cells import row_of
    from neint.files.kinds import load_plain
    from neint.files.lines import STANDARD_STREAM, line_writer, write_lines
    from neint.ner import keep_torch_out_of_spacy
    from neint.runtime.progress import bar

    keep_torch_out_of_spacy(flags["ner"])
    with bar("tag") as progress:
        found = neint.annotate(load_plain(input, encoding), **flags, progress=progress)
    if format != "factors":
        write_lines(output, (getattr(one, format)() for one in found))
    elif output == STANDARD_STREAM:
        write_lines(output, (row_of(one.factors(classes)) for one in found))
    else:
        streams = [one.factors(classes) for one in found]
        with ExitStack() as files:  # none is replaced until all are written
            for column, suffix in enumerate(_FACTOR_FILES):
                write = files.enter_context(line_writer(output + suffix))
                write(line[column] for line in streams)
