"""What each row measures. `visit.running` calls one function in each process."""

import json
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

import spelling
import torch
import training as trainings
import translating
import tuning

import neint
from ne_translator.engine import Task
from neint.engines import Compute, Setup
from neint.engines.sizes import SENTENCE_SIZES, SizeName
from neint.experiment.config import Config
from neint.experiment.config_files import load_config
from neint.experiment.folder import CONFIG
from neint.files.lines import read_lines
from neint.runtime.hardware import DeviceChoice, count_cores, describe, pick_device
from neint.text.vocabulary import load_subwords
from visit.bundle import NAME_LISTS, RUN, Plan

Figures = dict[str, Any]
_CHECKOUT = Path(__file__).resolve().parents[2]
_USABLE_OF_16_GB = 15e9


class Rows:
    def __init__(self, folder: Path) -> None:
        self._folder, self._plan = folder, Plan.load(folder)
        self._device = cast(DeviceChoice, self._plan.device)
        self._translator = folder / "translator"

    def _compute(self) -> Compute:
        return Compute(pick_device(self._device), count_cores())

    def _config(self) -> Config:
        return load_config(self._folder / RUN / CONFIG, {})

    def machine(self) -> str:
        device, cores = self._compute()
        return f"{describe(device)}, {cores} cores, torch {version('torch')}"

    def tests(self) -> Figures:
        command = [sys.executable, "-m", "pytest", "tests/test_gpu.py", "--device", self._device]
        options = ["-q", "-p", "no:cacheprovider", "--tb=short"]
        done = subprocess.run([*command, *options], cwd=_CHECKOUT, capture_output=True, text=True)
        print(done.stdout, done.stderr)
        if done.returncode:
            sys.exit(done.returncode)
        return {"outcome": re.findall(r"\d+ passed.*?(?= in )", done.stdout)[-1]}

    def compare(self) -> Figures:
        """From a tagged and aligned corpus to every system's translations."""
        started = time.monotonic()
        run = neint.resume(self._folder / RUN, until="restore", device=self._device)
        seconds = time.monotonic() - started
        by_stage = Counter[str]()
        for file in run.folder.glob("steps/*/*/step.json"):
            if (record := json.loads(file.read_bytes()))["step"] in run.steps:
                by_stage[file.parents[1].name] += round(record["seconds"])
        return {"seconds": round(seconds, 1), "stages": by_stage}

    def training(self, engine: str, batch_tokens: int) -> Figures:
        size = cast(SizeName, self._plan.training_size)
        task, _ = trainings.load_task(*self._config().train[0], size=size)
        setup = Setup(engine=engine, recipe=trainings.long_recipe(size, batch_tokens), seed=1)
        seconds = self._plan.training_seconds
        return {"speed": round(trainings.tokens_a_second(setup, task, self._compute(), seconds))}

    def train_translator(self) -> Figures:
        """The model whose weights both decoders run."""
        size = cast(SizeName, self._plan.translating_size)
        task, subwords = trainings.load_task(*self._config().train[0], size=size, pairs=None)
        recipe = SENTENCE_SIZES[size].fit(0, {"updates": self._plan.translating_updates})
        engine = Setup(engine="torch", recipe=recipe, seed=1).start(self._compute())
        history = engine.train(task, self._translator / "engine")
        subwords.save(self._translator)
        return {"dev_loss": round(history[-1].loss, 3)}

    def translate(self) -> Figures:
        return self._translate(translating.neint)

    def translate_with_sockeye(self, precision: str, batch: int) -> Figures:
        return self._translate(partial(translating.sockeye, dtype=precision, batch=batch))

    def _translate(self, load: Callable[[Path, Compute], translating.Translate]) -> Figures:
        dev, compute = self._config().dev, self._compute()
        assert dev
        sources, references = (list(read_lines(file)) for file in dev)
        translate = load(self._translator / "engine", compute)
        speed, bleu = translating.measure(
            translate, load_subwords(self._translator), sources, references, compute
        )
        return {"speed": round(speed, 1), "bleu": round(bleu, 2)}

    def tune(self) -> Figures:
        """Held to the memory of a 16 GB card."""
        engine, task = self._to_tune()
        if is_gpu := self._device == "cuda":
            total = torch.cuda.get_device_properties().total_memory
            torch.cuda.set_per_process_memory_fraction(min(1, _USABLE_OF_16_GB / total))
        speed = tuning.neint(engine, task, self._compute(), self._plan.training_seconds)
        peak = {"gigabytes": round(torch.cuda.max_memory_allocated() / 1e9, 1)} if is_gpu else {}
        return {"speed": round(speed), **peak}

    def tune_with_trainer(self, pairs: int) -> Figures:
        seconds = self._plan.training_seconds
        speed = tuning.seq2seq_trainer(*self._to_tune(), self._compute(), seconds, pairs)
        return {"speed": round(speed)}

    def _to_tune(self) -> tuple[Path, Task]:
        if not (engine := self._folder / "tuned").exists():
            tuning.make_random_nllb(engine, self._plan.tuned_sizes)
        size = cast(SizeName, self._plan.training_size)
        task, _ = trainings.load_task(*self._config().train[0], size=size)
        return engine, replace(task, vocabulary_size=self._plan.tuned_sizes["vocab_size"])

    def spell(self, training: str) -> Figures:
        pair, _, run = training.partition(" ")
        train, test = (
            self._folder / NAME_LISTS / f"{pair}.{part}.tsv" for part in ("train", "test")
        )
        accuracy, seconds, _ = spelling.measure(run, pair, train, test, self._device)
        return {"seconds": round(seconds, 1), "accuracy": round(accuracy, 1)}


def main(folder: str, call: str, figures: str) -> None:
    function, arguments = json.loads(call)
    rows = Rows(Path(folder))
    found = getattr(rows, function)(*arguments)
    # The machine is asked last: a context on the GPU would be in the way of a comparison.
    Path(figures).write_text(json.dumps(found | {"machine": rows.machine()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
