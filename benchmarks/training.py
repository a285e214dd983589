"""Target tokens a second in training, with each installed engine on the same data and recipe.

All use Adam, since the toolkits have no Muon. Then neint runs with the size's own optimiser, and
in fp32. For a CPU without AVX-512, set ONEDNN_MAX_CPU_ISA=AVX2 and ATEN_CPU_CAPABILITY=avx2.

Usage: python benchmarks/training.py SOURCE TARGET [SIZE [TOKENS_A_BATCH...]]
"""

import sys
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast
from unittest.mock import patch

import torch

from ne_translator.engine import Pairs, Task
from neint.engines import Compute, Setup, list_engines, runs_on_gpu
from neint.engines.recipe import Recipe
from neint.engines.sizes import SENTENCE_SIZES, SUBWORDS, SizeName
from neint.files.lines import StrPath, read_lines
from neint.runtime.hardware import count_cores, describe, pick_device
from neint.text.subwords import LearnedSubwords, Subwords

PAIRS = 50_000
DEV_PAIRS = 100
MOST_PIECES = 120
WARM_UPDATES = 50
SECONDS = 6
SHARE_TO_WARM_UP = 1 / 3
UPDATES_BETWEEN_WAITS = 50
UPDATES = 20_000
"""The training is a long one, broken off when it has been timed."""


class Timed(Exception):
    pass


def load_task(*files: StrPath, size: SizeName, pairs: int | None = PAIRS) -> tuple[Task, Subwords]:
    """The first `pairs` of a source and a target file, or with None all."""
    lines = list(islice(zip(*map(read_lines, files), strict=True), pairs))
    subwords = LearnedSubwords.learn((line for pair in lines for line in pair), SUBWORDS[size])
    encoded = (([subwords.encode(source)], subwords.encode(target)) for source, target in lines)
    kept = [pair for pair in encoded if max(len(pair[0][0]), len(pair[1])) <= MOST_PIECES]
    return Task(Pairs.of(kept[DEV_PAIRS:]), Pairs.of(kept[:DEV_PAIRS]), len(subwords)), subwords


def long_recipe(size: SizeName, batch_tokens: int, optimizer: str = "adamw") -> Recipe:
    changes = {"updates": UPDATES, "validate_every": UPDATES, "batch_tokens": batch_tokens}
    return SENTENCE_SIZES[size].fit(0, changes | {"optimizer": optimizer})


def tokens_a_second(setup: Setup, task: Task, compute: Compute, seconds: float = SECONDS) -> float:
    """Between the first and the last report of progress after the warm-up."""
    reached: dict[int, float] = {}

    def timed() -> list[int]:
        start = min(reached.values()) + seconds * SHARE_TO_WARM_UP
        return [update for update, when in reached.items() if when >= start]

    def note(update: int, total: int) -> None:
        if update < WARM_UPDATES or update in reached:
            return
        if setup.engine == "torch" and compute.device == "cuda":
            if update % UPDATES_BETWEEN_WAITS:
                return
            torch.cuda.synchronize()  # or updates that are only queued would count as done
        reached[update] = time.monotonic()
        if (updates := timed()) and reached[update] - reached[updates[0]] >= seconds:
            raise Timed

    with TemporaryDirectory() as folder, suppress(Timed):
        setup.start(compute).train(task, Path(folder), note)
    first, *_, last = timed()
    return (last - first) * setup.recipe.batch_tokens / (reached[last] - reached[first])


def main(source: str, target: str, size_name: str = "tiny", *batches: str) -> None:
    size, compute = cast(SizeName, size_name), Compute(pick_device("auto"), count_cores())
    task, _ = load_task(source, target, size=size)
    for tokens in map(int, batches or [SENTENCE_SIZES[size].recipe.batch_tokens]):
        recipe = long_recipe(size, tokens)
        own = long_recipe(size, tokens, SENTENCE_SIZES[size].recipe.optimizer)
        print(f"{size}, {tokens:,} tokens a batch, on {describe(compute.device)}")
        for name, _, status in list_engines():
            if status == "ready" and (compute.device == "cpu" or runs_on_gpu(name)):
                speed = tokens_a_second(Setup(engine=name, recipe=recipe, seed=1), task, compute)
                print(f"{name}: {speed:,.0f}", flush=True)
        if own != recipe:
            speed = tokens_a_second(Setup(engine="torch", recipe=own, seed=1), task, compute)
            print(f"torch with {own.optimizer}: {speed:,.0f}")
        if compute.device == "cpu":
            with patch("neint.engines.torch.trainer.has_fast_bf16", return_value=False):
                speed = tokens_a_second(Setup(engine="torch", recipe=recipe, seed=1), task, compute)
            print(f"torch in fp32, as on a CPU without bf16: {speed:,.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
