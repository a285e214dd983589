"""Messages and progress bars on standard error. In a log file, a bar is a line now and then."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from rich import progress as bars
from rich.console import Console

from ne_translator.engine import Progress

_console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
_SECONDS_BETWEEN_LINES = 30


def say(message: str) -> None:
    _console.print(message)


def warn(message: str) -> None:
    """For input that is used as it is, but may not be what the user meant."""
    say(f"Warning: {message}")


def clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))


def roughly(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:.0f} {unit}"
    return "a minute"


class Bars(bars.Progress):
    """A bar with the time left for each task under way."""

    def __init__(self) -> None:
        super().__init__(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TimeElapsedColumn(),
            bars.TimeRemainingColumn(),
            console=_console,
            transient=True,
            redirect_stdout=False,
            disable=not _console.is_terminal,
        )
        self._last_line = time.monotonic()

    def stop(self) -> None:
        if not self.disable:  # rich would print an empty line
            super().stop()

    def show(self, task: bars.TaskID, done: int, total: int) -> None:
        self.update(task, completed=done, total=total)
        if self.disable and time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            for each in self.tasks:
                if each.time_remaining:
                    left = clock(each.time_remaining)
                    say(f"  {each.description}: {each.percentage:.0f}%, {left} left")


@contextmanager
def bar(description: str) -> Iterator[Progress]:
    """Show one bar, moved by the function that this gives."""
    with Bars() as shown:
        yield partial(shown.show, shown.add_task(description, total=None))
