import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import psutil
import pytest
import torch
from tasks import factor_task, recipe

import neint
from neint.engines import Compute, Setup
from neint.experiment.folder import CONFIG, RunFolder
from neint.experiment.graph import Output
from neint.runtime.errors import RunError, UserError

CLI = Path(__file__).parents[1] / "cli.py"


@contextmanager
def started(*arguments, **options):
    """neint in a process group of its own, as a shell starts it."""
    command = [sys.executable, CLI, *arguments]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        command, text=True, start_new_session=True, **pipes, **options
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_for(process, happened):
    deadline = time.monotonic() + 120
    while not happened():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.01)


def workers_of(process):
    children = psutil.Process(process.pid).children()
    return [child for child in children if "popen_loky" in " ".join(child.cmdline())]


def forget(run, *stages):
    for stage in stages:
        shutil.rmtree(run / "steps" / stage)


@pytest.fixture
def training(run):
    """A process that is training the run's baseline again, and the workers that it started."""
    for step in run.glob("steps/*/*/step.json"):
        if step.parent.parent.name == "report" or "baseline" in step.read_text():
            step.parent.rename(step.parent.with_suffix(".gone"))
    with started("resume", run) as process:
        wait_for(process, lambda: any(run.glob("steps/train/*.partial/progress")))
        yield process, psutil.Process(process.pid).children(recursive=True)


def assert_all_end(processes):
    _, alive = psutil.wait_procs(processes, timeout=5)
    assert not [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]


def test_a_killed_run_goes_on_to_the_same_weights(training, run, finished_run):
    process, workers = training
    with pytest.raises(UserError, match="Another neint"):
        neint.resume(run)
    process.kill()
    assert_all_end(workers)
    neint.resume(run)
    weights = [
        {path.read_bytes() for path in folder.glob("steps/train/" + "?" * 16 + "/engine/weights.*")}
        for folder in (run, finished_run.folder)
    ]
    assert len(weights[0]) == len(list(run.glob("models/*")))
    assert weights[0] == weights[1]


def test_kills_at_random_moments_change_no_file_and_no_score(run, finished_run):
    """The trained models are kept, to save time. What they were trained on is made again."""
    forget(run, "subwords", "align", "encode", "decode", "restore", "score", "report", "package")
    for shown in ("translations", "models"):
        shutil.rmtree(run / shown)
    chance = random.Random(13)
    for stage in ("align", "decode", "score"):
        with started("resume", run) as process:
            wait_for(process, (run / "steps" / stage).exists)
            time.sleep(chance.uniform(0, 0.5))
        assert process.returncode == -signal.SIGKILL
    assert neint.resume(run).results == finished_run.results

    def contents(folder):
        paths = (
            path
            for top in ("steps", "translations", "models")
            for path in folder.glob(f"{top}/**/*")
        )
        return {
            path.relative_to(folder): path.read_bytes()
            for path in paths
            if path.is_file() and path.stem not in ("step", "report") and path.suffix != ".lock"
        }

    ours, theirs = contents(run), contents(finished_run.folder)
    assert [path for path in ours | theirs if ours.get(path) != theirs.get(path)] == []


@pytest.mark.parametrize("is_first", [True, False], ids=["a-new-run", "a-changed-run"])
def test_showing_a_runs_files_can_be_cut_short_anywhere(tmp_path, monkeypatch, is_first):
    def show(folder, version):
        (step := folder.steps / version).mkdir(parents=True, exist_ok=True)
        (step / "made").write_text(version)
        folder.check_free([CONFIG, "shown"])
        folder.show(version, {"shown": (Output(step), "made")})

    def dying(after):
        calls = count()
        return lambda old, new: Path(old).rename(new) if next(calls) < after else sys.exit()

    for moment in range(6):
        folder = RunFolder(tmp_path / str(moment))
        if not is_first:
            show(folder, "old")
        with monkeypatch.context() as patch, suppress(SystemExit):
            patch.setattr(os, "replace", dying(moment))
            show(folder, "new")
        show(folder, "new")
        assert [(folder.path / name).read_text() for name in (CONFIG, "shown")] == ["new", "new"]
        kept = {(path.name, path.read_text()) for path in folder.path.glob("earlier/*/*")}
        assert kept == (set() if is_first else {(CONFIG, "old"), ("shown", "old")})


def test_ctrl_c_leaves_no_process_behind(training):
    process, workers = training
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=10)[1]
    assert_all_end(workers)


def test_ctrl_c_while_a_worker_starts_shows_no_traceback(run):
    forget(run, "report")
    with started("resume", run) as process:
        wait_for(process, lambda: workers_of(process))
        time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=10)[1].strip() == "Aborted!"


def test_ctrl_c_does_not_wait_for_the_decoder(finished_run, corpus, monkeypatch, cli):
    def some(*_):
        handlers.append(signal.getsignal(signal.SIGINT))
        return [], None

    handlers, before = [], signal.signal(signal.SIGINT, signal.default_int_handler)
    monkeypatch.setattr(neint.Translator, "_some", some)
    cli("translate", finished_run.folder / "models/baseline", corpus / "test.zh")
    assert [*handlers, signal.signal(signal.SIGINT, before)] == [
        signal.SIG_DFL,
        signal.default_int_handler,
    ]


def test_a_dead_worker_is_a_message_and_no_finished_step(training, run):
    process, _ = training
    for worker in workers_of(process):
        worker.kill()
    assert "A worker died during" in process.communicate(timeout=30)[1]
    assert process.returncode == 1
    assert "train baseline" in neint.resume(run, dry_run=True).steps


def test_a_write_that_fails_is_a_message_and_no_finished_step(run):
    """A cap on the size of files fails a write halfway, as a full disk does."""
    forget(run, "package")
    cap = (resource.RLIMIT_FSIZE, (100_000, 100_000))
    with started("resume", run, preexec_fn=lambda: resource.setrlimit(*cap)) as process:
        message = process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert "File too large" in message
    assert "Traceback" not in message
    assert len(neint.resume(run, dry_run=True).steps) == len(list(run.glob("models/*")))


def test_a_full_disk_under_the_output_is_a_message(finished_run, cli):
    model = finished_run.folder / "models/baseline"
    assert (
        "No space left" in cli("translate", model, "-o", "/dev/full", input="你好", status=1).stderr
    )


def test_a_gpu_out_of_memory_says_what_to_lower(tmp_path, monkeypatch):
    """The GPU is pretended: a training on the CPU raises the error that one would."""

    def exhaust(*_, **__):
        raise torch.OutOfMemoryError

    monkeypatch.setattr("neint.engines.torch.trainer.Trainer", exhaust)
    engine = Setup(engine="torch", recipe=recipe(), seed=0).start(Compute("cpu", 1))
    with pytest.raises(RunError, match="batch_tokens below 256"):
        engine.train(factor_task(), tmp_path)
