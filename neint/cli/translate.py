import gc
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

import click

import neint
from neint.cli import options


@click.command(cls=options.Writing)
@click.argument("translator", type=options.FOLDER)
@options.input_argument
@options.output
@options.pair(help="The languages, as in en-de. A model folder knows its own.")
@options.dictionary
@options.names
@options.name_model
@options.url
@options.beam
@click.option(
    "--explain", type=options.OUTPUT, help="Write what became of each name, as JSON Lines."
)
@options.trust_folder
@options.ner
@options.device()
@options.encoding()
def translate(
    translator: str, input: str, output: str, beam: int | None, explain: str | None, **flags: Any
) -> None:
    """Translate lines, subtitles, XLIFF or HTML, and get their names right.

    \b
    TRANSLATOR is one of:
      FOLDER          from a run's models/
      hf:NAME         a model of Hugging Face's, or its folder
      openai:MODEL    any chat-completions server
      deepl:  libre:  DeepL's or LibreTranslate's API
      cmd:COMMAND     a program that reads lines and writes lines

    Lines from a pipe are answered as they come.
    """
    from ne_translator.engine import Progress, no_progress
    from neint.files.documents import is_document, read_document
    from neint.files.incoming import read_source
    from neint.files.lines import as_json_line, line_writer
    from neint.ner import keep_torch_out_of_spacy
    from neint.runtime.garbage import without_collector
    from neint.runtime.processes import ended_by_ctrl_c
    from neint.runtime.progress import bar
    from neint.translation.opening import foresee

    pair, has_tagger = foresee(translator, flags["pair"])
    is_text = not is_document(input)
    if not (pair or is_text):
        pair = read_document(input, None, flags["encoding"]).pair
        flags["pair"] = pair and pair.tag
    source = read_source(input, pair, flags["encoding"]) if pair and is_text else None
    with without_collector():
        if has_tagger:
            keep_torch_out_of_spacy(flags["ner"])
        opened = neint.Translator(translator, **flags)
        gc.freeze()  # nor need later collections look at what was loaded
    if not is_text:
        _translate_document(opened, input, output, explain, beam=beam, encoding=flags["encoding"])
        return
    source = source or read_source(input, opened.pair, flags["encoding"])

    apart = 0
    with ExitStack() as stack:
        write = stack.enter_context(line_writer(output))
        write_traces = stack.enter_context(line_writer(explain)) if explain else None
        # A bar would garble the lines that are printed while it is drawn.
        is_shown = source.lines and not (output == "-" and sys.stdout.isatty())
        show: Progress = stack.enter_context(bar("translate")) if is_shown else no_progress
        stack.enter_context(ended_by_ctrl_c())
        progress = partial(_advance, show, source.lines)
        for lines, translations in opened.stream(source.batches, beam=beam, progress=progress):
            write(translation.text for translation in translations)
            if write_traces:
                write_traces(map(as_json_line, map(_trace, lines, translations)))
            apart += sum(translation.apart for translation in translations)
    _tell_of(apart)


def _translate_document(
    translator: Any, input: str, output: str, explain: str | None, **options: Any
) -> None:
    from neint.files.lines import as_json_line, write_bytes, write_lines
    from neint.runtime.processes import ended_by_ctrl_c
    from neint.runtime.progress import bar, say

    with bar("translate") as progress, ended_by_ctrl_c():
        content, sources, translations, left = translator.translate_document(
            input, progress=progress, **options
        )
    write_bytes(output, content)
    if explain:
        write_lines(explain, map(as_json_line, map(_trace, sources, translations)))
    if left:
        say(f"Units that had a translation already, which they keep: {left:,}.")
    _tell_of(sum(translation.apart for translation in translations))


def _tell_of(apart: int) -> None:
    from neint.runtime.progress import say

    if apart:
        say(f"Names kept by translating the words around them apart: {apart:,}. See --explain.")


def _advance(show: Callable[..., None], total: int | None, done: int, _: int) -> None:
    show(done, total)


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
        "untranslated": translation.untranslated,
    }
