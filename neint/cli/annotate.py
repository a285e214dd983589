import click

import neint
from neint.cli import options


@click.command()
@options.input_argument
@options.output
@click.option("--lang", required=True, metavar="CODE", help="The text's language, as in en.")
@options.ner
@click.option(
    "--format",
    type=click.Choice(["jsonl", "conll", "factors", "inline"], case_sensitive=False),
    default="jsonl",
    show_default=True,
)
@options.encoding()
def annotate(
    input: str, output: str, lang: str, ner: str | None, format: str, encoding: str
) -> None:
    """Mark the people, places and organisations in a text."""
    from neint.corpus.checks import check_language, survey
    from neint.corpus.lines import read_lines, write_lines
    from neint.progress import bar
    from neint.system.annotation import render
    from neint.text.languages import parse_language

    lines = list(read_lines(input, encoding))
    check_language(survey("The input", lines), parse_language(lang))
    rendered: list[str] = []
    with bar("tag") as progress:
        for sentence in neint.annotate(lines, lang=lang, ner=ner):
            rendered.append(render(sentence, format))
            progress(len(rendered), len(lines))
    write_lines(output, rendered)
