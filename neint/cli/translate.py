from typing import Any

import click

import neint
from neint.cli import options


@click.command()
@click.argument("model", type=options.FOLDER)
@options.input_argument
@options.output
@options.dictionary
@click.option("--beam", type=options.COUNT, metavar="N", help="By default, as in the comparison.")
@options.device()
@options.encoding()
def translate(model: str, input: str, output: str, beam: int | None, **flags: Any) -> None:
    """Translate raw text, line by line, with a folder from a run's models/."""
    from neint.corpus.checks import check_language, survey
    from neint.corpus.lines import read_lines, write_lines
    from neint.progress import bar

    translator = neint.Translator.load(model, **flags)
    lines = list(read_lines(input, flags["encoding"]))
    check_language(survey("The input", lines), translator.pair.source)
    with bar("translate") as progress:
        translations = translator.translate(lines, beam=beam, progress=progress)
    write_lines(output, translations)
