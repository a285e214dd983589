"""The character model: spells a name that no list has."""

from __future__ import annotations

import random
from collections.abc import Sequence
from pathlib import Path

from ne_translator.engine import Engine, Pairs, Progress, Sequences, Task, Validation, no_progress
from ne_translator.names import Name
from ne_translator.units import Units, Vocabulary, source_units, target_units

MAX_NAME = 100
"""Characters. Anything longer is no name to spell."""
MIN_NAMES = 20
"""The fewest sources to train on."""
BEAM = 5


def is_learnable(name: Name) -> bool:
    return max(len(name.source), len(name.target)) <= MAX_NAME


def hold_out(names: Sequence[Name]) -> tuple[list[Name], list[Name]]:
    """Split off a dev set of a twentieth of the sources, 1,000 at most, with all their variants."""
    sources = list(dict.fromkeys(name.source for name in names))
    held = set(random.Random(0).sample(sources, min(1000, max(1, len(sources) // 20))))
    return [n for n in names if n.source not in held], [n for n in names if n.source in held]


def train(
    names: Sequence[Name],
    dev: Sequence[Name],
    folder: Path,
    engine: Engine,
    *,
    units: Units = "char",
    progress: Progress = no_progress,
) -> list[Validation]:
    """Train a model into `folder`."""
    sources = [source_units(name.source) for name in (*names, *dev)]
    targets = target_units([*names, *dev], units)
    count = len(names)
    vocabulary = Vocabulary(sorted(set().union(*sources[:count], *targets[:count])))

    def pairs(part: slice) -> Pairs:
        return Pairs(
            *(Sequences.of(map(vocabulary.encode, side[part])) for side in (sources, targets))
        )

    task = Task(pairs(slice(count)), pairs(slice(count, None)), len(vocabulary))
    history = engine.train(task, folder / "engine", progress)
    vocabulary.save(folder)
    return history


class NameModel:
    def __init__(self, folder: Path, engine: Engine) -> None:
        self._vocabulary = Vocabulary.load(folder)
        self._decoder = engine.load(folder / "engine")

    def spell(self, names, *, nbest):
        distinct = [name for name, _ in names]
        sources = Sequences.of(self._vocabulary.encode(source_units(name)) for name in distinct)
        found = self._decoder.decode(sources, beam=max(BEAM, nbest))
        return [
            {self._vocabulary.decode(h.ids): h.score * (len(h.ids) + 1) for h in hs if h.ids}
            for hs in found
        ]

    def candidates(
        self, names: Sequence[str], *, nbest: int = 1, progress: Progress = no_progress
    ) -> list[list[str]]:
        """Up to `nbest` spellings of each name, best first. A blank or overlong one gets none."""
        distinct = [name for name in dict.fromkeys(names) if 0 < len(name.strip()) <= MAX_NAME]
        sources = Sequences.of(self._vocabulary.encode(source_units(name)) for name in distinct)
        found = self._decoder.decode(sources, beam=max(BEAM, nbest), progress=progress)
        spellings = {}
        for name, hypotheses in zip(distinct, found, strict=True):
            texts = (self._vocabulary.decode(hypothesis.ids) for hypothesis in hypotheses)
            spellings[name] = list(dict.fromkeys(filter(None, texts)))[:nbest]
        return [spellings.get(name, []) for name in names]
