"""Runs one step, in whatever process an executor gives it."""

import json
import os
import signal
import sys
import threading
import time
from pathlib import Path

from filelock import FileLock

from neint.engines import Compute
from neint.experiment.graph import Output, Step, Work

_SECONDS_BETWEEN_REPORTS = 0.25


def execute(step: Step, compute: Compute) -> None:
    """Work in `<key>.partial/`, and rename that when done."""
    output = step.output
    output.path.parent.mkdir(parents=True, exist_ok=True)
    # A worker that was given up for dead may still be at it.
    with FileLock(output.path.with_name(f".{output.path.name}.lock")):
        if output.finished:
            return
        output.partial.mkdir(exist_ok=True)
        if "torch" in sys.modules:  # from an earlier step, which may have had more threads
            sys.modules["torch"].set_num_threads(compute.threads)
        started = time.monotonic()
        step.function(Work(output.partial, compute, _Reporter(output)), **step.arguments)
        record = {"step": str(step), "seconds": round(time.monotonic() - started, 2)}
        (output.partial / "step.json").write_text(json.dumps(record))
        _progress_file(output).unlink(missing_ok=True)
        output.partial.rename(output.path)


def _progress_file(output: Output) -> Path:
    return output.partial / "progress"


class _Reporter:
    """Leaves a step's progress in its folder, where any machine that shares it can look."""

    def __init__(self, output: Output) -> None:
        self._file = _progress_file(output)
        self._last = 0.0

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() - self._last > _SECONDS_BETWEEN_REPORTS:
            self._last = time.monotonic()
            self._file.write_text(f"{done} {total}\n")


def read_progress(output: Output) -> tuple[int, int] | None:
    try:
        done, total = _progress_file(output).read_text().split()
    except (FileNotFoundError, ValueError):  # not written yet, or being written
        return None
    return int(done), int(total)


def serve(parent: int) -> None:
    """Make this process a worker: Ctrl-C is its parent's to handle, and it dies with its parent."""
    from loky import process_executor

    # Loaded taggers and torch's caches look like a leak to loky, which would restart the worker.
    process_executor._USE_PSUTIL = False
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
