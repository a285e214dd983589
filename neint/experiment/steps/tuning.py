"""Steps of a comparison whose systems are fine-tuned from one model."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from neint.engines import Setup
from neint.engines.base import Start
from neint.experiment.graph import Content, Output, Work, step
from neint.experiment.steps.texts import LINES, Text
from neint.files.lines import store_lines
from neint.languages import Pair
from neint.names.knowledge import NameFiles
from neint.text.vocabulary import load_subwords
from neint.translation.manifest import MethodChoice, SystemManifest
from neint.translation.system import System

MODEL = "model"
_ORIGIN = "init.json"


class Origin(BaseModel):
    """Kept beside a run's copy of a model, so that the copy counts as what it was made from."""

    name: str
    digest: str

    @classmethod
    def beside(cls, model: Path) -> Origin | None:
        file = model.parent / _ORIGIN
        return cls.model_validate_json(file.read_bytes()) if file.is_file() else None


class Init(NamedTuple):
    """The model that all systems start from."""

    copy: Output
    name: str
    setup: Setup
    method: MethodChoice

    @property
    def folder(self) -> Path:
        return self.copy / MODEL

    def start_for(self, method: MethodChoice) -> Start:
        is_same_method = method.model_dump() == self.method.model_dump()
        reserved = len(method.build().tokens) if is_same_method else 0
        shared_ids = len(load_subwords(self.folder)) + reserved
        return Start(self.folder / "engine", shared_ids, is_same_method)


@step(only_copies=True)
def store_model(work: Work, *, model: Content, origin: Origin, pair: Pair) -> None:
    """`model` holds a model folder's path, or a pretrained model, of which it makes one."""
    if isinstance(model.value, Path):
        shutil.copytree(model.value, work.folder / MODEL, dirs_exist_ok=True)
    else:
        from neint.translation.importing import import_pretrained

        import_pretrained(model.value, pair, work.folder / MODEL)
    (work.folder / _ORIGIN).write_text(origin.model_dump_json())


@step()
def take_subwords(work: Work, *, init: Init) -> None:
    load_subwords(init.folder).save(work.folder)


@step(accelerated=True)
def translate_untouched(work: Work, *, init: Init, source: Text, beam: int) -> None:
    """With the model's own method and names, and this run's tagger."""
    folder = init.folder
    system = System.assemble(SystemManifest.read(folder), folder, NameFiles.in_folder(folder))
    decoder = init.setup.start(work.compute).load(folder / "engine")
    lines, document = list(source.sentences()), system.new_document()
    parts = system.decode(lines, document, decoder, beam=beam, progress=work.progress)
    fill = document.consistent(system.load_fill(work.compute))
    store_lines(work.folder / LINES, (one.text for one in system.restore(parts, len(lines), fill)))
