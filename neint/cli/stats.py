from typing import Any

import click

import neint
from neint.cli import options


@click.command()
@options.paths_argument("files", metavar="FILE...", type=options.INPUT)
@options.lang
@options.ner
@options.as_json
@options.tagging_device
@options.encoding()
def stats(as_json: bool, **flags: Any) -> None:
    """Count a corpus's tokens and entities, to see whether it has enough names to learn from."""
    from neint.ner import keep_torch_out_of_spacy
    from neint.report.other_tables import statistics_table
    from neint.report.terminal import print_rows
    from neint.runtime.progress import bar

    keep_torch_out_of_spacy(flags["ner"])
    with bar("tag") as progress:
        statistics = neint.corpus_statistics(**flags, progress=progress)
    print_rows(statistics, statistics_table, as_json=as_json)
