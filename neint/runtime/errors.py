"""The two kinds of failure that reach a user as a message rather than a traceback."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any


class UserError(Exception):
    """A mistake in what the user gave. The message says how to mend it."""


class RunError(Exception):
    """Sound input that could not be processed: a diverged loss, a dead worker, no memory."""


class Unfinished(RunError):
    """A translator failed after some lines. `finished` has those that were not yet handed on."""

    def __init__(self, message: str, finished: Sequence[Any] = ()) -> None:
        super().__init__(message)
        self.finished = list(finished)


def unknown(kind: str, given: str, valid: Iterable[str]) -> UserError:
    """The error for a misspelt choice, naming the nearest valid one."""
    choices = list(valid)
    nearest = get_close_matches(given, choices, n=1)
    hint = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(choices)}."
    return UserError(f"Unknown {kind} '{given}'. {hint}")
