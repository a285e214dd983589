import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import neint
from neint.errors import UserError

CLI = Path(__file__).parents[1] / "cli.py"


@pytest.fixture
def training(run):
    """A process that is training the run's baseline again, and the workers that it started."""
    for step in run.glob("steps/*/*/step.json"):
        if step.parent.parent.name == "report" or "baseline" in step.read_text():
            step.parent.rename(step.parent.with_suffix(".gone"))
    process = subprocess.Popen(
        [sys.executable, CLI, "resume", run], stderr=subprocess.PIPE, text=True
    )
    deadline = time.monotonic() + 120
    while not list(run.glob("steps/train/*.partial/progress")):
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.02)
    yield process, psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.communicate()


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
    assert len(weights[0]) == 4
    assert weights[0] == weights[1]


def test_ctrl_c_leaves_no_process_behind(training):
    process, workers = training
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=10)[1]
    assert_all_end(workers)


def test_a_dead_worker_is_a_message_and_no_finished_step(training, run):
    process, workers = training
    for worker in workers:
        if "popen_loky" in " ".join(worker.cmdline()):
            worker.kill()
    assert "A worker died during" in process.communicate(timeout=30)[1]
    assert process.returncode == 1
    assert "train baseline" in neint.resume(run, dry_run=True).steps
