"""What only a real GPU can show. `pytest tests/test_gpu.py --device cpu` rehearses it on a CPU.

These need no tagger and no network, so that `benchmarks/gpu.py` can take them anywhere.
"""

import subprocess
import sys

import numpy as np
import pytest
import torch
from families import TEXTS, best, make, tune
from tasks import accuracy, factor_task, recipe

from ne_translator.engine import Pairs, Sequences
from neint.backends import open_backend
from neint.backends.base import Ask, Options
from neint.backends.pretrained.checkpoints import find_checkpoint
from neint.engines.shape import Shape
from neint.engines.torch import TorchEngine, trainer
from neint.engines.torch.beams import search_with
from neint.engines.torch.model import load_model
from neint.languages import Pair
from neint.translation.importing import import_pretrained


@pytest.fixture(scope="module")
def device(pytestconfig):
    chosen = pytestconfig.getoption("device")
    if not chosen and not torch.cuda.is_available():
        pytest.skip("no GPU")
    return chosen or "cuda"


@pytest.fixture(scope="module")
def trained(device, tmp_path_factory):
    folder, task = tmp_path_factory.mktemp("model"), factor_task()
    engine = TorchEngine(recipe(optimizer="muon", dropout=0.05), 1, device, 1)
    engine.train(task, folder)
    return engine, folder, task


def agreement(first, second):
    return np.mean([a[0].ids == b[0].ids for a, b in zip(first, second, strict=True)])


def test_learns_a_task_that_only_a_factor_can_solve(trained):
    engine, folder, task = trained
    decoder, sources = engine.load(folder), task.dev.sources
    assert accuracy(decoder, task.dev) >= 0.9
    without_factors = Sequences(sources.tokens * np.int32([1, 0, 0]), sources.offsets)
    assert accuracy(decoder, Pairs(without_factors, task.dev.targets)) < 0.3


def test_a_cpu_translates_the_model_alike(trained, device):
    engine, folder, task = trained
    here = search_with(load_model(folder).to(device), Shape.load(folder))
    on_cpu = TorchEngine(engine.recipe, 1, "cpu", 1).load(folder)
    assert agreement(*(one.decode(task.dev.sources, beam=3) for one in (here, on_cpu))) > 0.95


def test_a_search_that_does_not_fit_goes_on_in_halves(trained, device):
    """On a GPU, torch is held to little memory, which the search cannot know beforehand."""
    _, folder, task = trained
    search = search_with(load_model(folder).to(device), Shape.load(folder))
    sources = task.train.sources if device == "cuda" else task.dev.sources
    expected = search.decode(sources, beam=8)
    if device == "cuda":
        torch.cuda.empty_cache()
        allowed = torch.cuda.memory_reserved() + 64 * 2**20
        torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        assert agreement(search.decode(sources, beam=8), expected) > 0.95
    finally:
        if device == "cuda":
            torch.cuda.set_per_process_memory_fraction(1.0)


def test_trainings_one_after_another_leave_no_memory_behind(device, tmp_path):
    held = []
    for number in range(3):
        TorchEngine(recipe(updates=10), 1, device, 1).train(factor_task(), tmp_path / str(number))
        held.append(torch.cuda.memory_allocated())
    assert held[2] <= held[1]


def test_a_killed_training_goes_on(device, tmp_path, monkeypatch):
    monkeypatch.setattr("neint.engines.loop.CHECKPOINT_SECONDS", 0)
    engine, task = TorchEngine(recipe(updates=90, validate_every=30), 1, device, 1), factor_task()

    def kill(done, total):
        if done == 50:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        engine.train(task, tmp_path, kill)
    updates = []
    history = engine.train(task, tmp_path, lambda done, total: updates.append(done))
    assert updates[0] == 31
    assert history[-1].loss < history[0].loss


def test_compiled_layers_learn_as_others_do_in_each_of_two_trainings(
    device, tmp_path, capfd, monkeypatch
):
    if device == "cpu":  # tracing alone, since writing C++ would take minutes
        compile = torch.compile
        monkeypatch.setattr(torch, "compile", lambda *a, **k: compile(*a, **k, backend="eager"))
    task = factor_task()

    def loss(batch_tokens, *, compiled):
        shape = Shape.for_task(task, recipe(updates=60, batch_tokens=batch_tokens))
        training = trainer.Trainer(task, shape, seed=1, device=device)
        if compiled:
            training.compile()
        training.train(tmp_path / "checkpoint", lambda done, total: None)
        return training.history[-1].loss

    for tokens in (256, 384):
        assert loss(tokens, compiled=True) == pytest.approx(loss(tokens, compiled=False), abs=0.15)
    assert "uncompiled" not in capfd.readouterr().err


@pytest.mark.filterwarnings("ignore:Recommended")
@pytest.mark.parametrize("family", ["marian", "nllb"])
def test_a_pretrained_model_translates_where_it_is_told_to(device, family, tmp_path, monkeypatch):
    monkeypatch.setenv("NEINT_CACHE", str(tmp_path))
    folder, _, _ = make(family, tmp_path)
    backend = open_backend(f"hf:{folder}", Options(Pair.parse("en-de"), device=device))
    answers = sorted(
        backend.answer([Ask(TEXTS[1] * 3), Ask(TEXTS[0])], 4 if device == "cuda" else 1)
    )
    assert answers[1].outputs[0] == TEXTS[-1]


def test_a_comparisons_parent_finds_the_gpu_and_opens_no_context(device):
    program = (
        "import sys; from neint.experiment.survey import usable_gpus;"
        f"print(len(usable_gpus('{device}')), 'torch' in sys.modules)"
    )
    count, has_torch = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert (int(count) > 0, has_torch) == (device == "cuda", "False")


def test_a_pretrained_model_is_fine_tuned_and_decoded(device, tmp_path, monkeypatch):
    monkeypatch.setenv("NEINT_CACHE", str(tmp_path))
    original, *_ = make("nllb", tmp_path)
    import_pretrained(find_checkpoint(str(original)), Pair.parse("en-de"), tmp_path / "imported")
    decoder, sources, targets = tune(
        tmp_path / "imported", tmp_path / "tuned", device=device, updates=150, learning_rate=0.03
    )
    assert best(decoder, sources) == targets
