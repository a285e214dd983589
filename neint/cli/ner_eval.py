from typing import Any

import click

import neint
from neint.cli import completion, options


@click.command("ner-eval")
@options.paths_argument("gold", type=options.FILE)
@options.lang
@click.option(
    "--ner",
    metavar="LIST",
    shell_complete=completion.several_of(completion.taggers),
    help="The taggers to compare. By default, spaCy's md.",
)
@options.as_json
@options.encoding()
def ner_eval(as_json: bool, **flags: Any) -> None:
    """Score taggers on gold files, in CoNLL-style columns or JSON Lines."""
    from neint.ner import keep_torch_out_of_spacy
    from neint.report.other_tables import tagger_table
    from neint.report.terminal import print_rows
    from neint.runtime.progress import bar

    keep_torch_out_of_spacy(flags["ner"])
    with bar("tag") as progress:
        scores = neint.evaluate_taggers(**flags, progress=progress)
    print_rows(scores, tagger_table, as_json=as_json)
