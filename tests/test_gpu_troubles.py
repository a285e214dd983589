"""First contact with a GPU that does not work as hoped. The GPU is pretended throughout."""

import gc
import weakref
from contextlib import nullcontext
from unittest.mock import Mock

import pytest
import torch
from tasks import factor_task, recipe

import neint
from neint.engines.shape import Shape
from neint.engines.torch import TorchEngine, trainer
from neint.engines.torch.beams import search_with
from neint.engines.torch.model import Transformer, load_model
from neint.experiment import survey
from neint.runtime import gpus
from neint.runtime.errors import RunError, UserError
from neint.runtime.hardware import pick_device

NO_KERNEL = "CUDA error: no kernel image is available for execution on the device\nSearch for it"


@pytest.fixture
def machine(monkeypatch):
    """Sets up a card, a driver and a build of torch. The first kernel fails with `error`."""

    def set_up(*, cuda="13.0", hip=None, driver=(13, 0), capability=(8, 0), error=None):
        monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
        monkeypatch.setattr(gpus, "_driver_version", lambda: None if hip else driver)
        monkeypatch.setattr(gpus, "_torch_is_for_rocm", lambda: bool(hip))
        monkeypatch.setattr(torch.version, "cuda", None if hip else cuda)
        monkeypatch.setattr(torch.version, "hip", hip)
        monkeypatch.setattr(torch.cuda, "init", Mock())
        monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
        monkeypatch.setattr(torch.cuda, "get_device_name", lambda index: "Card")
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda index: capability)
        monkeypatch.setattr(torch, "ones", Mock(side_effect=error and RuntimeError(error)))

    return set_up


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        ({"capability": (7, 0), "error": NO_KERNEL}, "no kernels for the Card. Install its cu126"),
        ({"capability": (12, 0), "cuda": "12.6", "error": NO_KERNEL}, "Install its cu130"),
        ({"driver": (12, 4)}, "driver here is for CUDA 12.4.*install torch's cu126"),
        ({"cuda": None}, "built for CPUs only"),
        ({"error": "CUDA error: out of memory"}, "Other programs hold all the memory"),
        ({"error": "CUDA-capable device(s) is/are busy or unavailable"}, "busy or unavailable"),
        ({"hip": "7.0", "error": "HIP error: invalid device function"}, "ROCm 7.0.*invalid device"),
    ],
)
def test_a_gpu_that_runs_no_kernel_is_left_with_the_reason(machine, capfd, trouble, words):
    machine(**trouble)
    with pytest.raises(UserError, match=words) as refusal:
        pick_device("cuda")
    assert pick_device("auto") == "cpu"
    assert gpus.obstacle() in capfd.readouterr().err
    assert gpus.obstacle() in str(refusal.value)


@pytest.mark.parametrize("build", [{}, {"hip": "7.0"}])
def test_a_gpu_that_runs_a_kernel_is_taken(machine, build):
    machine(**build)
    assert pick_device("auto") == "cuda"


def test_a_hidden_gpu_is_left_in_silence(machine, monkeypatch, capfd):
    machine(cuda=None)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert (pick_device("auto"), survey.usable_gpus("auto")) == ("cpu", [])
    assert not capfd.readouterr().err


def test_a_comparison_takes_the_gpus_that_work(machine, monkeypatch, capfd):
    machine()
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "device", nullcontext)
    speeds = Mock(side_effect=[torch.OutOfMemoryError(), 1e14])
    monkeypatch.setattr("neint.runtime.matrices.operations_a_second", speeds)
    monkeypatch.setattr(survey, "_survey_aside", survey._survey)
    assert survey.usable_gpus("auto") == [survey.Gpu("5", "Card", 1e14)]
    assert "Using 1 of 2 GPUs. Other programs" in capfd.readouterr().err


@pytest.mark.skipif(torch.cuda.is_available(), reason="the GPU here works")
def test_a_comparison_hears_from_another_process_why_it_has_no_gpu(monkeypatch, tmp_path):
    monkeypatch.setattr(gpus, "has_driver", lambda: True)
    with pytest.raises(UserError, match=r"CPUs only|cannot start CUDA"):
        neint.compare(out=tmp_path, device="cuda")


def test_the_forecast_for_a_gpu_touches_none(monkeypatch, tmp_path, toy_settings, capfd):
    found = [survey.Gpu("0", "Card", 1e14)]
    monkeypatch.setattr("neint.experiment.readiness.usable_gpus", lambda choice: found)
    monkeypatch.setattr(torch.cuda, "_lazy_init", Mock(side_effect=AssertionError))
    neint.compare(out=tmp_path, dry_run=True, **toy_settings)
    assert "on Card." in capfd.readouterr().err


def new_trainer(**changes):
    task = factor_task()
    shape = Shape.for_task(task, recipe(updates=5, **changes))
    return trainer.Trainer(task, shape, seed=1, device="cpu")


def test_with_no_compiler_it_trains_uncompiled_and_says_so(tmp_path, capfd):
    """torch really tries to compile, and finds no compiler."""
    plain, failed = new_trainer(), new_trainer()
    with torch._inductor.config.patch({"cpp.cxx": ("no-such-compiler",), "fx_graph_cache": False}):
        failed.compile()
    assert "Training uncompiled" in capfd.readouterr().err
    for training in (plain, failed):
        training.train(tmp_path / "checkpoint", lambda done, total: None)
    assert failed.history[-1].loss == plain.history[-1].loss


def test_every_training_of_a_worker_compiles_for_its_own_fixed_shapes(monkeypatch):
    inputs, compile = [], torch.compile

    def backend(graph, examples):
        inputs.append(examples)
        return graph.forward

    monkeypatch.setattr(torch, "compile", lambda *a, **k: compile(*a, **k, backend=backend))
    monkeypatch.setattr("neint.runtime.matrices._MKL_IS_SLOW", False)
    with torch._dynamo.config.patch(recompile_limit=1):
        for batch_tokens in (128, 256):
            new_trainer(batch_tokens=batch_tokens).compile()
    encoders_and_decoders = 2 * 2
    assert len(inputs) == encoders_and_decoders
    assert not [one for examples in inputs for one in examples if isinstance(one, torch.SymInt)]


def test_a_finished_trainer_is_freed_without_the_collector(tmp_path):
    training = new_trainer()
    training.train(tmp_path / "checkpoint", lambda done, total: None)
    alive = weakref.ref(training)
    gc.disable()
    try:
        del training
        assert alive() is None
    finally:
        gc.enable()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    TorchEngine(recipe(updates=40), 1, "cpu", 1).train(factor_task(), folder)
    return folder


def search_with_room_for(sentences, model, error):
    search = search_with(load_model(model), Shape.load(model))
    search_batch = search._search

    def limited(source, limits, beam):
        if len(source) > sentences:
            raise error
        return search_batch(source, limits, beam)

    search._search = limited
    return search


@pytest.mark.parametrize(
    "error", [torch.OutOfMemoryError(), RuntimeError("CUBLAS_STATUS_ALLOC_FAILED")]
)
def test_a_batch_that_does_not_fit_is_halved(model, error):
    sources = factor_task().dev.sources
    whole, halved = (
        search_with_room_for(n, model, error).decode(sources, beam=2) for n in (100, 7)
    )
    assert [nbest[0].ids for nbest in halved] == [nbest[0].ids for nbest in whole]
    with pytest.raises(RunError, match="for a single sentence"):
        search_with_room_for(0, model, error).decode(sources, beam=2)


def test_a_model_that_does_not_fit_is_a_message(model, monkeypatch):
    monkeypatch.setattr("neint.engines.base.has_fast_bf16", lambda device: True)
    monkeypatch.setattr(Transformer, "to", Mock(side_effect=torch.OutOfMemoryError))
    with pytest.raises(RunError, match=r"out of memory.*--device cpu"):
        TorchEngine(recipe(), 1, "cuda", 1).load(model)
