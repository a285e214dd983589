"""The character model: a Transformer that spells a name.

A plain model reads characters and writes the spelling, as Yan et al.'s does. The full one is also
told the name's type and its pinyin, and writes in both directions. It prefers a spelling that both
directions find likely, and one that it has seen for another name.
"""

from __future__ import annotations

import json
import math
import random
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import chain
from pathlib import Path

from ne_translator.engine import Engine, Pairs, Progress, Sequences, Task, Validation, no_progress
from ne_translator.names import Asked, Name, lookup_key
from ne_translator.spelling import MAX_NAME, NameModel, Spelling
from ne_translator.units import Units, Vocabulary, target_units, with_readings

BEAM = 5
_SHARE_TYPED = 0.8
"""The other examples hide their type, since a user may give none."""
_WORTH_OF_SEEN = 3.0
"""In log probability, summed over both directions."""
_SEEN = "spellings.json"
_MISSING = -1.0
"""A spelling that a search did not find scores this much less than its worst."""

Scores = dict[str, float]


class Way(StrEnum):
    FORWARD = "<forward>"
    MIRRORED = "<mirrored>"
    """The spelling from its last letter to its first."""


def _source(text: str, type: str | None, way: Way | None) -> Sequence[str]:
    """A plain model has no way."""
    return [way, *([f"<{type}>"] if type else []), *with_readings(text)] if way else text


def train(
    names: Sequence[Name],
    dev: Sequence[Name],
    folder: Path,
    engine: Engine,
    *,
    units: Units = "char",
    plain: bool = False,
    progress: Progress = no_progress,
) -> list[Validation]:
    """Train a model into `folder`."""
    spellings, draw = target_units([*names, *dev], units), random.Random(0)

    def examples(
        names: Sequence[Name], spellings: Sequence[Sequence[str]], ways: Sequence[Way]
    ) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
        for (source, _, type), spelling in zip(names, spellings, strict=True):
            source, type = lookup_key(source), type if draw.random() < _SHARE_TYPED else None
            for way in (None,) if plain else ways:
                yield _source(source, type, way), spelling[:: -1 if way is Way.MIRRORED else 1]

    learned = list(examples(names, spellings[: len(names)], list(Way)))
    held_out = examples(dev, spellings[len(names) :], [Way.FORWARD])
    vocabulary = Vocabulary(sorted(set(chain.from_iterable(chain.from_iterable(learned)))))
    encoded = (
        Pairs.of(
            ([vocabulary.encode(source)], vocabulary.encode(target)) for source, target in part
        )
        for part in (learned, held_out)
    )
    task = Task(next(encoded), next(encoded), len(vocabulary))
    history = engine.train(task, folder / "engine", progress)
    vocabulary.save(folder)
    if not plain:
        (folder / _SEEN).write_text(
            json.dumps(
                sorted({text for name in names for text in (name.target, *name.target.split())})
            )
        )
    return history


class CharacterModel(NameModel):
    def __init__(self, folder: Path, engine: Engine) -> None:
        self._vocabulary = Vocabulary.load(folder)
        self._decoder = engine.load(folder / "engine")
        self._is_plain = Way.FORWARD not in self._vocabulary
        self._seen = set() if self._is_plain else set(json.loads((folder / _SEEN).read_bytes()))

    def spellings(
        self, names: Sequence[Asked], *, nbest: int = 1, progress: Progress = no_progress
    ) -> list[list[Spelling]]:
        keys = [
            (lookup_key(name), type if f"<{type}>" in self._vocabulary else None)
            for name, type in names
        ]
        distinct = [key for key in dict.fromkeys(keys) if 0 < len(key[0]) <= MAX_NAME]
        beam = max(BEAM, nbest)
        if self._is_plain:
            found = self._search(distinct, None, beam, progress)
        else:
            found = self._both_ways(distinct, beam, progress)
        ways = 1 if self._is_plain else len(Way)
        ranked = {key: _ranked(one, ways)[:nbest] for key, one in zip(distinct, found, strict=True)}
        return [ranked.get(key, []) for key in keys]

    def _both_ways(self, names: list[Asked], beam: int, progress: Progress) -> list[Scores]:
        def search(done: int, way: Way) -> list[Scores]:
            return self._search(names, way, beam, lambda n, of: progress(done * of + n, 2 * of))

        return [
            {
                text: _score(text, one)
                + _score(text, other)
                + _WORTH_OF_SEEN * (text in self._seen)
                for text in one | other
            }
            for one, other in zip(search(0, Way.FORWARD), search(1, Way.MIRRORED), strict=True)
        ]

    def _search(
        self, names: list[Asked], way: Way | None, beam: int, progress: Progress
    ) -> list[Scores]:
        """Each output's log probability. An engine that gives no scores gives their order."""
        sources = Sequences.of(self._vocabulary.encode(_source(*name, way)) for name in names)
        found: list[Scores] = []
        for hypotheses in self._decoder.decode(sources, beam=beam, progress=progress):
            found.append({})
            for rank, (ids, score) in enumerate(hypotheses):
                if text := self._vocabulary.decode(ids[:: -1 if way is Way.MIRRORED else 1]):
                    found[-1].setdefault(text, -rank if score is None else score * (len(ids) + 1))
        return found


def _score(text: str, scores: Scores) -> float:
    return scores.get(text, min(scores.values(), default=0) + _MISSING)


def _ranked(scores: Scores, ways: int) -> list[Spelling]:
    """Each with its share among those that the search found."""
    best = max(scores.values(), default=0)
    odds = {text: math.exp((score - best) / ways) for text, score in scores.items()}
    texts = sorted(scores, key=scores.__getitem__, reverse=True)
    return [Spelling(text, odds[text] / sum(odds.values())) for text in texts]
