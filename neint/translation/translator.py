"""Translating raw text with a model folder."""

from __future__ import annotations

import shlex
from collections.abc import Iterable
from pathlib import Path

from ne_translator.engine import Progress, no_progress
from neint.engines import Compute
from neint.files.lines import StrPath
from neint.languages import Language
from neint.methods.base import Translation
from neint.names.dictionary import Dictionary
from neint.names.document import Document
from neint.names.knowledge import NameFiles
from neint.names.tagging import TaggerOf
from neint.ner.choices import choose_taggers, is_known, map_paths, serves, tags_any_text
from neint.runtime.errors import UserError
from neint.runtime.garbage import without_collector
from neint.runtime.hardware import DeviceChoice, count_cores, pick_device
from neint.runtime.ranges import MAX_BEAM, check_range
from neint.text.sentence import Sentence
from neint.translation.manifest import SystemManifest
from neint.translation.system import System

_LINES_AT_ONCE = 10_000


class Translator:
    """A trained system. Open one with `Translator.load`."""

    def __init__(
        self, folder: Path, manifest: SystemManifest, dictionary: Dictionary, compute: Compute
    ) -> None:
        self.pair, self._beam = manifest.pair, manifest.beam
        self._system = System.assemble(manifest, folder, NameFiles.in_folder(folder), dictionary)
        self._tagger = None
        if manifest.tagger:
            self._tagger = TaggerOf(manifest.tagger, self.pair.source, device=compute.device)
        self._decoder = manifest.setup.start(compute).load(folder / "engine")
        self._fill = self._system.load_fill(compute)

    @classmethod
    @without_collector()
    def load(
        cls,
        folder: StrPath,
        *,
        dictionary: StrPath | None = None,
        ner: str | None = None,
        encoding: str = "utf-8",
        device: DeviceChoice = "auto",
    ) -> Translator:
        """Open a model folder. `dictionary` goes before the one that the model was built with.

        `ner` names another tagger than the one that it was trained with.
        """
        folder = Path(folder)
        manifest = SystemManifest.load(folder)
        if manifest.tagger:
            manifest.tagger = _tagger(manifest.tagger, ner, folder, manifest.pair.source)
        if dictionary is not None and not manifest.method.build().needs.filling:
            raise UserError(
                f"A {manifest.method.name} model cannot obey a dictionary. "
                "One of hybrid or tagreplace can."
            )
        given = Dictionary.read(dictionary, manifest.pair, encoding)
        return cls(folder, manifest, given, Compute(pick_device(device), count_cores()))

    def new_document(self) -> Document:
        """To pass to several calls whose lines are one text."""
        return self._system.new_document()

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
        """Like `translate`, but each text comes with what became of its masked names."""
        if isinstance(lines, str):
            raise TypeError("Give a list of lines, not one string.")
        beam = self._beam if beam is None else beam
        check_range("beam", beam, MAX_BEAM)
        lines, document = list(lines), document or self.new_document()
        fill = document.consistent(self._fill)
        translations: list[Translation] = []

        def advance(done: int, total: int) -> None:
            progress(len(translations) + len(batch) * done // total, len(lines))

        while batch := lines[len(translations) : len(translations) + _LINES_AT_ONCE]:
            sentences = list(self._tagger.tag(batch) if self._tagger else map(Sentence, batch))
            parts = self._system.decode(
                sentences, document, self._decoder, beam=beam, progress=advance
            )
            translations += self._system.restore(parts, len(batch), fill)
        return translations


def _tagger(stored: str, chosen: str | None, folder: Path, language: Language) -> str:
    if chosen:
        return choose_taggers(chosen, [language])[language]
    own = map_paths(stored, str, within=folder.absolute())
    if not tags_any_text(own):
        raise UserError("This model was trained on annotations. Name a tagger with --ner.")
    if not is_known(own) or not serves(own, language):  # a spaCy pipeline, for one, can unpickle
        raise UserError(
            f"{folder / SystemManifest.file} names a tagger that neint does not know, and loading "
            f"one can run code. If you trust it, add: --ner {shlex.quote(own)}"
        )
    return own
