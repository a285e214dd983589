"""Opens whatever the user calls a translator: a model folder, a backend's name, or a function."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from dataclasses import replace
from os import fspath
from pathlib import Path
from typing import NamedTuple, Protocol

from ne_translator.engine import Progress
from ne_translator.spelling import NameModel
from neint.backends import names_a_backend, needs_trust, open_backend
from neint.backends.base import Backend, Options
from neint.backends.function import Function, LinesToLines
from neint.backends.replies import Replies
from neint.engines import Compute
from neint.files.given import Names
from neint.files.lines import StrPath
from neint.languages import Language, Pair
from neint.methods.base import Method, Translation
from neint.methods.hybrid import Hybrid
from neint.names.dictionary import Dictionary
from neint.names.document import Document
from neint.names.knowledge import Knowledge, NameFiles
from neint.ner.choices import choose_taggers, is_known, map_paths, serves, tags_any_text
from neint.runtime.errors import UserError
from neint.runtime.hardware import DeviceChoice, count_cores, pick_device
from neint.runtime.parts import hash_of
from neint.text.sentence import Sentence
from neint.translation.manifest import SteeredManifest, SystemManifest, check_pair, manifest_kind
from neint.translation.name_model import open_for_pair
from neint.translation.steering import SteeredSystem
from neint.translation.system import System

Named = StrPath | LinesToLines
"""A translator, as the user gives it."""


class Wishes(NamedTuple):
    """The options of `Translator`."""

    pair: str | None = None
    dictionary: Names | None = None
    names: Names | None = None
    url: str | None = None
    function: LinesToLines | None = None
    trust: bool = False
    ner: str | None = None
    encoding: str = "utf-8"
    device: DeviceChoice = "auto"
    name_model: StrPath | None = None
    is_served: bool = False


class Opened(Protocol):
    pair: Pair
    tagger: str | None
    beam: int
    lines_at_once: int
    dictionary: Dictionary
    """The user's, before any that its folder holds."""
    name_model: NameModel | None
    """The user's."""

    def obey(self, dictionary: Dictionary) -> None:
        """Take this as the user's."""

    def new_document(self) -> Document: ...

    def translate(
        self, lines: Sequence[Sentence], document: Document, beam: int, progress: Progress
    ) -> list[Translation]: ...

    def finish(self) -> None:
        """A whole text is translated."""


def open_translator(translator: Named, wishes: Wishes) -> Opened:
    if callable(translator) or names_a_backend(fspath(translator)):
        pair = Pair.parse(wishes.pair) if wishes.pair else None
        backend = connect(translator, _options(pair, wishes.url, wishes))
        tagger = choose_taggers(wishes.ner, [backend.pair.source])[backend.pair.source]
        return _Steered(backend, Hybrid(), tagger, backend.beam, NameFiles(), wishes)

    folder = Path(translator)
    manifest = _manifest_kind(folder).load(folder)
    check_pair(wishes.pair, manifest.pair, folder)
    if manifest.tagger:
        file = folder / manifest.file
        manifest.tagger = _tagger(manifest.tagger, wishes.ner, file, manifest.pair.source)
    if isinstance(manifest, SystemManifest):
        return _Trained(folder, manifest, wishes)
    options = _options(manifest.pair, wishes.url or manifest.url, wishes)
    backend = connect(_permitted(manifest, folder, wishes), options)
    files = NameFiles.in_folder(folder).existing()
    return _Steered(backend, manifest.method.build(), manifest.tagger, manifest.beam, files, wishes)


def _options(pair: Pair | None, url: str | None, wishes: Wishes) -> Options:
    return Options(pair, url, wishes.device, is_patient=not wishes.is_served)


def foresee(translator: str, pair: str | None) -> tuple[Pair | None, bool]:
    """Its languages, if they show before it is opened, and whether it will need a tagger."""
    if names_a_backend(translator):
        return Pair.parse(pair) if pair else None, True
    manifest = _manifest_kind(Path(translator)).read(Path(translator))
    return manifest.pair, bool(manifest.tagger)


def connect(translator: Named, options: Options) -> Backend:
    """Any translator as a backend, so that names can be carried through it."""
    if callable(translator):
        return Function(translator, options)
    if names_a_backend(fspath(translator)):
        return open_backend(fspath(translator), options)
    return _Folder(fspath(translator), options)


def _manifest_kind(folder: Path) -> type[SystemManifest] | type[SteeredManifest]:
    if not folder.exists():
        raise UserError(
            f"There is no folder {folder}. Give one from a run's models/, or hf:NAME, "
            "openai:MODEL, deepl:, libre: or cmd:COMMAND."
        )
    return manifest_kind(folder)


class _Folder(Backend):
    """A model that neint trained."""

    is_harmless = True

    def __init__(self, argument: str, options: Options) -> None:
        folder = Path(argument).resolve()
        if _manifest_kind(folder) is SteeredManifest:
            raise UserError(f"{argument} only names a translator. Name that one itself.")
        manifest = SystemManifest.read(folder)
        check_pair(options.pair and options.pair.tag, manifest.pair, folder)
        super().__init__(str(folder), options._replace(pair=manifest.pair))
        self.identity, self._device = hash_of(folder / manifest.file), options.device
        self._loaded: LinesToLines | None = None

    def translate(self, lines: list[str]) -> Sequence[str]:
        from neint.translation.translator import Translator

        self._loaded = self._loaded or Translator(self.argument, device=self._device).translate
        return self._loaded(lines)


class _Trained:
    lines_at_once = 10_000

    def __init__(self, folder: Path, manifest: SystemManifest, wishes: Wishes) -> None:
        if wishes.names or wishes.url or wishes.function:
            raise UserError(
                f"{folder} is a trained model. It takes no --url, and has its own --names."
            )
        if (wishes.dictionary or wishes.name_model) and not manifest.method.build().needs.filling:
            raise UserError(
                f"A {manifest.method.name} model cannot obey a dictionary or a name model. "
                "One of hybrid or tagreplace can."
            )
        self.pair, self.tagger, self.beam = manifest.pair, manifest.tagger, manifest.beam
        self._folder, self._manifest = folder, manifest
        self._compute = Compute(pick_device(wishes.device), count_cores())
        self.name_model = _name_model(wishes, self.pair)
        self.obey(Dictionary.read(wishes.dictionary, self.pair, wishes.encoding))
        self._decoder = manifest.setup.start(self._compute).load(folder / "engine")

    def obey(self, dictionary: Dictionary) -> None:
        files = NameFiles.in_folder(self._folder)
        system = System.assemble(self._manifest, self._folder, files, dictionary)
        self._fill = system.load_fill(self._compute, self.name_model)
        self._system, self.dictionary = system, system.dictionary

    def new_document(self) -> Document:
        return self._system.new_document()

    def translate(
        self, lines: Sequence[Sentence], document: Document, beam: int, progress: Progress
    ) -> list[Translation]:
        parts = self._system.decode(lines, document, self._decoder, beam=beam, progress=progress)
        return self._system.restore(parts, len(lines), document.consistent(self._fill))

    def finish(self) -> None:
        pass


class _Steered:
    def __init__(
        self,
        backend: Backend,
        method: Method,
        tagger: str | None,
        beam: int,
        files: NameFiles,
        wishes: Wishes,
    ) -> None:
        has_names = wishes.dictionary or wishes.names or wishes.name_model
        if has_names and not method.carriage().carriers:
            raise UserError("A baseline cannot obey a dictionary or names. Any other method can.")
        self.pair, self.tagger, self.beam = backend.pair, tagger, beam
        self.lines_at_once = backend.lines_at_once
        self._stored = Knowledge.load(files, self.pair)
        if wishes.names:
            from neint.names.learning import read_memory  # it brings the aligner, which is slow

            listed = read_memory(wishes.names, self.pair, wishes.encoding)
            self._stored = replace(self._stored, memory=listed.before(self._stored.memory))
        self._backend, self._method = backend, method
        self.name_model = _name_model(wishes, self.pair)
        self.obey(Dictionary.read(wishes.dictionary, self.pair, wishes.encoding))
        is_kept = backend.is_paid and backend.identity and not wishes.is_served
        self._replies = Replies.of_unfinished_texts() if is_kept else None

    def obey(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary.before(self._stored.dictionary)
        knowledge = replace(self._stored, dictionary=self.dictionary)
        self._system = SteeredSystem(self._backend, self._method, knowledge, self.name_model)

    def new_document(self) -> Document:
        return self._system.new_document()

    def translate(
        self, lines: Sequence[Sentence], document: Document, beam: int, progress: Progress
    ) -> list[Translation]:
        return self._system.translate(
            lines, document, beam=beam, replies=self._replies, progress=progress
        )

    def finish(self) -> None:
        if self._replies:
            self._replies.forget_used()


def _name_model(wishes: Wishes, pair: Pair) -> NameModel | None:
    return open_for_pair(wishes.name_model, pair, wishes.device) if wishes.name_model else None


def _permitted(manifest: SteeredManifest, folder: Path, wishes: Wishes) -> Named:
    """A folder may come from anyone, so it runs no command and sends no text by itself."""
    name = manifest.translator
    if wishes.function:
        return wishes.function
    if name is None:
        raise UserError(f"{folder} is for a Python function. Give it: Translator(..., function=f).")
    if wishes.trust or not needs_trust(name):
        return name
    url = wishes.url or manifest.url
    address = f" at {url!r}" if url else ""
    raise UserError(
        f"{folder} would hand your text to {name!r}{address}. To allow it, add --trust."
    )


def _tagger(stored: str, chosen: str | None, manifest: Path, language: Language) -> str:
    if chosen:
        return choose_taggers(chosen, [language])[language]
    own = map_paths(stored, str, within=manifest.parent.absolute())
    if not tags_any_text(own):
        raise UserError("This model was trained on annotations. Name a tagger with --ner.")
    if not is_known(own) or not serves(own, language):  # a spaCy pipeline, for one, can unpickle
        raise UserError(
            f"{manifest} names a tagger that neint does not know, and loading "
            f"one can run code. If you trust it, add: --ner {shlex.quote(own)}"
        )
    return own
