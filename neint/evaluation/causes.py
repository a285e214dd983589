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
_ADVICE = {
    NOT_TAGGED: "The tagger missed it. Put it in the dictionary, or try another --ner.",
    NOT_MASKED: "It was left to the translator, which got it wrong. Put it in the dictionary.",
    DROPPED: "The translator lost its placeholder. A dictionary's name is never lost.",
    "wrong filling from the dictionary": "The dictionary and the reference differ. Mend either.",
    "wrong filling from the name list": "Correct the list, or overrule it in the dictionary.",
    "wrong filling from an earlier line": "Put the name's full form in the dictionary.",
}


def advice(cause: str) -> str:
    """What to do about it."""
    return _ADVICE.get(cause, "No list has this name. Add it to --names or to the dictionary.")


class Miss(NamedTuple):
    name: str
    type: str
    cause: str
    source: str
    """Blank unless it is sure which name of the source this is."""
    filling: str


def explain_misses(
    verdicts: Sequence[Verdict], tags: Sequence[NameTrace], counterparts: Mapping[str, Counterpart]
) -> list[Miss]:
    """One line's misses, each traced to the tag that should have carried it."""
    by_source = {lookup_key(tag.name): tag for tag in reversed(tags)}
    misses = []
    for verdict in (one for one in verdicts if one.place is None):
        name, type = verdict.name, verdict.type
        linked = counterparts.get(name, Counterpart("", is_entity=False))
        tag = next((one for one in tags if name in one.filling), None)
        source = tag.name if tag else _sure_source(verdict, linked)
        if tag := tag or by_source.get(lookup_key(source)):
            wrong = f"wrong filling {_FILLED_FROM.get(tag.origin, f'from {tag.origin}')}"
            misses.append(Miss(name, type, wrong if tag.written else DROPPED, source, tag.filling))
        else:
            is_tagged = linked.is_entity and linked.source == source
            misses.append(Miss(name, type, NOT_MASKED if is_tagged else NOT_TAGGED, source, ""))
    return misses


def _sure_source(verdict: Verdict, linked: Counterpart) -> str:
    """A rare name's word links are often wrong. They count where its place in the line agrees."""
    source = verdict.source.text if verdict.source else ""
    if source and source in linked.source and linked.is_entity:
        return linked.source
    # A lone character would match all over as a dictionary's entry.
    return source if verdict.is_sure and len(source) > 1 else ""


def most_missed(misses: Iterable[Miss]) -> list[tuple[Miss, int]]:
    """Each source name and its right translation once, with its count, the most missed first."""
    known = list(misses)
    first = {(miss.source, miss.name): miss for miss in reversed(known)}
    counts = Counter((miss.source, miss.name) for miss in known)
    return [(first[pair], count) for pair, count in counts.most_common()]
