"""Two taggers as one (Modrzejewski 2020, 7.2)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import tee

from neint.ner import Tagger
from neint.text.sentence import Sentence


@dataclass(frozen=True)
class Combination:
    """The union has what either finds, and the first's where they overlap.

    The intersection has what both find, with the same edges and type.
    """

    first: Tagger
    second: Tagger
    union: bool

    def tag(self, lines: Iterable[str]) -> Iterator[Sentence]:
        ours, theirs = tee(lines)
        for one, other in zip(self.first.tag(ours), self.second.tag(theirs), strict=True):
            if self.union:
                added = [e for e in other.entities if not any(map(e.overlaps, one.entities))]
                entities = sorted([*one.entities, *added])
            else:
                entities = [entity for entity in one.entities if entity in other.entities]
            yield Sentence(one.text, tuple(entities), one.others)
