"""Scores outputs against one test set, each with its significance against the first."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics.base import Metric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from neint.evaluation.entities import Strictly, TypedName, anywhere, count_hits, names_of
from neint.evaluation.results import ByType, SystemScores, TestSet
from neint.evaluation.significance import RESAMPLES, Bootstrap, Counts, Estimate, Floats
from neint.text.sentence import ENTITY_TYPES, Sentence

_BLEU_TOKENISERS = {"zh": "zh", "ja": "char", "ko": "char", "th": "char"}
"""sacreBLEU's own choice for Japanese and Korean needs MeCab, which is no dependency."""


class Scorer:
    def __init__(
        self,
        test: str,
        reference: Sequence[Sentence],
        language: str,
        oracle: Sequence[Sequence[TypedName]] | None = None,
    ) -> None:
        self._test, self._oracle = test, oracle
        self._texts = [sentence.text for sentence in reference]
        self._names = [names_of(sentence) for sentence in reference]
        self._strictly = Strictly(language)
        tokeniser = _BLEU_TOKENISERS.get(language, "13a")
        self._bleu = BLEU(tokenize=tokeniser, references=[self._texts], force=True)
        self._chrf = CHRF(references=[self._texts])
        self._bootstrap = Bootstrap(len(reference))
        self._baseline: dict[str, Estimate] = {}

    def signatures(self, tagger: str) -> dict[str, str]:
        return {
            "bleu": str(self._bleu.get_signature()),
            "chrf": str(self._chrf.get_signature()),
            "ne_match": f"tagger:{tagger}|types:{','.join(ENTITY_TYPES)}|case:mixed|norm:nfc",
            "p": f"paired-bootstrap|resamples:{RESAMPLES}|two-sided",
        }

    def describe(self) -> TestSet:
        counts = Counter(type for names in self._names for _, type in names)
        entities: dict[str, int] = {type: counts[type] for type in ENTITY_TYPES}
        return TestSet(name=self._test, lines=len(self._texts), entities=entities)

    def score(self, name: str, output: Sequence[Sentence]) -> SystemScores:
        """Score a tagged output. The first one scored is the baseline of all later ones."""
        texts = [sentence.text for sentence in output]
        hits = {
            "ne_match": count_hits(self._names, texts, anywhere),
            "ne_strict": count_hits(self._names, texts, self._strictly),
            "ne_precision": count_hits(list(map(names_of, output)), self._texts, self._strictly),
        }
        counts = {
            "bleu": _sacrebleu_counts(self._bleu, texts),
            "chrf": _sacrebleu_counts(self._chrf, texts),
            **{metric: Counts(found.sum(axis=1), _rate) for metric, found in hits.items()},
        }
        estimates = {metric: self._bootstrap.estimate(rows) for metric, rows in counts.items()}
        self._baseline = self._baseline or estimates
        length, reference_length = counts["bleu"].rows[:, :2].sum(axis=0)
        return SystemScores(
            name=name,
            test=self._test,
            bleu=estimates["bleu"].value,
            chrf=estimates["chrf"].value,
            length_ratio=length / max(reference_length, 1),
            ne_match=_by_type(hits["ne_match"]),
            ne_strict=_by_type(hits["ne_strict"]),
            ne_precision=_by_type(hits["ne_precision"]),
            p={metric: one.p_value(self._baseline[metric]) for metric, one in estimates.items()},
            intervals={metric: one.interval() for metric, one in estimates.items()},
            oracle_match=_by_type(count_hits(self._oracle, texts, anywhere))
            if self._oracle
            else None,
        )


def _sacrebleu_counts(metric: Metric, texts: Sequence[str]) -> Counts:
    # These are the two methods that sacreBLEU's own significance tests are built on.
    rows = np.array(metric._extract_corpus_statistics(texts, None), np.float64)
    return Counts(rows, lambda total: metric._compute_score_from_stats(total.tolist()).score)


def _rate(total: Floats) -> float:
    hits, names = total
    return 100 * hits / names if names else math.nan


def _by_type(hits: Floats) -> ByType:
    by_type = hits.sum(axis=0)
    totals = {"all": by_type.sum(axis=0), **dict(zip(ENTITY_TYPES, by_type, strict=True))}
    return {group: _rate(total) if total[1] else None for group, total in totals.items()}
