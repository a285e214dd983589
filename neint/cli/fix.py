from typing import Any

import click

import neint
from neint.cli import options
from neint.cli.check import printable


@click.command(cls=options.Writing)
@click.argument("source", type=options.INPUT)
@click.argument("translation", type=options.INPUT, required=False)
@options.pair()
@click.option(
    "--dictionary", type=options.FILE, required=True, help="Translations of names, to be obeyed."
)
@options.output
@click.option("--explain", type=options.OUTPUT, help="Write each change, as JSON Lines.")
@options.ner
@options.tagging_device
@options.encoding()
def fix(output: str, explain: str | None, **flags: Any) -> None:
    """Correct a finished translation's names by a dictionary, with no translator.

    TRANSLATION may be left out if SOURCE is XLIFF, TMX or TSV. Each change is shown, and so is each
    name that is left because its place is unsure.
    """
    from neint.files.lines import write_lines
    from neint.ner import keep_torch_out_of_spacy
    from neint.runtime.progress import bar, say

    keep_torch_out_of_spacy(flags["ner"])
    with bar("fix") as progress:
        fixed = neint.fix(**flags, progress=progress)
    fixed.save(output)
    if explain:
        write_lines(explain, fixed.json_lines())
    for line, unit, source, expected, old, new in fixed.changes():
        place = click.style(f"{fixed.file}:{line}:", bold=True)
        if unit:
            place += printable(f" {unit}:")
        if old and new:
            removed, added = printable(f"[-{old}-]"), printable(f"{{+{new}+}}")
            said = click.style(removed, fg="red") + click.style(added, fg="green")
        else:
            wanted = f'should be "{expected[0]}"' if expected else "has a forbidden translation"
            said = click.style("left ", fg="yellow") + printable(f'"{source}" {wanted}')
        click.echo(f"{place} {said}", err=True)
    say(fixed.summary)
