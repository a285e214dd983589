"""Sockeye 3 on torch, and Sockeye 2 on MXNet, the thesis's stack. Their options are alike."""

import json
import math
import re
import shutil
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ne_translator.engine import Sequences, Task, Validation
from neint.engines.outside.base import (
    ADAM_BETA1,
    ADAM_BETA2,
    DIVERGED,
    LOG,
    OUTPUT,
    Options,
    Outputs,
    OutsideEngine,
    spelled,
)
from neint.engines.outside.toolkit import Toolkit
from neint.engines.recipe import FACTOR_WIDTH
from neint.engines.shape import Shape
from neint.files.lines import read_lines, store_lines

_SPECIAL_TOKENS = ("<pad>", "<unk>", "<s>", "</s>")
_SPARE_POSITIONS = 64
"""Sockeye cuts up an input that is longer than it was told of in training."""
_HIGHEST_RATE_FOR_FP16 = 1e-3
"""Above it, Sockeye's mixed precision has been seen to end with no model."""
_GPU_DECODING_LINES, _CPU_DECODING_LINES = 256, 32
_BATCHES_A_CHUNK = 16
"""Sockeye sorts a chunk by length, and writes its output only when all of it is done."""
_DEVIATIONS_OF_LENGTH = 8
"""How far an output may exceed training's mean ratio of lengths, in standard deviations."""


class Sockeye(OutsideEngine):
    toolkit = Toolkit("sockeye", "Sockeye 3.1.34", ("sockeye==3.1.34",))
    modules = "sockeye.train", "sockeye.translate"
    update_pattern = re.compile(r"(?:\bB|Updates)=(\d+)")

    def prepare_training(self, task: Task, shape: Shape, work: Path) -> Options:
        _clear_broken_checkpoint(work / "run")
        recipe, sizes = self.recipe, task.factors.sizes
        options: dict[str, object] = {}
        for prefix, name, pairs in (("", "train", task.train), ("validation-", "dev", task.dev)):
            source, *factors = _write_streams(pairs.sources, work, f"{name}.source")
            (target,) = _write_streams(pairs.targets, work, f"{name}.target")
            options |= {f"{prefix}source": source, f"{prefix}target": target}
            options[f"{prefix}source-factors"] = factors
        words, *factors = (
            _write_vocabulary(work, f"vocabulary.{stream}.json", size)
            for stream, size in enumerate([task.vocabulary_size, *sizes])
        )
        longest = max(side.lengths.max() for side in (*task.train, *task.dev))
        return options | {
            "output": "run",
            "source-vocab": words,
            "target-vocab": words,
            "shared-vocab": True,
            "source-factor-vocabs": factors,
            "source-factors-combine": [task.factors.combine] * len(sizes),
            "source-factors-num-embed": [self._factor_width(task)] * len(sizes),
            "max-seq-len": longest + _SPARE_POSITIONS,
            "num-layers": f"{recipe.encoder_layers}:{recipe.decoder_layers}",
            "transformer-model-size": recipe.width,
            "transformer-attention-heads": recipe.heads,
            "transformer-feed-forward-num-hidden": recipe.feed_forward,
            "transformer-dropout-prepost": recipe.dropout,
            "transformer-dropout-attention": recipe.inner_dropout,
            "transformer-dropout-act": recipe.inner_dropout,
            "label-smoothing": recipe.label_smoothing,
            "batch-type": "word",
            "batch-size": max(recipe.batch_tokens, longest + _SPARE_POSITIONS + 1),
            "batch-sentences-multiple-of": 1,
            "initial-learning-rate": recipe.learning_rate,
            "learning-rate-scheduler-type": "linear-decay",
            "learning-rate-warmup": recipe.warmup_updates,
            "gradient-clipping-type": "norm",
            "max-updates": recipe.updates,
            "checkpoint-interval": recipe.validation_interval(task.dev),
            "max-num-checkpoint-not-improved": recipe.patience,
            "decode-and-evaluate": 0,
            "keep-last-params": 2,
            "seed": self.seed,
            "use-cpu": not self.on_gpu,
            "amp": self.on_gpu and recipe.learning_rate <= _HIGHEST_RATE_FOR_FP16,
            "no-logfile": True,
            **self._adam_options(),
        }

    def _adam_options(self) -> Options:
        return {"optimizer-betas": f"{ADAM_BETA1}:{ADAM_BETA2}"}

    def _factor_width(self, task: Task) -> int:
        """Concatenated factors widen Sockeye's encoder, whose width must still suit its heads."""
        recipe = self.recipe
        if task.factors.combine == "sum":
            return recipe.width
        streams, multiple = len(task.factors.sizes), math.lcm(2, recipe.heads)
        return next(width for width in count(FACTOR_WIDTH) if streams * width % multiple == 0)

    def finish_training(self, task: Task, work: Path, model: Path) -> list[Validation]:
        run = work / "run"
        metrics = read_lines(run / "metrics") if (run / "metrics").exists() else []
        rows = [dict(re.findall(r"(\S+)=(\S+)", line)) for line in metrics]
        if not (run / "params.best").exists() or any(row["diverged"] == "True" for row in rows):
            raise self.toolkit.failure(DIVERGED, work / LOG)
        for path in [run / "params.best", run / "config", run / "version", *run.glob("vocab.*")]:
            shutil.copyfile(path, model / path.name)
        interval = self.recipe.validation_interval(task.dev)
        return [
            Validation(
                min(number * interval, self.recipe.updates),
                math.log(float(row["perplexity-val"])),
                float(row["time-elapsed"]),
            )
            for number, row in enumerate(rows, 1)
        ]

    def prepare_decoding(
        self, sources: Sequences, shape: Shape, model: Path, work: Path, beam: int
    ) -> Options:
        words, *factors = _write_streams(sources, work, "source")
        batch = min(len(sources), _GPU_DECODING_LINES if self.on_gpu else _CPU_DECODING_LINES)
        return {
            "models": model,
            "input": words,
            "input-factors": factors,
            "output": OUTPUT,
            "output-type": "json",
            "beam-size": beam,
            "nbest-size": beam,
            "batch-size": batch,
            "chunk-size": _BATCHES_A_CHUNK * batch,
            "max-output-length-num-stds": _DEVIATIONS_OF_LENGTH,
            "prevent-unk": True,
            "use-cpu": not self.on_gpu,
            "no-logfile": True,
        }

    def read_output(self, lines: list[str], beam: int) -> Iterator[Outputs]:
        for found in map(json.loads, lines):
            texts = found.get("translations", [found["translation"]])
            costs = found.get("scores", [found["score"]])
            # With target factors in mind, Sockeye 3 gives a list of costs for each hypothesis.
            yield zip(texts, (-(c[0] if isinstance(c, list) else c) for c in costs), strict=True)


class SockeyeMXNet(Sockeye):
    toolkit = Toolkit(
        "sockeye-mxnet",
        "Sockeye 2.3.24 on MXNet 1.9.1",
        (
            *("sockeye==2.3.24", "mxnet==1.9.1", "numpy==1.23.5", "sacrebleu==1.4.14"),
            *("portalocker==2.0.0", "pyyaml", "requests", "urllib3", "idna", "certifi"),
            "charset-normalizer",
        ),
        isolated=True,
        newest_python=(3, 11),
        needs_newest_python="MXNet's numpy 1.23",
        runs_on_gpu=False,  # MXNet's last GPU builds are for CUDA 11
    )

    def _adam_options(self) -> Options:
        return {"optimizer-params": f"beta1:{ADAM_BETA1},beta2:{ADAM_BETA2}"}


def _write_streams(sequences: Sequences, work: Path, name: str) -> list[str]:
    """A file for the ids and one for each factor. The names are relative, so a run can move."""
    names = [f"{name}.{stream}" for stream in range(sequences.tokens.shape[1])]
    for stream, file in enumerate(names):
        store_lines(work / file, spelled(sequences, stream))
    return names


def _write_vocabulary(work: Path, name: str, size: int) -> str:
    tokens = [*_SPECIAL_TOKENS, *map(str, range(size))]
    (work / name).write_text(json.dumps({token: id for id, token in enumerate(tokens)}))
    return name


def _clear_broken_checkpoint(run: Path) -> None:
    """Sockeye writes its state before its weights. Killed between the two, it has to start over."""
    if not (run / "training_state" / "params").exists():
        shutil.rmtree(run, ignore_errors=True)
    for leftover in run.glob("*.training_state"):
        shutil.rmtree(leftover)
