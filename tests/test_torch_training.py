import gc
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from tasks import accuracy, factor_task, recipe
from torch.nn import functional as F
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_map_only

from ne_translator.engine import EOS, Pairs, Sequences, Task
from neint.engines.packing import SEGMENT, TOKEN, Packer, one_to_a_row
from neint.engines.shape import Shape
from neint.engines.torch import TorchEngine, trainer
from neint.engines.torch.graph import Replayed
from neint.engines.torch.head_start import give_head_start
from neint.engines.torch.loss import Loss
from neint.engines.torch.model import Transformer
from neint.runtime.errors import RunError


@pytest.mark.parametrize(("combine", "optimizer"), [("sum", "adamw"), ("concat", "muon")])
def test_learns_a_task_that_only_a_factor_can_solve(tmp_path, combine, optimizer):
    task = factor_task(combine)
    engine = TorchEngine(recipe(optimizer=optimizer), 1, "cpu", 1)
    engine.train(task, tmp_path)
    decoder = engine.load(tmp_path)
    assert accuracy(decoder, task.dev) >= 0.9

    sources = task.dev.sources
    without_factors = Sequences(sources.tokens * np.int32([1, 0, 0]), sources.offsets)
    assert accuracy(decoder, Pairs(without_factors, task.dev.targets)) < 0.3


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60)), min_size=1), st.integers(1, 500))
def test_packing_loses_and_repeats_no_pair(lengths, batch_tokens):
    pairs = [([2 + i] * s, [2 + i] * t) for i, (s, t) in enumerate(lengths)]
    batches = list(Packer(Pairs.of(([s], t) for s, t in pairs), batch_tokens).once())
    unpacked = Counter(
        tuple(tuple(row[row[:, SEGMENT] == segment, TOKEN]) for row in rows)
        for batch in batches
        for rows in zip(*batch, strict=True)
        for segment in range(1, rows[0][:, SEGMENT].max() + 1)
    )
    assert unpacked == Counter(((*s, EOS), (*t, EOS)) for s, t in pairs)
    assert len({(batch.source.shape, batch.target.shape) for batch in batches}) == 1


def test_rows_are_nearly_full_and_batches_have_the_tokens_asked_for():
    random = np.random.default_rng(0)
    lengths = np.minimum(random.gamma(2.5, 10, 5000).astype(int), 100)
    pairs = Pairs.of(([[2] * n], [2] * round(n * random.uniform(0.9, 1.3))) for n in lengths)
    target = next(Packer(pairs, 4096).forever(0)).target[..., SEGMENT] > 0
    assert target.mean() > 0.9
    assert target.sum() == pytest.approx(4096, rel=0.05)


@pytest.fixture
def untrained():
    task = factor_task()
    shape = Shape.for_task(task, recipe())
    torch.manual_seed(0)
    model = Transformer(shape)
    (batch,) = Packer(task.dev, 10_000).once()
    return task.dev, model, Loss(model, shape), [torch.from_numpy(side) for side in batch]


def test_a_packed_batch_has_the_loss_of_its_sentences_taken_singly(untrained):
    pairs, _, loss, batch = untrained
    assert batch[0][..., SEGMENT].max() > 1
    singly = sum(
        loss.total(*(torch.from_numpy(one_to_a_row(side, np.array([index]))) for side in pairs))
        for index in range(len(pairs.sources))
    )
    torch.testing.assert_close(loss.total(*batch), singly, rtol=1e-5, atol=0)


def test_the_written_out_gradient_is_autograds(untrained):
    _, model, loss, batch = untrained
    states, layer, labels = loss._forward(*batch)
    smoothed = F.cross_entropy(states @ layer.T, labels, ignore_index=0, label_smoothing=0.1)
    expected = torch.autograd.grad(smoothed, list(model.parameters()))
    torch.testing.assert_close(loss.gradients(*batch), expected, rtol=1e-4, atol=1e-6)


class Killed(Exception):
    pass


def test_a_resumed_training_has_the_weights_of_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr("neint.engines.loop.CHECKPOINT_SECONDS", 0)
    task = factor_task()
    engine = TorchEngine(
        recipe(updates=100, validate_every=30, dropout=0.1, optimizer="muon"), 1, "cpu", 1
    )
    engine.train(task, tmp_path / "unbroken")

    def kill(done, total):
        if done == 70:
            raise Killed

    with pytest.raises(Killed):
        engine.train(task, tmp_path / "resumed", kill)
    updates = []
    engine.train(task, tmp_path / "resumed", lambda done, total: updates.append(done))
    assert updates[0] == 61
    first, second = (tmp_path / name / "weights.safetensors" for name in ("unbroken", "resumed"))
    assert first.read_bytes() == second.read_bytes()


def test_stops_early_and_keeps_the_best_weights(tmp_path):
    task = factor_task()
    sources, targets = task.dev
    misleading = Pairs(sources, Sequences(targets.tokens[::-1].copy(), targets.offsets))
    task = replace(task, dev=misleading)
    shape = Shape.for_task(task, recipe(validate_every=20, patience=3))
    training = trainer.Trainer(task, shape, seed=1, device="cpu")
    training.train(tmp_path / "checkpoint", lambda done, total: None)
    losses = [validation.loss for validation in training.history]
    assert training.history[-1].update < 500
    assert min(losses) == losses[-4]

    model = Transformer(shape)
    model.load_state_dict(training.best)
    (batch,) = Packer(misleading, 10_000).once()
    nats, tokens = Loss(model, shape).total(*map(torch.from_numpy, batch)).tolist()
    assert nats / tokens == pytest.approx(min(losses), abs=0.02)


def test_a_diverged_loss_is_an_error(tmp_path):
    engine = TorchEngine(recipe(updates=20, learning_rate=1e30), 1, "cpu", 1)
    with pytest.raises(RunError, match="diverged"):
        engine.train(factor_task(), tmp_path)


class Recorder(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.calls = []

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        described = tree_map_only(torch.Tensor, lambda x: (x.shape, x.dtype), (args, kwargs))
        self.calls.append((str(operation), described))
        return operation(*args, **kwargs or {})


@pytest.mark.parametrize("optimizer", ["adamw", "muon"])
def test_every_step_makes_the_same_calls_so_a_cuda_graph_can_replay_it(optimizer):
    task = factor_task()
    shape = Shape.for_task(task, recipe(optimizer=optimizer, dropout=0.1))
    training = trainer.Trainer(task, shape, seed=1, device="cpu")
    batches, records = Packer(task.train, 256).forever(0), []
    for update in (0, 200):
        training.feed(next(batches), update)
        with Recorder() as recorder:
            training.step()
        records.append(recorder.calls)
    assert records[0] == records[1]
    # These read a value on the host, or copy one from it.
    assert not [name for name, _ in records[0] if "_local_scalar" in name or "lift_fresh" in name]


def test_a_replayed_step_does_its_work_once_a_call(monkeypatch):
    graph, step = Mock(), Mock()
    monkeypatch.setattr(torch, "cuda", Mock(CUDAGraph=lambda: graph))
    torch.cuda.stream = torch.cuda.graph = lambda *args, **kwargs: nullcontext()
    monkeypatch.setattr("neint.engines.torch.graph._side_stream", Mock())
    collecting = []
    step.side_effect = lambda: collecting.append(gc.isenabled())
    replayed = Replayed(step)
    for _ in range(10):
        replayed()
    recorded = 1
    assert (step.call_count - recorded, graph.replay.call_count) == (3, 7)
    assert collecting == [True, True, True, False]


def test_the_head_start_puts_each_word_nearest_its_translation():
    random, words = np.random.default_rng(0), 40
    sources = [2 + random.permutation(words)[:6] for _ in range(2000)]
    pairs = Pairs.of(([source], random.permutation(source) + words) for source in sources)
    task = Task(pairs, pairs, 2 + 2 * words)
    torch.manual_seed(0)
    model = Transformer(Shape.for_task(task, recipe(width=32)))
    give_head_start(model, task)
    likeness = model.words[2 : 2 + words] @ model.words[2 + words :].T
    assert (likeness.argmax(1) == torch.arange(words)).float().mean() > 0.9


def test_the_learning_rate_rises_holds_and_falls():
    schedule = recipe(updates=110, learning_rate=1, warmup=1 / 11, hold=0.5)
    rates = [schedule.learning_rate_at(update) for update in (4, 9, 60, 85, 109)]
    assert rates == pytest.approx([0.5, 1, 1, 0.5, 0.02])
