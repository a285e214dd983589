from __future__ import annotations

import gc
import sys
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import click

import neint
from neint.cli import options

if TYPE_CHECKING:
    from neint.files.incoming import Incoming
    from neint.methods.base import Translation
    from neint.translation.translator import Translator


@click.command(cls=options.Writing)
@click.argument("translator", type=options.FOLDER)
@options.input_argument
@options.output
@options.translator_pair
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
    from neint.files.documents import is_document, read_document
    from neint.files.incoming import read_source
    from neint.ner import keep_torch_out_of_spacy
    from neint.runtime.garbage import without_collector
    from neint.translation.opening import foresee

    encoding, is_text = flags["encoding"], not is_document(input)
    pair, has_tagger = foresee(translator, flags["pair"])
    if not (pair or is_text):
        pair = read_document(input, None, encoding).pair
        flags["pair"] = pair and pair.tag
    # Where the pair is known, wrong input is refused before a model is loaded.
    source = read_source(input, pair, encoding) if pair and is_text else None
    with without_collector():
        if has_tagger:
            keep_torch_out_of_spacy(flags["ner"])
        opened = neint.Translator(translator, **flags)
        gc.freeze()  # later collections need not look at what was loaded
    if is_text:
        source = source or read_source(input, opened.pair, encoding)
        _translate_lines(opened, source, output, explain, beam)
    else:
        _translate_document(opened, input, output, explain, beam=beam, encoding=encoding)


def _translate_lines(
    translator: Translator, source: Incoming, output: str, explain: str | None, beam: int | None
) -> None:
    from ne_translator.engine import no_progress
    from neint.files.lines import as_json_line, line_writer
    from neint.runtime.processes import ended_by_ctrl_c
    from neint.runtime.progress import bar

    apart = 0
    with ExitStack() as stack:
        write = stack.enter_context(line_writer(output))
        write_traces = stack.enter_context(line_writer(explain)) if explain else None
        # A bar would garble the lines that are printed while it is drawn.
        is_shown = source.lines and not (output == "-" and sys.stdout.isatty())
        show = stack.enter_context(bar("translate")) if is_shown else no_progress
        stack.enter_context(ended_by_ctrl_c())

        def progress(done: int, _total_so_far: int) -> None:
            show(done, source.lines or 0)

        for lines, translations in translator.stream(source.batches, beam=beam, progress=progress):
            write(translation.text for translation in translations)
            if write_traces:
                write_traces(map(as_json_line, map(_trace, lines, translations)))
            apart += sum(translation.apart for translation in translations)
    _report_names_apart(apart)


def _translate_document(
    translator: Translator, input: str, output: str, explain: str | None, **settings: Any
) -> None:
    from neint.files.lines import as_json_line, write_bytes, write_lines
    from neint.runtime.processes import ended_by_ctrl_c
    from neint.runtime.progress import bar, say

    with bar("translate") as progress, ended_by_ctrl_c():
        content, sources, translations, left = translator.translate_document(
            input, progress=progress, **settings
        )
    write_bytes(output, content)
    if explain:
        write_lines(explain, map(as_json_line, map(_trace, sources, translations)))
    if left:
        say(f"Units that had a translation already, which they keep: {left:,}.")
    _report_names_apart(sum(translation.apart for translation in translations))


def _report_names_apart(apart: int) -> None:
    from neint.runtime.progress import say

    if apart:
        say(f"Names kept by translating the words around them apart: {apart:,}. See --explain.")


def _trace(source: str, translation: Translation) -> dict[str, Any]:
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
