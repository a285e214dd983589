"""What a report says, before it takes the form of any one format."""

from collections.abc import Iterator
from typing import NamedTuple

from ne_translator.metrics import Scores
from neint.evaluation.results import ByType, Results, SystemScores, TestSet
from neint.text.sentence import ENTITY_TYPES

GENERATED = "The corpus is generated text, and is no evidence about real text."
_BY_TYPE = f"({' / '.join(ENTITY_TYPES)})"


class Table(NamedTuple):
    title: str
    header: list[str]
    groups: list[list[list[str]]]
    """Rows of cells, in groups that a rule may part."""
    notes: list[str]


def tables(results: Results) -> list[Table]:
    """The comparison: one table for each test set."""
    return [_comparison(results, test) for test in results.tests]


def oracle_tables(results: Results) -> list[Table]:
    """Each system's accuracy on the oracle's names (Yan et al.'s table 7)."""
    found = []
    for test in results.tests:
        rows = [
            [one.name, number(one.bleu), *map(number, one.oracle_match.values())]
            for one in results.systems
            if one.test == test.name and one.oracle_match
        ]
        if rows:
            title = f"Accuracy on the oracle's names, {test.name}"
            found.append(Table(title, ["System", "BLEU", "All", *ENTITY_TYPES], [rows], []))
    return found


def name_model_table(model: str, test: str, scores: Scores) -> Table:
    values = [*scores["accuracy"].values(), scores["mean_f"], scores["mrr"]]
    header = ["Model", "Accuracy", *ENTITY_TYPES, "Mean F", "MRR"]
    return Table(test, header, [[[model, *map(number, values)]]], [])


def number(value: float | None, digits: int = 1) -> str:
    return "n/a" if value is None else f"{value:.{digits}f}"


def _comparison(results: Results, test: TestSet) -> Table:
    baseline, *others = [one for one in results.systems if one.test == test.name]
    ranked = [_row(one, compared=True) for one in others if not one.bound]
    bounds = [_row(one) for one in others if one.bound]
    floor = [_row(test.copy_source)] if test.copy_source else []
    rates = [f"{metric} {_BY_TYPE}" for metric in ("ne_match", "ne_strict", "ne_precision")]
    title = (
        f"{results.pair}, {test.name}: {test.lines:,} lines, "
        f"{sum(test.entities.values()):,} entities in the reference"
    )
    return Table(
        title + (" (generated text)" if results.generated else ""),
        ["System", "BLEU", "chrF", "Length", *rates, "p BLEU", "p ne_match"],
        [group for group in ([_row(baseline), *ranked], bounds + floor) if group],
        list(_notes(results, test, [baseline, *others])),
    )


def _row(scores: SystemScores, *, compared: bool = False) -> list[str]:
    return [
        scores.name + (" (bound)" if scores.bound else ""),
        number(scores.bleu),
        number(scores.chrf),
        number(scores.length_ratio, 2),
        *map(_rates, (scores.ne_match, scores.ne_strict, scores.ne_precision)),
        *(number(scores.p[metric], 3) if compared else "" for metric in ("bleu", "ne_match")),
    ]


def _rates(rates: ByType) -> str:
    return f"{number(rates['all'])} ({' / '.join(number(rates[type], 0) for type in ENTITY_TYPES)})"


def _notes(results: Results, test: TestSet, systems: list[SystemScores]) -> Iterator[str]:
    if results.generated:
        yield GENERATED
    yield "p is from a paired bootstrap against the baseline; under 0.05, chance is unlikely."
    if trained := [(one.name, one.training) for one in systems if one.training]:
        run = results.run
        yield (
            f"Size {run['size']}, trained on {run['pairs']['kept']:,} pairs "
            f"({run['pairs']['blank']:,} with a blank side and {run['pairs']['too_long']:,} too "
            f"long were dropped) on {' and '.join(dict.fromkeys(t.hardware for _, t in trained))}. "
            f"Updates: {', '.join(f'{name} {training.updates:,}' for name, training in trained)}."
        )
    if test.lines_in_training:
        yield f"{test.lines_in_training:,} of the test sources are also in the training data."
    for one in systems:
        if one.tags and one.fillings and not one.bound:
            yield f"{one.name}: tags {_counts(one.tags)}; filled from {_counts(one.fillings)}."
        elif one.tags and one.fillings and "unk" not in one.fillings:
            covered, masked = one.fillings.get("oracle", 0), one.tags["masked"]
            yield (
                f"{one.name} covers {covered:,} of {masked:,} tags ({covered / masked:.0%}); "
                "the others keep their normal filling."
            )


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{kind} {count:,}" for kind, count in counts.items())
