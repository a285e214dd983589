"""From word links to pairs of entities."""

from collections.abc import Sequence
from typing import NamedTuple

_LEAST_SHARE_JOINING = 0.5


class WordSpan(NamedTuple):
    """An entity, as the positions of its words."""

    words: range
    type: str


class EntityPair(NamedTuple):
    """The places of two entities that translate each other, each in its sentence's list."""

    source: int
    target: int
    strength: float = 1.0
    """1 if every word of each is linked into the other, and none to anything else."""


def pair_entities(
    sources: Sequence[WordSpan],
    targets: Sequence[WordSpan],
    links: Sequence[Sequence[int]],
    *,
    same_type: bool = True,
) -> list[EntityPair]:
    """Pair the entities of one sentence pair, each at most once, the best linked first.

    Two entities pair when at least half of all the links that touch either of them join the two.
    """
    candidates = []
    for s, source in enumerate(sources):
        leaving = [(i, j) for i, j in links if i in source.words]
        for t, target in enumerate(targets):
            if same_type and source.type != target.type:
                continue
            joining = [(i, j) for i, j in leaving if j in target.words]
            if not joining:
                continue
            arriving = sum(j in target.words for _, j in links)
            share = len(joining) / (len(leaving) + arriving - len(joining))
            if share >= _LEAST_SHARE_JOINING:
                ours, theirs = map(set, zip(*joining, strict=True))
                covered = min(len(ours) / len(source.words), len(theirs) / len(target.words))
                candidates.append((-share, EntityPair(s, t, round(min(share, covered), 2))))
    pairs: list[EntityPair] = []
    for _, pair in sorted(candidates):
        if all(pair.source != taken.source and pair.target != taken.target for taken in pairs):
            pairs.append(pair)
    return sorted(pairs)
