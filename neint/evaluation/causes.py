"""Why a method that masks names missed each name that it missed."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ne_translator.names import lookup_key
from neint.evaluation.judge import Verdict
from neint.methods.base import NameTrace
from neint.names.pairing import Counterpart

NOT_TAGGED = "not tagged in the source"
NOT_MASKED = "tagged, but left as text"
DROPPED = "tag dropped"
_FILLED_FROM = {
    "dictionary": "from the dictionary",
    "lexicon": "from the lexicon",
    "names": "from the name list",
    "pinyin": "by romanising",
    "guesses": "from the lexicon's guesses",
    "model": "from the model",
    "copy": "by a copy",
    "document": "from an earlier line",
}


class Miss(NamedTuple):
    name: str
    type: str
    cause: str
    source: str
    """Blank if no source word is linked to the name."""
    filling: str


def explain_misses(
    verdicts: Sequence[Verdict], tags: Sequence[NameTrace], counterparts: Mapping[str, Counterpart]
) -> list[Miss]:
    """One line's misses, each traced to the tag that should have carried it."""
    by_source = {lookup_key(tag.name): tag for tag in reversed(tags)}
    linked = {lookup_key(counterpart.source) for counterpart in counterparts.values()}
    names = {verdict.name for verdict in verdicts}
    spare = [t for t in tags if lookup_key(t.name) not in linked and t.filling not in names]
    misses = []
    for name, type, place in verdicts:
        if place is not None:
            continue
        counterpart = counterparts.get(name, Counterpart("", is_entity=False))
        tag = next(
            (t for t in tags if name in t.filling), by_source.get(lookup_key(counterpart.source))
        )
        # A rare name's links are often wrong, but a single spare tag of its type must be its own.
        of_its_type = [t for t in spare if t.type == type]
        if tag is None and not counterpart.is_entity and len(of_its_type) == 1:
            spare.remove(tag := of_its_type[0])
        if tag is None:
            cause = NOT_MASKED if counterpart.is_entity else NOT_TAGGED
            misses.append(Miss(name, type, cause, counterpart.source, ""))
        else:
            wrong = f"wrong filling {_FILLED_FROM.get(tag.origin, f'from {tag.origin}')}"
            misses.append(
                Miss(name, type, wrong if tag.written else DROPPED, tag.name, tag.filling)
            )
    return misses


def most_missed(misses: Iterable[Miss]) -> list[tuple[Miss, int]]:
    """Each source name and its right translation once, with its count, the most missed first."""
    # A lone character that only a word link points to would match all over as a dictionary entry.
    known = [miss for miss in misses if miss.filling or len(miss.source) > 1]
    first = {(miss.source, miss.name): miss for miss in reversed(known)}
    counts = Counter((miss.source, miss.name) for miss in known)
    return [(first[pair], count) for pair, count in counts.most_common()]
