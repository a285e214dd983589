"""From word links to pairs of entities, and from those to a lexicon."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

LEXICON_THRESHOLD = 0.3
"""Yan et al.'s floor on a name pair's translation probability, in both directions."""


class WordSpan(NamedTuple):
    """An entity, as the positions of its words."""

    words: range
    type: str


class EntityPair(NamedTuple):
    """The places of two entities that translate each other, each in its sentence's list."""

    source: int
    target: int


class LexiconEntry(NamedTuple):
    source: str
    target: str
    type: str
    occurrences: int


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
        leaving = [j for i, j in links if i in source.words]
        for t, target in enumerate(targets):
            if same_type and source.type != target.type:
                continue
            if joining := sum(j in target.words for j in leaving):
                touching = len(leaving) + sum(j in target.words for _, j in links) - joining
                if 2 * joining >= touching:
                    candidates.append((-joining / touching, EntityPair(s, t)))
    pairs: list[EntityPair] = []
    for _, pair in sorted(candidates):
        if all(pair.source != taken.source and pair.target != taken.target for taken in pairs):
            pairs.append(pair)
    return sorted(pairs)


def build_lexicon(pairs: Iterable[tuple[str, str, str]]) -> list[LexiconEntry]:
    """Keep the (source, target, type) pairs that are likely both ways, the most frequent first."""
    counts = Counter(pairs)
    sources: Counter[tuple[str, str]] = Counter()
    targets: Counter[tuple[str, str]] = Counter()
    for (source, target, type), count in counts.items():
        sources[source, type] += count
        targets[target, type] += count
    return [
        LexiconEntry(source, target, type, count)
        for (source, target, type), count in counts.most_common()
        if count > LEXICON_THRESHOLD * max(sources[source, type], targets[target, type])
    ]
