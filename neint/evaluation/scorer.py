"""Scores systems on one test set, each with its significance against the first."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from statistics import fmean, stdev
from typing import Any

from neint.evaluation.accuracy import RULES
from neint.evaluation.causes import Miss, explain_misses
from neint.evaluation.details import Details, DetailsBuilder
from neint.evaluation.entities import names_of
from neint.evaluation.judge import Verdicts
from neint.evaluation.metrics import NAME_METRICS, Measured, Metrics
from neint.evaluation.results import Ranking, Results, SystemScores, TestSet, Training
from neint.evaluation.significance import RESAMPLES, Bootstrap, Estimate
from neint.evaluation.subsets import FREQUENCY_BANDS
from neint.evaluation.testset import Output, TestData
from neint.methods.base import RESERVED_TAG, Translation
from neint.text.sentence import ENTITY_TYPES


class Scorer:
    def __init__(self, data: TestData) -> None:
        self._data, self._metrics = data, Metrics(data)
        self._bootstrap = Bootstrap(data.texts())
        self._details = DetailsBuilder(data)
        self._systems: list[SystemScores] = []
        self._estimates: dict[str, dict[str, Estimate]] = {}
        self._floor: SystemScores | None = None
        self.misses: dict[str, list[Miss]] = {}
        """For each system that masks names."""

    def add(
        self,
        name: str,
        outputs: Output | Mapping[str, Output],
        *,
        bound: bool = False,
        training: Training | None = None,
    ) -> SystemScores:
        """Score a system's output, or its outputs by seed. The first system is the baseline."""
        by_seed = {"": outputs} if isinstance(outputs, Output) else outputs
        scores, measured = self._score(name, by_seed, explains=not bound)
        scores.bound, scores.training = bound, training
        scores.empty_lines = max(map(self._count_empty, by_seed.values()))
        output = next(iter(by_seed.values()))
        misses = None if bound else self._explain(output, measured)
        if output.traces:
            scores.tags, scores.fillings = _count_tags(output.traces)
            scores.carriers = _count_carriers(output.traces)
        if misses:
            bare = self._data.pair.target.bare
            every = [miss for line in misses for miss in line]
            self.misses[name] = [
                miss if bare(miss.name) == miss.filling else miss._replace(name=bare(miss.name))
                for miss in every
                if miss.source
            ]
            causes = Counter(miss.cause for miss in self.misses[name])
            scores.miss_causes = dict(causes.most_common())
            scores.untraced_misses = len(every) - causes.total()
        if not bound:
            own = measured.verdicts.get("ne_precision")
            self._details.add(name, output, _to_show(measured), own, misses)
        self._systems.append(scores)
        return scores

    def add_floor(self, copied_source: Output) -> None:
        self._floor, _ = self._score("source copied", {"": copied_source}, explains=False)

    def _score(
        self, name: str, outputs: Mapping[str, Output], *, explains: bool
    ) -> tuple[SystemScores, Measured]:
        seeds = {
            seed: self._metrics.measure(output, explains=explains)
            for seed, output in outputs.items()
        }
        first = next(iter(seeds.values()))
        estimates = self._estimates[name] = {
            metric: self._bootstrap.estimate([one.counts[metric] for one in seeds.values()], name)
            for metric in first.counts
        }
        baseline = next(iter(self._estimates.values()))
        scores = SystemScores(
            **_mean([one.scores.model_dump() for one in seeds.values()]),
            name=name,
            test=self._data.name,
            p={metric: one.p_value(baseline[metric]) for metric, one in estimates.items()},
            intervals={metric: one.interval() for metric, one in estimates.items()},
        )
        if len(seeds) > 1:
            scores.seeds = {seed: one.scores for seed, one in seeds.items()}
            each = {m: [one.scores.overall(m) for one in seeds.values()] for m in estimates}
            scores.spread = {metric: _spread(values) for metric, values in each.items()}
        return scores, first

    def _count_empty(self, output: Output) -> int:
        lines = zip(output.sentences, self._data.texts(), strict=True)
        return sum(not one.text.strip() and any(map(str.strip, given)) for one, given in lines)

    def _explain(self, output: Output, measured: Measured) -> list[list[Miss]] | None:
        counterparts, verdicts = self._data.counterparts, measured.verdicts.get("ne_accuracy")
        if not (output.traces and counterparts and verdicts):
            return None
        return list(
            map(explain_misses, verdicts, (one.tags for one in output.traces), counterparts)
        )

    def details(self) -> Details:
        return self._details.build()

    def results(self) -> Results:
        data, metrics = self._data, self._metrics
        names = [name for line in data.references for one in line[:1] for name in names_of(one)]
        types, bands = Counter(t for _, t in names), Counter(metrics.band(n) for n, _ in names)
        subsets = {"nonNE": len(metrics.non_ne), "random300": len(metrics.random300)}
        if data.frequencies is not None:
            subsets |= {band: bands[band] for band in FREQUENCY_BANDS}
        shared = metrics.accuracy.types if metrics.accuracy else None
        test = TestSet(
            name=data.name,
            lines=len(data.references),
            entities={type: types[type] for type in ENTITY_TYPES},
            shared_entities=shared and {type: shared[type] for type in ENTITY_TYPES},
            subsets=subsets,
            ranking=self._ranking(),
            copy_source=self._floor,
        )
        signatures = {name: metric.signature for name, metric in metrics.overlap.items()}
        if data.tagger:
            signatures["ne_match"] = (
                f"tagger:{data.tagger}|nrefs:{max(map(len, data.references))}|"
                f"variants:{len(data.variants)}|types:{','.join(ENTITY_TYPES)}|case:mixed|norm:nfc"
            )
        if metrics.accuracy:
            signatures["ne_accuracy"] = (
                f"tagger:{data.tagger}|source-tagged:{'yes' if data.source_is_tagged else 'no'}|"
                f"variants:{len(data.variants)}|rules:{RULES}"
            )
        signatures["p"] = f"paired-bootstrap|resamples:{RESAMPLES}|two-sided"
        return Results(
            pair=str(data.pair), signatures=signatures, systems=self._systems, tests=[test]
        )

    def _ranking(self) -> Ranking | None:
        baseline = self._systems[0]
        metric = next((m for m in (*NAME_METRICS, "bleu") if baseline.overall(m) is not None), None)
        if metric is None:
            return None
        ranked = sorted(
            (s for s in self._systems if not s.bound), key=lambda s: -(s.overall(metric) or 0)
        )
        first, *others = (self._estimates[one.name][metric] for one in ranked)
        p = first.p_value(others[0]) if others else None
        return Ranking(metric=metric, order=[one.name for one in ranked], p_first_second=p)


def _to_show(measured: Measured) -> Verdicts | None:
    """Those of the leading metric. A hit of `ne_match` is shown where it stands on its own."""
    metric = next((one for one in NAME_METRICS if one in measured.verdicts), None)
    if metric != "ne_match":
        return measured.verdicts[metric] if metric else None
    lines = zip(measured.verdicts[metric], measured.verdicts["ne_strict"], strict=True)
    return [
        [
            strict if strict and strict.name == one.name and one.place and strict.place else one
            for one, strict in zip_longest(loose, stricts[: len(loose)])
        ]
        for loose, stricts in lines
    ]


def _mean(values: Sequence[Any]) -> Any:
    """Of numbers, or key by key of dictionaries of them. None is left out."""
    if not (present := [value for value in values if value is not None]):
        return None
    if isinstance(present[0], dict):
        return {key: _mean([value[key] for value in present]) for key in present[0]}
    return fmean(present)


def _spread(values: Sequence[float | None]) -> float | None:
    present = [value for value in values if value is not None]
    return stdev(present) if len(present) > 1 else None


def _count_tags(traces: Sequence[Translation]) -> tuple[dict[str, int], dict[str, int]]:
    tags = [tag for translation in traces for tag in translation.tags]
    fates = {
        "masked": len(tags),
        "dropped": sum(tag.written == 0 for tag in tags),
        "repeated": sum(tag.written > 1 for tag in tags),
        "invented": sum(translation.invented for translation in traces),
    }
    return fates, dict(Counter(tag.origin for tag in tags).most_common())


def _count_carriers(traces: Sequence[Translation]) -> dict[str, int] | None:
    carriers = Counter(name.carrier for one in traces for name in one.tags if name.written)
    if not carriers or RESERVED_TAG in carriers:  # a trained model has no choice of carriers
        return None
    return dict(carriers.most_common())
