"""Target tokens a second in training, with each installed engine on the same data and recipe.

Usage: python benchmarks/training.py SOURCE TARGET [SIZE]
"""

import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from ne_translator.engine import Pairs, Task
from neint.corpus.lines import read_lines
from neint.engines import Compute, Setup, list_engines, runs_on_gpu
from neint.engines.hardware import count_cores, describe, pick_device
from neint.engines.sizes import SENTENCE_SIZES, SUBWORDS, SizeName
from neint.text.subwords import Subwords

PAIRS = 50_000
WARM_UPDATES, UPDATES = 50, 160


def load_task(source: str, target: str, size: SizeName) -> Task:
    lines = list(islice(zip(read_lines(source), read_lines(target), strict=True), PAIRS))
    subwords = Subwords.learn((line for pair in lines for line in pair), SUBWORDS[size])
    encoded = (([subwords.encode(source)], subwords.encode(target)) for source, target in lines)
    pairs = [pair for pair in encoded if max(len(pair[0][0]), len(pair[1])) <= 120]
    return Task(Pairs.of(pairs[100:]), Pairs.of(pairs[:100]), len(subwords))


def tokens_a_second(setup: Setup, task: Task, compute: Compute) -> float:
    """Between the first and the last report of progress after the warm-up."""
    reached: dict[int, float] = {}

    def note(update: int, total: int) -> None:
        if WARM_UPDATES <= update < total:
            reached.setdefault(update, time.monotonic())

    with TemporaryDirectory() as folder:
        setup.start(compute).train(task, Path(folder), note)
    first, last = min(reached), max(reached)
    return (last - first) * setup.recipe.batch_tokens / (reached[last] - reached[first])


def main(source: str, target: str, size_name: str = "tiny") -> None:
    size, compute = cast(SizeName, size_name), Compute(pick_device("auto"), count_cores())
    task = load_task(source, target, size)
    updates = UPDATES if compute.device == "cpu" else 10 * UPDATES
    recipe = SENTENCE_SIZES[size].fit(0, {"updates": updates, "validate_every": updates})
    print(f"{size} on {describe(compute.device)}, {compute.threads} threads")
    for name, _, status in list_engines():
        if status == "ready" and (compute.device == "cpu" or runs_on_gpu(name)):
            speed = tokens_a_second(Setup(engine=name, recipe=recipe, seed=1), task, compute)
            print(f"{name}: {speed:,.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
