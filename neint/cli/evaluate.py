from typing import Any

import click

import neint
from neint.cli import options


@click.command(cls=options.Writing)
@options.paths_argument("outputs", metavar="HYP...", type=options.INPUT)
@options.pair()
@options.references(help="Text or XC-Translate. May repeat.")
@click.option(
    "--source", type=options.FILE, help="Adds ne_accuracy, the floor, nonNE and random300."
)
@options.ner
@options.second_ner
@click.option(
    "--entities", type=options.FILE, help="The reference's gold entities: JSON Lines or CoNLL."
)
@click.option("--names", type=options.FILE, help="A name list whose variants are accepted.")
@click.option(
    "--dictionary", type=options.FILE, help="Score how well it is obeyed. Needs --source."
)
@click.option("--train-target", type=options.FILE, help="Split accuracy by frequency in this text.")
@options.as_json
@options.reports(help="Write .html, .md, .csv, .tex or .json. May repeat.")
@click.option("--misses", type=options.OUTPUT, help="Write every miss, as .tsv, .csv or .xlsx.")
@options.tagging_device
@options.encoding()
def evaluate(as_json: bool, reports: tuple[str, ...], misses: str | None, **flags: Any) -> None:
    """Score any systems' translations on names and BLEU. The first file is the baseline."""
    from neint.ner import keep_torch_out_of_spacy
    from neint.report import check_suffix
    from neint.report.terminal import print_results
    from neint.runtime.progress import bar

    for path in reports:
        check_suffix(path)
    keep_torch_out_of_spacy(flags["ner"], flags["second_ner"])
    with bar("evaluate") as progress:
        report = neint.evaluate(**flags, progress=progress)
    for path in reports:
        report.save(path)
    if misses:
        report.save_misses(misses)
    if as_json:
        click.echo(report.results.model_dump_json(indent=1))
    else:
        print_results(report.results)
