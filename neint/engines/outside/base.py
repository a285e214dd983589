"""What the outside engines share. A toolkit sees ids spelled as tokens, and never a user's text."""

import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar

from ne_translator.engine import (
    EOS,
    UNK,
    Decoder,
    Hypothesis,
    Progress,
    Sequences,
    Task,
    Validation,
    no_progress,
)
from neint.engines.base import BaseEngine
from neint.engines.outside.toolkit import Toolkit, tail
from neint.engines.shape import Shape

LOG = "log"
OUTPUT = "output"
ADAM_BETA1, ADAM_BETA2 = 0.9, 0.98
DIVERGED = "diverged. Set a lower learning_rate"
Options = Mapping[str, object]
Outputs = Iterable[tuple[str, float | None]]
"""One source's n-best outputs, as spelled ids with their scores."""


class OutsideEngine(BaseEngine, ABC):
    """Its folder holds `shape.json`, `train.log`, and `model/` as the toolkit itself reads it."""

    toolkit: ClassVar[Toolkit]
    modules: ClassVar[tuple[str, str]]
    """The toolkit's modules that train and translate."""
    update_pattern: ClassVar[re.Pattern[str]]
    """Finds the number of updates done in the training log."""

    @abstractmethod
    def prepare_training(self, task: Task, shape: Shape, work: Path) -> Options:
        """Write the toolkit's files, and give the options that start or go on with training."""

    @abstractmethod
    def finish_training(self, task: Task, work: Path, model: Path) -> list[Validation]:
        """Copy the best model out of the work folder, and give the training's history."""

    @abstractmethod
    def prepare_decoding(
        self, sources: Sequences, shape: Shape, model: Path, work: Path, beam: int
    ) -> Options:
        """Write the sources, and give the options that translate them into `OUTPUT`."""

    @abstractmethod
    def read_output(self, lines: list[str], beam: int) -> Iterator[Outputs]:
        """Each source's outputs, as far as these lines go."""

    @property
    def on_gpu(self) -> bool:
        return self.device == "cuda" and self.toolkit.runs_on_gpu

    def train(self, task: Task, folder: Path, progress: Progress = no_progress) -> list[Validation]:
        shape, work = Shape.for_task(task, self.recipe), folder / "work"
        work.mkdir(parents=True, exist_ok=True)
        (folder / "model").mkdir(exist_ok=True)

        def watch() -> None:
            if updates := self.update_pattern.findall(tail(work / LOG)):
                progress(int(updates[-1]), self.recipe.updates)

        options = self.prepare_training(task, shape, work)
        self.toolkit.run(
            self.modules[0], options, log=work / LOG, threads=self.threads, watch=watch
        )
        history = self.finish_training(task, work, folder / "model")
        shape.save(folder)
        shutil.copyfile(work / LOG, folder / "train.log")
        shutil.rmtree(work)
        return history

    def load(self, folder: Path) -> Decoder:
        self.toolkit.check_ready()
        return _OutsideDecoder(self, Shape.load(folder), folder.absolute() / "model")


@dataclass(frozen=True)
class _OutsideDecoder:
    engine: OutsideEngine
    shape: Shape
    model: Path

    def decode(
        self, sources: Sequences, *, beam: int, progress: Progress = no_progress
    ) -> list[list[Hypothesis]]:
        if not len(sources):
            return []
        engine = self.engine
        with TemporaryDirectory() as scratch:
            work = Path(scratch)
            (work / OUTPUT).touch()

            def outputs() -> list[Outputs]:
                whole_lines = (work / OUTPUT).read_text("utf-8").split("\n")[:-1]
                return list(engine.read_output(whole_lines, beam))

            engine.toolkit.run(
                engine.modules[1],
                engine.prepare_decoding(sources, self.shape, self.model, work, beam),
                log=work / LOG,
                threads=engine.threads,
                watch=lambda: progress(len(outputs()), len(sources)),
            )
            if len(found := outputs()) != len(sources):
                what = f"translated {len(found)} of {len(sources)} lines"
                raise engine.toolkit.failure(what, work / LOG)
        progress(len(sources), len(sources))
        # A toolkit can write any token of its vocabulary, its own padding among them.
        writable = {str(id): id for id in self.shape.outputs if id not in (UNK, EOS)}
        return [
            [
                Hypothesis([writable[t] for t in text.split() if t in writable][:limit], score)
                for text, score in nbest
            ]
            for nbest, limit in zip(found, self.shape.output_limits(sources), strict=True)
        ]


def spelled(sequences: Sequences, stream: int = 0) -> Iterator[str]:
    """One stream of each sequence, as a line of numbers."""
    return (" ".join(map(str, sequences[i][:, stream].tolist())) for i in range(len(sequences)))
