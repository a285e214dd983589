import json
from typing import Any

import click

import neint
from neint.cli import options


@click.group("ne-translator")
def ne_translator() -> None:
    """Train and use the name transliterator on its own."""


@ne_translator.command()
@click.argument("pairs", type=options.FILE)
@click.argument("target", type=options.FILE, required=False)
@options.pair(required=True)
@click.option("--out", type=options.FOLDER, required=True, metavar="MODEL", help="A new folder.")
@click.option("--dev", type=options.FILE, metavar="PAIRS", help="By default, split off PAIRS.")
@click.option(
    "--kind",
    type=click.Choice(["quick", "joint", "transformer"]),
    help="joint (the default) takes minutes, and quick seconds.",
)
@click.option("--minutes", type=float, metavar="N", help="Give the best that this time allows.")
@click.option("--types", default="", metavar="LIST", help="Train on these types only, as in PER.")
@click.option("--units", type=click.Choice(["char", "subword"]), default="char", help="To write.")
@click.option("--plain", is_flag=True, help="Yan et al.'s model: characters only, one way.")
@options.engine(default="torch")
@options.size
@options.updates
@options.device()
@options.encoding()
def train(types: str, **flags: Any) -> None:
    """Train a name model on a name list, or on the names of parallel text.

    Parallel text is a TMX, a TSV, or PAIRS as the source with its TARGET. --units, --plain,
    --engine, --size and --updates ask for a transformer.
    """
    from neint.runtime.progress import bar, say

    with bar("train") as progress:
        history = neint.train_name_model(
            **flags, types=types.replace(",", " ").split(), progress=progress
        )
    say(f"The model is in {flags['out']}, with a dev loss of {min(v.loss for v in history):.3f}.")


@ne_translator.command(cls=options.Writing)
@click.argument("model", type=options.FOLDER)
@options.input_argument
@options.output
@click.option(
    "--nbest", type=options.WIDTH, default=1, metavar="N", help="Candidates, tab-separated."
)
@click.option("--probabilities", is_flag=True, help="Follow each candidate with its own.")
@options.dictionary
@options.device()
@options.encoding()
def translate(model: str, input: str, output: str, probabilities: bool, **flags: Any) -> None:
    """Translate one name a line. A tab and its type may follow it."""
    from neint.files.cells import row_of
    from neint.files.kinds import load_plain
    from neint.files.lines import write_lines
    from neint.runtime.processes import ended_by_ctrl_c
    from neint.runtime.progress import bar

    if probabilities and flags["dictionary"]:
        raise click.UsageError("A dictionary's names have no --probabilities. Leave one out.")
    with bar("translate") as progress, ended_by_ctrl_c():
        names = load_plain(input, flags["encoding"])
        if probabilities:
            wanted = {"nbest": flags["nbest"], "device": flags["device"], "progress": progress}
            spelled = neint.spell_names(model, names, **wanted)
            rows = [[cell for text, p in one for cell in (text, f"{p:.3g}")] for one in spelled]
        else:
            found = neint.translate_names(model, names, **flags, progress=progress)
            rows = [[one.text for one in candidates] for candidates in found]
    write_lines(output, map(row_of, rows))


@ne_translator.command()
@click.argument("model", type=options.FOLDER)
@click.argument("pairs", type=options.FILE)
@options.as_json
@options.device()
@options.encoding()
def evaluate(model: str, pairs: str, as_json: bool, **flags: Any) -> None:
    """Score a model on a name list: accuracy, mean character F-score and mean reciprocal rank."""
    from neint.evaluation.results import NameModelScores
    from neint.report.table import name_model_table
    from neint.report.terminal import print_tables
    from neint.runtime.progress import bar

    with bar("translate") as progress:
        scores = neint.evaluate_name_model(model, pairs, **flags, progress=progress)
    if as_json:
        click.echo(json.dumps(scores))
    else:
        print_tables([name_model_table(pairs, [NameModelScores(name=model, **scores)])])
