"""Translating raw text, with its names handled."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from ne_translator.engine import Progress, no_progress
from neint.backends.function import LinesToLines
from neint.files.checks import check_language, survey
from neint.files.given import Names
from neint.files.lines import StrPath
from neint.methods.base import Translation
from neint.names.document import Document
from neint.names.tagging import TaggerOf
from neint.ner import device_for
from neint.runtime.errors import RunError, Unfinished, UserError
from neint.runtime.garbage import without_collector
from neint.runtime.hardware import DeviceChoice
from neint.runtime.progress import warn
from neint.runtime.ranges import MAX_BEAM, check_range
from neint.text.sentence import Sentence
from neint.translation.opening import Named, Wishes, open_translator
from neint.translation.steering import warn_of_untranslated

if TYPE_CHECKING:
    from neint.translation.documents import TranslatedDocument


class Translator:
    """A model folder, or any other translator, that obeys names."""

    _is_served: ClassVar[bool] = False

    @without_collector()
    def __init__(
        self,
        translator: Named,
        *,
        pair: str | None = None,
        dictionary: Names | None = None,
        names: Names | None = None,
        name_model: StrPath | None = None,
        url: str | None = None,
        function: LinesToLines | None = None,
        trust: bool = False,
        ner: str | None = None,
        encoding: str = "utf-8",
        device: DeviceChoice = "auto",
    ) -> None:
        """`translator` is a folder, a name such as `hf:google-t5/t5-small` or `deepl:`, or a
        function from a list of lines to a list of lines.

        With a folder, `dictionary` goes before its own, and `ner` replaces its tagger. One that
        names a command or a service needs `trust`, and one that was made with a function needs
        that `function` again.
        """
        wishes = Wishes(
            pair=pair,
            dictionary=dictionary,
            names=names,
            url=url,
            function=function,
            trust=trust,
            ner=ner,
            encoding=encoding,
            device=device,
            name_model=name_model,
            is_served=self._is_served,
        )
        self._opened = open_translator(translator, wishes)
        self.pair, self._tagger = self._opened.pair, None
        if tagger := self._opened.tagger:
            self._tagger = TaggerOf(tagger, self.pair.source, device=device_for([tagger], device))

    @classmethod
    def load(cls, translator: Named, **options: Any) -> Translator:
        """The same as `Translator(translator, **options)`."""
        return cls(translator, **options)

    def new_document(self) -> Document:
        """To pass to several calls whose lines are one text."""
        return self._opened.new_document()

    def translate(
        self,
        lines: Iterable[str],
        *,
        beam: int | None = None,
        document: Document | None = None,
        progress: Progress = no_progress,
    ) -> list[str]:
        """One translation for each line. `beam` defaults to that of the model's comparison.

        The lines are one text, in which each name has one spelling.
        """
        found = self.explain(lines, beam=beam, document=document, progress=progress)
        return [one.text for one in found]

    def explain(
        self,
        lines: Iterable[str],
        *,
        beam: int | None = None,
        document: Document | None = None,
        progress: Progress = no_progress,
    ) -> list[Translation]:
        """Like `translate`, but each text comes with what became of its names."""
        if isinstance(lines, str):
            raise TypeError("Give a list of lines, not one string.")
        translations: list[Translation] = []
        try:
            for _, found in self.stream(
                [list(lines)], beam=beam, document=document, progress=progress
            ):
                translations += found
        except Unfinished as error:
            error.finished = translations
            raise
        return translations

    def translate_document(
        self,
        path: StrPath,
        *,
        encoding: str = "utf-8",
        beam: int | None = None,
        progress: Progress = no_progress,
    ) -> TranslatedDocument:
        """Subtitles, XLIFF or HTML, by the suffix. The result's `content` is the new file."""
        from neint.files.documents import FORMATS, is_document, read_document
        from neint.translation.documents import translate_document

        if not is_document(path):
            raise UserError(f"The name of a document ends in {', '.join(FORMATS)}: {path}")
        file = read_document(path, self.pair, encoding)
        check_language(survey(path, (unit.source.text for unit in file.units)), self.pair.source)
        if file.other_language:
            warn(f"The {file.other_language.full_name} translations of {path} are replaced.")

        def translate(lines: list[str], codes: Collection[str]) -> list[Translation]:
            (document := self.new_document()).keep(codes)
            return self.explain(lines, beam=beam, document=document, progress=progress)

        return translate_document(file, self.pair, translate)

    def stream(
        self,
        batches: Iterable[list[str]],
        *,
        beam: int | None = None,
        document: Document | None = None,
        progress: Progress = no_progress,
    ) -> Iterator[tuple[list[str], list[Translation]]]:
        """Lines with their translations, as they are finished. All the batches are one text."""
        beam = self.checked_beam(beam)
        document, size = document or self.new_document(), self._opened.lines_at_once
        done = 0
        for batch in batches:
            known = done + len(batch)
            for lines in (batch[at : at + size] for at in range(0, len(batch), size)):
                advance = partial(_advance, progress, done, len(lines), known)
                translations, failure = self._some(lines, document, beam, advance)
                warn_of_untranslated(translations, done)
                if translations:
                    yield lines[: len(translations)], translations
                done += len(translations)
                if failure and done:
                    raise Unfinished(f"{failure} It stopped after line {done:,}.") from failure
                if failure:
                    raise failure
        self._opened.finish()

    def checked_beam(self, beam: int | None) -> int:
        """The translator's own, if none is given."""
        beam = self._opened.beam if beam is None else beam
        check_range("beam", beam, MAX_BEAM)
        return beam

    def _some(
        self, lines: list[str], document: Document, beam: int, progress: Progress
    ) -> tuple[list[Translation], Exception | None]:
        """All the translations, or else the first few and what stopped the rest."""
        sentences = list(self._tagger.tag(lines) if self._tagger else map(Sentence, lines))
        try:
            return self._opened.translate(sentences, document, beam, progress), None
        except Unfinished as error:
            return error.finished, error
        except (RunError, UserError) as error:
            return [], error


def _advance(progress: Progress, before: int, lines: int, known: int, done: int, of: int) -> None:
    progress(before + lines * done // of, known)
