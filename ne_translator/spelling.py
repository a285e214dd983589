"""What a name model is, and the names that one can learn from."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from ne_translator.engine import Progress, no_progress
from ne_translator.names import Asked, Name

MAX_NAME = 100
"""Characters. Anything longer is no name to spell."""
MIN_NAMES = 20
"""The fewest sources to train on."""
_SOURCES_FOR_ONE_HELD_OUT, _MOST_HELD_OUT = 20, 1000


class Spelling(NamedTuple):
    text: str
    probability: float


class NameModel(ABC):
    """Spells a name that no list has."""

    @abstractmethod
    def spellings(
        self, names: Sequence[Asked], *, nbest: int = 1, progress: Progress = no_progress
    ) -> list[list[Spelling]]:
        """Up to `nbest` for each name, best first. A blank or overlong one gets none."""

    def candidates(
        self, names: Sequence[Asked], *, nbest: int = 1, progress: Progress = no_progress
    ) -> list[list[str]]:
        found = self.spellings(names, nbest=nbest, progress=progress)
        return [[one.text for one in spellings] for spellings in found]


def is_learnable(name: Name) -> bool:
    return max(len(name.source), len(name.target)) <= MAX_NAME


def hold_out(names: Sequence[Name]) -> tuple[list[Name], list[Name]]:
    """Split off a dev set of a twentieth of the sources, 1,000 at most, with all their variants."""
    sources = list(dict.fromkeys(name.source for name in names))
    size = min(_MOST_HELD_OUT, max(1, len(sources) // _SOURCES_FOR_ONE_HELD_OUT))
    held = set(random.Random(0).sample(sources, size))
    return [n for n in names if n.source not in held], [n for n in names if n.source in held]
