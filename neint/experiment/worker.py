"""Runs one step, in whatever process an executor gives it."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from neint.engines import Compute
from neint.experiment.graph import RECORD, Output, Record, Step, Work
from neint.runtime.parts import list_parts

_SECONDS_BETWEEN_REPORTS = 0.25


def execute(step: Step, compute: Compute, check: Callable[[], None] = lambda: None) -> None:
    """Work in `<key>.partial/`, and rename that when done. `check` may raise, to stop the work."""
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
        step.function(Work(output.partial, compute, _Reporter(output, check)), **step.arguments)
        seconds = round(time.monotonic() - started, 2)
        _progress_file(output).unlink(missing_ok=True)
        parts = list_parts(output.partial, without=RECORD)
        record = Record(step=str(step), seconds=seconds, parts=parts)
        (output.partial / RECORD).write_text(record.model_dump_json(), encoding="utf-8")
        flush_to_disk(output.partial)
        output.partial.rename(output.path)


def flush_to_disk(folder: Path) -> None:
    """Without this, a power cut can keep a folder's new name and lose its files' content."""
    if os.name == "posix":
        for path in filter(Path.is_file, folder.rglob("*")):
            with path.open("rb") as file:
                os.fsync(file.fileno())


def _progress_file(output: Output) -> Path:
    return output.partial / "progress"


class _Reporter:
    """Leaves a step's progress in its folder, where any machine that shares it can look."""

    def __init__(self, output: Output, check: Callable[[], None]) -> None:
        self._file, self._check = _progress_file(output), check
        self._last = 0.0

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() - self._last > _SECONDS_BETWEEN_REPORTS:
            self._last = time.monotonic()
            self._check()
            self._file.write_text(f"{done} {total}\n")


def read_progress(output: Output) -> tuple[int, int] | None:
    try:
        done, total = _progress_file(output).read_text().split()
    except (FileNotFoundError, ValueError):  # not written yet, or being written
        return None
    return int(done), int(total)
