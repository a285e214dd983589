"""The two kinds of failure that reach a user as a message rather than a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """A mistake in what the user gave. The message says how to mend it."""


class RunError(Exception):
    """Sound input that could not be processed: a diverged loss, a dead worker, no memory."""


def unknown(kind: str, given: str, valid: Iterable[str]) -> UserError:
    """The error for a misspelt choice, naming the nearest valid one."""
    choices = list(valid)
    nearest = get_close_matches(given, choices, n=1)
    hint = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(choices)}."
    return UserError(f"Unknown {kind} '{given}'. {hint}")
