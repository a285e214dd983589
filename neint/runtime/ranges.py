"""The largest numbers that users may give. Each is far above any of use."""

from neint.runtime.errors import UserError

MAX_BEAM = 200
"""Also of an n-best list. Memory grows with it, and a dropped name is tried at four times this."""
MAX_SEED = 2**32 - 1
"""The outside engines hold a seed in 32 bits."""
MAX_UPDATES = 10**8
MAX_THREADS = 1024
"""Also of a cluster's jobs."""
MAX_SUBWORDS = 10**6
MAX_LAYERS = 200
MAX_WIDTH = 2**16
MAX_COUNT = 10**9
"""Of lines or tokens."""


def check_range(name: str, value: int, most: int, *, least: int = 1) -> None:
    if not least <= value <= most:
        raise UserError(f"{name} must be from {least} to {most:,}, and is {value}.")
