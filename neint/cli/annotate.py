from typing import Any, Literal

import click

import neint
from neint.cli import options


@click.command()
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
    from neint.corpus.lines import STANDARD_STREAM, load_lines, write_lines
    from neint.ner import keep_torch_out_of_spacy
    from neint.progress import bar

    keep_torch_out_of_spacy(flags["ner"])
    with bar("tag") as progress:
        found = neint.annotate(load_lines(input, encoding), **flags, progress=progress)
    if format != "factors":
        write_lines(output, (getattr(one, format)() for one in found))
    elif output == STANDARD_STREAM:
        write_lines(output, ("\t".join(one.factors(classes)) for one in found))
    else:
        streams = [one.factors(classes) for one in found]
        for column, suffix in enumerate(("", ".class", ".iob")):
            write_lines(output + suffix, (line[column] for line in streams))
