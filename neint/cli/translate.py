import gc
from pathlib import Path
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
@click.option(
    "--explain", type=options.OUTPUT, help="Write what became of each name, as JSON Lines."
)
@options.ner
@options.device()
@options.encoding()
def translate(
    model: str, input: str, output: str, beam: int | None, explain: str | None, **flags: Any
) -> None:
    """Translate raw text, line by line, with a folder from a run's models/."""
    from neint.collector import without_collector
    from neint.corpus.checks import check_language, doubt_language, survey
    from neint.corpus.lines import as_json_line, load_lines, write_lines
    from neint.ner import keep_torch_out_of_spacy
    from neint.processes import ended_by_ctrl_c
    from neint.progress import bar
    from neint.system.manifest import SystemManifest

    with without_collector():
        if SystemManifest.load(Path(model)).tagger:
            keep_torch_out_of_spacy(flags["ner"])
        translator = neint.Translator.load(model, **flags)
        gc.freeze()  # nor need later collections look at what was loaded
    lines = load_lines(input, flags["encoding"])
    check_language(surveyed := survey("The input", lines), translator.pair.source)
    if translator.pair.shares_script:  # or else the script has told the two apart
        doubt_language(surveyed, translator.pair.source)
    with bar("translate") as progress, ended_by_ctrl_c():
        translations = translator.explain(lines, beam=beam, progress=progress)
    write_lines(output, (translation.text for translation in translations))
    if explain:
        write_lines(explain, map(as_json_line, map(_trace, lines, translations)))


def _trace(source: str, translation: Any) -> dict[str, Any]:
    tags = [tag._asdict() for tag in translation.tags]
    return {
        "source": source,
        "translation": translation.text,
        "tags": tags,
        "invented": translation.invented,
    }
