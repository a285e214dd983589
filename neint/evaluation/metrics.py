"""All of an output's metrics, each as counts per sentence."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from neint.evaluation.accuracy import Accuracy
from neint.evaluation.entities import anywhere
from neint.evaluation.judge import Judge, Verdict, Verdicts, count_hits
from neint.evaluation.overlap import Bleu, Chrf, Overlap
from neint.evaluation.results import ByType, Scores
from neint.evaluation.significance import Counts, Floats
from neint.evaluation.subsets import FREQUENCY_BANDS, frequency_band, non_ne, random300
from neint.evaluation.testset import Output, TestData
from neint.text.sentence import ENTITY_TYPES

NAME_METRICS = ("ne_accuracy", "m_eta", "ne_match", "dictionary_compliance")
"""The first of these that a test set allows is the one that ranks systems."""


class Measured(NamedTuple):
    scores: Scores
    counts: dict[str, Counts]
    """For the metrics that get intervals and significance."""
    verdicts: dict[str, Verdicts]


class Metrics:
    def __init__(self, data: TestData) -> None:
        self._data, self.judge = data, Judge(data)
        has_both = data.tagger and data.source
        self.accuracy = Accuracy(data, self.judge.listed_variant) if has_both else None
        self.overlap: dict[str, Overlap] = {}
        if any(data.references):
            texts = [[one.text for one in line] or [""] for line in data.references]
            self.overlap = {
                "bleu": Bleu(texts, data.pair.target.bleu_tokeniser),
                "chrf": Chrf(texts),
            }
        source = data.source if data.source and data.source_is_tagged else []
        self.non_ne, self.random300 = non_ne(source), random300(source)

    def measure(self, output: Output, *, explains: bool) -> Measured:
        """`explains` is for an output whose misses are shown."""
        data, texts = self._data, [sentence.text for sentence in output.sentences]
        verdicts = self._verdicts(output, explains)
        counts = {name: metric.counts(texts) for name, metric in self.overlap.items()}
        counts |= {name: _hit_counts(found) for name, found in verdicts.items()}
        values: dict[str, object] = {name: _value(rows) for name, rows in counts.items()}
        values |= {
            name: by_type(found) for name, found in verdicts.items() if name.startswith("ne_")
        }
        if bleu := counts.get("bleu"):
            length, reference_length = bleu.rows[:, :2].sum(axis=0)
            values["length_ratio"] = length / max(reference_length, 1)
            if self.non_ne:
                values["non_ne_bleu"] = _value(bleu._replace(rows=bleu.rows[self.non_ne]))
        if (matched := verdicts.get("ne_match")) and self.random300:
            values["random300"] = by_type([matched[line] for line in self.random300])
        if matched and data.frequencies is not None:
            values["by_frequency"] = _rates(matched, FREQUENCY_BANDS, lambda v: self.band(v.name))
        if data.second_opinion:
            values["second_opinion"] = by_type(
                self.judge.recall(data.second_opinion, output, anywhere)
            )
        if data.oracle:
            values["oracle_match"] = by_type(self.judge.oracle(output))
        return Measured(Scores.model_validate(values), counts, verdicts)

    def band(self, name: str) -> str:
        return frequency_band((self._data.frequencies or {}).get(name, 0))

    def _verdicts(self, output: Output, explains: bool) -> dict[str, Verdicts]:
        data, judge, found = self._data, self.judge, {}
        if self.accuracy:
            found["ne_accuracy"] = self.accuracy.judge(output, explains=explains)
        if data.tagger:
            found["ne_match"] = judge.recall(data.references, output, anywhere)
            found["ne_strict"] = judge.recall(data.references, output, judge.strictly)
        if output.is_tagged and self.overlap:
            found["ne_precision"] = judge.precision(output)
        if data.mentions:
            found["m_eta"] = judge.mentions(output)
        if data.dictionary:
            found["dictionary_compliance"] = judge.compliance(output)
        return found


def _hit_counts(verdicts: Verdicts) -> Counts:
    def rate(total: Floats) -> float:
        return 100 * total[0] / total[1] if total[1] else math.nan

    return Counts(np.array([(count_hits(line), len(line)) for line in verdicts], np.float64), rate)


def _value(counts: Counts) -> float | None:
    return None if math.isnan(value := counts.score(counts.rows.sum(axis=0))) else value


def by_type(verdicts: Verdicts) -> ByType:
    return _rates(verdicts, ["all"], lambda _: "all") | _rates(
        verdicts, ENTITY_TYPES, lambda v: v.type
    )


def _rates(
    verdicts: Verdicts, groups: Iterable[str], group_of: Callable[[Verdict], str]
) -> dict[str, float | None]:
    grouped: dict[str, list[Verdict]] = {group: [] for group in groups}
    for line in verdicts:
        for verdict in line:
            grouped[group_of(verdict)].append(verdict)
    return {
        g: 100 * count_hits(found) / len(found) if found else None for g, found in grouped.items()
    }
