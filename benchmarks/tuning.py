"""Target tokens a second in fine-tuning: neint, and Seq2SeqTrainer at several batch sizes.

Both train the same weights on the same pairs, with the same dropout, precision and threads.
Seq2SeqTrainer groups its batches by length, and has a fused AdamW. It needs accelerate.

Usage: python benchmarks/tuning.py MODEL PAIR SOURCE TARGET [PAIRS_A_BATCH...]
"""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from ne_translator.engine import EOS, Pairs, Task
from neint.backends.pretrained.checkpoints import find_checkpoint
from neint.engines import PRETRAINED, Compute, Setup
from neint.engines.base import BuiltInEngine, Start
from neint.engines.pretrained.buckets import Buckets
from neint.engines.pretrained.network import Network
from neint.engines.recipe import Recipe
from neint.engines.shape import Frame, Shape
from neint.engines.sizes import pretrained_recipe, pretrained_size
from neint.files.lines import read_lines
from neint.languages import Pair
from neint.runtime.hardware import count_cores, describe, has_fast_bf16, pick_device
from neint.text.vocabulary import load_subwords
from neint.translation.importing import import_pretrained

PAIRS = 5000
MOST_PIECES = 120
WARM_UPDATES = 4
SECONDS = 45
LONG = 100_000
"""The updates of a training that is broken off when it has been timed."""
IGNORED = -100
SEED = 1


class Timed(Exception):
    pass


class Stopwatch:
    def __init__(self, seconds: float) -> None:
        self._seconds, self._updates, self._tokens = seconds, 0, 0
        self.speed = 0.0

    def count(self, tokens: int) -> None:
        """Call it after each update."""
        if torch.cuda.is_initialized():
            torch.cuda.synchronize()
        self._updates += 1
        if self._updates <= WARM_UPDATES:
            self._started = time.monotonic()
            return
        self._tokens += tokens
        if (elapsed := time.monotonic() - self._started) >= self._seconds:
            self.speed = self._tokens / elapsed
            raise Timed


def recipe_for(engine: Path, compute: Compute) -> Recipe:
    size = pretrained_size(Shape.load(engine).recipe, compute.device)
    return size.fit(0, {"updates": LONG, "validate_every": LONG})


def neint(engine: Path, task: Task, compute: Compute, seconds: float) -> float:
    recipe, watch = recipe_for(engine, compute), Stopwatch(seconds)
    framed = task.train._replace(sources=Shape.load(engine).frame.around(task.train.sources))
    batches = Buckets(framed, recipe.batch_tokens).forever(SEED)  # those that the training draws

    def count(done: int, total: int) -> None:
        watch.count(int((next(batches).target[..., 0] > 0).sum()))

    tuner = Setup(engine=PRETRAINED, recipe=recipe, seed=SEED).start(compute)
    assert isinstance(tuner, BuiltInEngine)
    with TemporaryDirectory() as out, suppress(Timed):
        tuner.train(task, Path(out), count, Start(engine, task.vocabulary_size, True))
    return watch.speed


def seq2seq_trainer(
    engine: Path, task: Task, compute: Compute, seconds: float, pairs_a_batch: int
) -> float:
    torch.set_num_threads(compute.threads)
    network, watch = Network.load(engine, recipe_for(engine, compute)), Stopwatch(seconds)
    model, rows = network.model, network.additions.rows
    model.get_input_embeddings().requires_grad_(False)
    sources, targets = network.shape.frame.around(task.train.sources), task.train.targets
    examples = [
        {"input_ids": rows[sources[at][:, 0]], "labels": rows[[*targets[at][:, 0], EOS]]}
        for at in range(len(sources))
    ]

    class Counting(transformers.Seq2SeqTrainer):
        def training_step(self, model: Any, inputs: Any, *rest: Any, **more: Any) -> Any:
            watch.count(self.last_tokens)
            self.last_tokens = int((inputs["labels"] != IGNORED).sum())
            return super().training_step(model, inputs, *rest, **more)

        last_tokens = 0

    with TemporaryDirectory() as out, suppress(Timed):
        arguments = transformers.Seq2SeqTrainingArguments(
            out,
            per_device_train_batch_size=pairs_a_batch,
            max_steps=LONG,
            optim="adamw_torch_fused",
            train_sampling_strategy="group_by_length",
            bf16=has_fast_bf16(compute.device),
            use_cpu=compute.device == "cpu",
            save_strategy="no",
            logging_strategy="no",
            disable_tqdm=True,
        )
        Counting(model, arguments, _padder(model.config.pad_token_id), examples).train()
    return watch.speed


def _padder(pad: int) -> Callable[[list[Any]], dict[str, Any]]:
    def padded(examples: list[Any]) -> dict[str, Any]:
        ids = pad_sequence([one["input_ids"] for one in examples], True, pad)
        labels = pad_sequence([one["labels"] for one in examples], True, IGNORED)
        return {"input_ids": ids, "attention_mask": ids != pad, "labels": labels}

    return padded


def make_random_nllb(engine: Path, sizes: dict[str, int]) -> None:
    """A model of NLLB's architecture, for a machine that has no weights."""
    config = transformers.M2M100Config(**sizes)  # type: ignore[arg-type]
    ids = list(range(config.vocab_size))
    shape = Shape(
        recipe=pretrained_recipe(config.to_dict()),
        vocabulary_size=len(ids),
        factors=Task.factors,
        outputs=ids,
        length_ratio=3,
        frame=Frame(before=[ids[-3]], after=[EOS], start=[EOS, ids[-4]]),
    )
    rows = ids[2:] + ids[:2]  # so that no piece of the corpus is taken for padding
    engine.mkdir(parents=True)
    Network.untouched(transformers.M2M100ForConditionalGeneration(config), rows, shape).save(engine)


def main(model: str, pair: str, source: str, target: str, *batches: str) -> None:
    compute = Compute(pick_device("auto"), count_cores())
    with TemporaryDirectory() as scratch:
        import_pretrained(find_checkpoint(model), Pair.parse(pair), folder := Path(scratch))
        subwords = load_subwords(folder)
        lines = list(zip(read_lines(source), read_lines(target), strict=True))
        drawn = islice(lines, 0, None, max(1, len(lines) // PAIRS))
        encoded = (([subwords.encode(s)], subwords.target.encode(t)) for s, t in drawn)
        pairs = Pairs.of(one for one in encoded if max(len(one[0][0]), len(one[1])) <= MOST_PIECES)
        task, engine = Task(pairs, pairs, len(subwords)), folder / "engine"
        print(f"{model} on {describe(compute.device)}, {compute.threads} threads")
        print(f"neint: {neint(engine, task, compute, SECONDS):,.0f}", flush=True)
        for size in map(int, batches or (16, 32)):
            speed = seq2seq_trainer(engine, task, compute, SECONDS, size)
            print(f"Seq2SeqTrainer, {size} pairs a batch: {speed:,.0f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
