import gc
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import click

import neint
from neint.cli import options


@click.command(cls=options.Writing)
@click.argument("model", type=options.FOLDER)
@options.input_argument
@options.output
@options.dictionary
@click.option("--beam", type=options.WIDTH, metavar="N", help="By default, as in the comparison.")
@click.option(
    "--explain", type=options.OUTPUT, help="Write what became of each name, as JSON Lines."
)
@options.ner
@options.device()
@options.encoding()
def translate(
    model: str, input: str, output: str, beam: int | None, explain: str | None, **flags: Any
) -> None:
    """Translate raw text, line by line, with a folder from a run's models/.

    Lines from a pipe are answered as they come.
    """
    from ne_translator.engine import Progress, no_progress
    from neint.files.incoming import read_source
    from neint.files.lines import as_json_line, line_writer
    from neint.ner import keep_torch_out_of_spacy
    from neint.runtime.garbage import without_collector
    from neint.runtime.processes import ended_by_ctrl_c
    from neint.runtime.progress import bar
    from neint.translation.manifest import SystemManifest

    manifest = SystemManifest.read(Path(model))
    source = read_source(input, manifest.pair, flags["encoding"])
    with without_collector():
        if manifest.tagger:
            keep_torch_out_of_spacy(flags["ner"])
        translator = neint.Translator.load(model, **flags)
        gc.freeze()  # nor need later collections look at what was loaded

    with ExitStack() as stack:
        write = stack.enter_context(line_writer(output))
        write_traces = stack.enter_context(line_writer(explain)) if explain else None
        # A bar would garble the lines that are printed while it is drawn.
        is_shown = source.lines and not (output == "-" and sys.stdout.isatty())
        show: Progress = stack.enter_context(bar("translate")) if is_shown else no_progress
        stack.enter_context(ended_by_ctrl_c())
        done, document = 0, translator.new_document()
        for lines in source.batches:
            progress = partial(_advance, show, done, source.lines)
            translations = translator.explain(
                lines, beam=beam, document=document, progress=progress
            )
            write(translation.text for translation in translations)
            if write_traces:
                write_traces(map(as_json_line, map(_trace, lines, translations)))
            done += len(lines)


def _advance(show: Callable[..., None], before: int, total: int | None, done: int, _: int) -> None:
    show(before + done, total)


def _trace(source: str, translation: Any) -> dict[str, Any]:
    tags = [
        name._asdict() | {"parts": [part._asdict() for part in name.parts]}
        for name in translation.tags
    ]
    return {
        "source": source,
        "translation": translation.text,
        "tags": tags,
        "invented": translation.invented,
    }
