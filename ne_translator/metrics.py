"""The NEWS shared task's measures: case is ignored, and any of a source's variants is right."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import TypedDict

from rapidfuzz.distance import LCSseq

from ne_translator.names import Name, lookup_key

TYPES = ("PER", "LOC", "ORG")


class Scores(TypedDict):
    """Percentages. A type with no names has an accuracy of None."""

    accuracy: dict[str, float | None]
    mean_f: float
    mrr: float


def score(gold: Sequence[Name], candidates: Mapping[str, Sequence[str]]) -> Scores:
    """Score the candidates of each source in `gold`. A source counts under each of its types."""
    variants: dict[str, list[str]] = {}
    for name in gold:
        variants.setdefault(name.source, []).append(_folded(name.target))
    ranks, f_scores = {}, []
    for source, right in variants.items():
        texts = [_folded(text) for text in candidates[source]] or [""]
        ranks[source] = next((1 / rank for rank, t in enumerate(texts, 1) if t in right), 0.0)
        f_scores.append(_f_score(texts[0], right))

    groups = {"all": set(variants)} | {t: {n.source for n in gold if n.type == t} for t in TYPES}
    accuracy = {
        group: 100 * fmean(ranks[source] == 1 for source in sources) if sources else None
        for group, sources in groups.items()
    }
    return Scores(accuracy=accuracy, mean_f=100 * fmean(f_scores), mrr=100 * fmean(ranks.values()))


def _folded(name: str) -> str:
    return lookup_key(name).casefold()


def _f_score(candidate: str, variants: Sequence[str]) -> float:
    """Against the variant that the fewest insertions and deletions reach."""
    measured = [(len(candidate) + len(v), LCSseq.similarity(candidate, v)) for v in variants]
    total, common = min(measured, key=lambda sizes: sizes[0] - 2 * sizes[1])
    return 2 * common / total
