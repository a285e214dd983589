"""Steps that train a system, translate the test sets with it, and make its model folder."""

import json
import shutil
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from ne_translator.engine import Validation
from ne_translator.names import lookup_key
from neint.engines import Setup
from neint.engines.base import BuiltInEngine
from neint.evaluation.results import Training
from neint.experiment.graph import Output, Work, step
from neint.experiment.steps.learning import GUESSES, NAME_MODEL, load_oracle, memory_file
from neint.experiment.steps.pieces import load_encoding, load_task
from neint.experiment.steps.texts import LINES, TAGGER, TaggerName, Text, names_file
from neint.experiment.steps.tuning import Init
from neint.files.lines import store_lines, stored_lines
from neint.languages import Pair
from neint.methods.base import Translation
from neint.names.filling import Fill, Filling, Request
from neint.names.knowledge import NameFiles
from neint.ner.choices import map_paths, tags_any_text
from neint.runtime.hardware import describe
from neint.translation.manifest import MethodChoice, SystemManifest
from neint.translation.system import Part, System

_TRAINING = "training.json"
"""Passed on from step to step, so that scoring needs no trained model."""
_NBEST, _TRACES = "nbest.jsonl", "traces.jsonl"
_PART, _TRANSLATION = TypeAdapter(Part), TypeAdapter(Translation)


class FillSources(NamedTuple):
    """What fills a model's placeholders, after the dictionary."""

    lexicon: Output | None = None
    names: Output | None = None
    model: Output | None = None


class SystemPlan(NamedTuple):
    """What shapes a model's input."""

    method: MethodChoice
    pair: Pair
    tagger: TaggerName | None
    setup: Setup
    subwords: Output
    encoded: Output
    dictionary: Output | None
    memory: Output | None
    beam: int
    init: Init | None

    def manifest(self) -> SystemManifest:
        """A fine-tuned model also knows what its first training taught it."""
        _, unlearned, longest = load_encoding(self.encoded)
        if self.init:
            first = SystemManifest.read(self.init.folder)
            longest = max(longest, first.longest_source)
            if first.method.model_dump() == self.method.model_dump():
                unlearned = [token for token in unlearned if token in first.unlearned_tokens]
        return SystemManifest(
            pair=self.pair,
            setup=self.setup,
            method=self.method,
            tagger=self.tagger.value if self.tagger else None,
            longest_source=longest,
            unlearned_tokens=unlearned,
            beam=self.beam,
        )

    def files(self, sources: FillSources) -> NameFiles:
        return NameFiles(
            dictionary=names_file(self.dictionary),
            lexicon=names_file(sources.lexicon),
            names=names_file(sources.names),
            guesses=sources.lexicon / GUESSES if sources.lexicon else None,
            model=sources.model / NAME_MODEL if sources.model else None,
            memory=memory_file(self.memory),
        )

    def assemble(self, sources: FillSources) -> System:
        return System.assemble(self.manifest(), self.subwords.path, self.files(sources))


@step(accelerated=True)
def train(
    work: Work, *, encoded: Output, method: MethodChoice, setup: Setup, init: Init | None
) -> None:
    engine, task = setup.start(work.compute), load_task(encoded, method)
    if init and isinstance(engine, BuiltInEngine):
        history = engine.train(task, work.folder / "engine", work.progress, init.start_for(method))
    else:
        history = engine.train(task, work.folder / "engine", work.progress)
    save_training(work, history)


def save_training(work: Work, history: Sequence[Validation]) -> None:
    device, threads = work.compute
    share = f" ({threads} core{'s' * (threads > 1)} a model)" if device == "cpu" else ""
    record = Training(
        updates=history[-1].update, hardware=describe(device) + share, curve=[*history]
    )
    (work.folder / _TRAINING).write_text(record.model_dump_json())


@step(accelerated=True)
def decode(work: Work, *, system: SystemPlan, model: Output, source: Text) -> None:
    decoder = system.setup.start(work.compute).load(model / "engine")
    assembled, lines = system.assemble(FillSources()), list(source.sentences())
    document = assembled.new_document()
    parts = assembled.decode(lines, document, decoder, beam=system.beam, progress=work.progress)
    store_lines(work.folder / _NBEST, map(json.dumps, parts))
    shutil.copyfile(model / _TRAINING, work.folder / _TRAINING)


@step()
def restore(
    work: Work,
    *,
    system: SystemPlan,
    decoded: Output,
    source: Text,
    filling: FillSources | None,
    oracle: Output | None = None,
) -> None:
    """Make text of the n-best ids. With no filling every placeholder becomes UNK."""
    assembled = system.assemble(filling or FillSources())
    fill: Fill = fill_with_unk
    if filling is not None:
        fill = assembled.new_document().consistent(assembled.load_fill(work.compute))
    if oracle is not None:
        fill = fill_from_oracle(oracle, fill)
    parts = list(map(_PART.validate_json, stored_lines(decoded / _NBEST)))
    save_translations(work, assembled.restore(parts, source.length, fill))
    shutil.copyfile(decoded / _TRAINING, work.folder / _TRAINING)


def fill_with_unk(requests: Sequence[Request]) -> list[Filling]:
    return [Filling("UNK", "unk")] * len(requests)


def fill_from_oracle(oracle: Output, otherwise: Fill) -> Fill:
    lines = load_oracle(oracle)

    def fill(requests: Sequence[Request]) -> list[Filling]:
        known = [lines[request.sentence].get(lookup_key(request.name)) for request in requests]
        usual = zip(known, otherwise(requests), strict=True)
        return [Filling(found[0], "oracle") if found else normal for found, normal in usual]

    return fill


def save_translations(work: Work, translations: Sequence[Translation]) -> None:
    store_lines(work.folder / LINES, (translation.text for translation in translations))
    store_lines(work.folder / _TRACES, map(json.dumps, translations))


def load_translations(restored: Output) -> list[Translation]:
    return list(map(_TRANSLATION.validate_json, stored_lines(restored / _TRACES)))


def load_training(restored: Output) -> Training | None:
    file = restored / _TRAINING
    return Training.model_validate_json(file.read_bytes()) if file.exists() else None


@step()
def package(work: Work, *, system: SystemPlan, model: Output, filling: FillSources) -> None:
    """Gather all that a system needs into a folder that can be moved anywhere."""
    folder = work.folder / "model"
    shutil.copytree(model / "engine", folder / "engine", dirs_exist_ok=True)
    manifest = system.manifest()
    manifest.vocabulary(system.subwords.path).subwords.save(folder)
    copy_names(system.files(filling), folder)
    manifest.tagger = copy_tagger(manifest.tagger, folder)
    manifest.save(folder)


def copy_names(files: NameFiles, folder: Path) -> None:
    for stored, wanted in zip(files, NameFiles.in_folder(folder), strict=True):
        if stored and wanted and stored.is_dir():
            shutil.copytree(stored, wanted, dirs_exist_ok=True)
        elif stored and wanted and stored.is_file():
            shutil.copyfile(stored, wanted)


def copy_tagger(tagger: str | None, folder: Path) -> str | None:
    """Gives the tagger's name within the folder."""
    if tagger is None:
        return None
    if not tags_any_text(tagger):  # annotations are the user's text, and no part of a model
        return "file:annotations"
    copies = (Path(f"{TAGGER}-{number}") for number in count(1))
    return map_paths(
        tagger, lambda path: shutil.copytree(path, folder / next(copies), dirs_exist_ok=True).name
    )
