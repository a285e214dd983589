"""Runs steps as soon as their inputs are there and a worker is free."""

import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from rich.progress import TaskID

from neint.engines import Compute
from neint.experiment.graph import Step
from neint.experiment.worker import execute, read_progress
from neint.runtime.hardware import Device, count_cores
from neint.runtime.progress import Bars, clock, say

_SECONDS_BETWEEN_LOOKS = 0.25


class Workers(Protocol):
    def submit(self, step: Step) -> Future[None] | None:
        """Start a step, or give None if there is no room for it now."""

    def check(self) -> None:
        """Raise if waiting any longer is hopeless."""

    def collect(self, step: Step, future: Future[None]) -> None:
        """Free a step's place when its future is done, and raise its error if it failed."""


class Cluster(Protocol):
    device: Device
    """What its trainings can run on."""
    threads: int
    """The cores that a training gets, unless the config says otherwise."""

    def workers(self, accelerated: Compute) -> AbstractContextManager[Workers]: ...


class _Running(NamedTuple):
    step: Step
    bar: TaskID
    started: float


class Tally:
    """Says which of a run's steps has just finished."""

    def __init__(self, total: int) -> None:
        self._done, self._total = 0, total

    def add(self, step: Step, started: float) -> None:
        self._done += 1
        say(f"[{self._done}/{self._total}] {step} ({clock(time.monotonic() - started)})")


def run_here(steps: Sequence[Step], tally: Tally) -> None:
    """Run the steps one by one, in this process."""
    for step in steps:
        started = time.monotonic()
        execute(step, Compute("cpu", 1))
        tally.add(step, started)


def _run_with_bar(step: Step, bars: Bars, tally: Tally) -> None:
    bar, started = bars.add_task(str(step), total=None), time.monotonic()

    def show() -> None:
        if progress := read_progress(step.output):
            bars.show(bar, *progress)

    execute(step, Compute("cpu", count_cores()), show)
    bars.remove_task(bar)
    tally.add(step, started)


def run_steps(steps: Sequence[Step], workers: Workers, tally: Tally) -> None:
    """Run the steps, preferring those that come first."""
    waiting = list(steps)
    unfinished = {step.output for step in steps}
    running: dict[Future[None], _Running] = {}
    with Bars() as bars:
        while unfinished:
            ready = [step for step in waiting if unfinished.isdisjoint(step.needs)]
            for step in [step for step in ready if not step.in_caller]:
                if future := workers.submit(step):
                    waiting.remove(step)
                    bar = bars.add_task(str(step), total=None)
                    running[future] = _Running(step, bar, time.monotonic())
            if own := next((step for step in ready if step.in_caller), None):
                _run_with_bar(own, bars, tally)
                waiting.remove(own)
                unfinished.remove(own.output)
                continue
            workers.check()
            if not running:  # a cluster whose workers are yet to come
                time.sleep(_SECONDS_BETWEEN_LOOKS)
            for future in wait(running, _SECONDS_BETWEEN_LOOKS, return_when=FIRST_COMPLETED).done:
                step, bar, started = running.pop(future)
                workers.collect(step, future)
                unfinished.remove(step.output)
                bars.remove_task(bar)
                tally.add(step, started)
            for step, bar, _ in running.values():
                if progress := read_progress(step.output):
                    bars.show(bar, *progress)
