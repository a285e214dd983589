from contextlib import nullcontext
from typing import Any, Literal

import click

import neint
from neint.cli import options


@click.command(cls=options.Writing)
@click.argument("source", type=options.FILE)
@click.argument("target", type=options.FILE, required=False)
@options.pair()
@click.option("--tokenized", is_flag=True, help="Split on spaces, and change nothing else.")
@click.option("--links", type=options.OUTPUT, help="Write Pharaoh links here.")
@click.option("--words", type=options.OUTPUT, help="Write the words that the links count here.")
@click.option(
    "--lexicon", type=options.OUTPUT, help="Write the names here, as .csv, .tsv or .xlsx."
)
@options.aligner(default="builtin")
@click.option("--given-links", type=options.FILE, help="Use this Pharaoh file, and align nothing.")
@click.option("--gold", type=options.FILE, help="Print the error rate against these links.")
@options.ner
@click.option(
    "--pairing",
    type=click.Choice(["links", "joined"]),
    default="links",
    help="joined is Yan et al.'s rule for the lexicon.",
)
@options.encoding()
def align(
    links: str | None,
    words: str | None,
    lexicon: str | None,
    gold: str | None,
    ner: str | None,
    pairing: Literal["links", "joined"],
    **flags: Any,
) -> None:
    """Link the words of parallel text, and learn a lexicon of its names.

    The text is two files, or one TMX or TSV. With no output named, the links go to standard
    output.
    """
    from neint.files.lines import STANDARD_STREAM, write_lines
    from neint.report.other_tables import alignment_table
    from neint.report.terminal import print_tables
    from neint.runtime.processes import ended_by_ctrl_c
    from neint.runtime.progress import bar

    has_files_to_tidy = flags["aligner"] != "builtin"
    with bar("align") as progress, nullcontext() if has_files_to_tidy else ended_by_ctrl_c():
        alignment = neint.align(**flags, progress=progress)
    if links or not (words or lexicon or gold):
        write_lines(links or STANDARD_STREAM, alignment.links.pharaoh())
    if words:
        write_lines(words, alignment.bitext())
    if gold:
        scores = alignment.agreement(gold, encoding=flags["encoding"])
        click.echo("AER {:.1f}, precision {:.1f}, recall {:.1f}".format(*scores))
    if lexicon:
        with bar("tag") as progress:
            found = alignment.lexicon(ner=ner, pairing=pairing, progress=progress)
        found.save(lexicon)
        print_tables([alignment_table(found.summary)])
