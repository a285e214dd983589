"""What a report's tables say, before they take the form of any one format."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from neint.evaluation.causes import advice
from neint.evaluation.results import NameModelScores, Results, SystemScores, TestSet
from neint.evaluation.subsets import OFTEN
from neint.report.verdict import SIGNIFICANT
from neint.text.sentence import ENTITY_TYPES

GENERATED = "The corpus is generated text, and is no evidence about real text."
HEADINGS = {
    "ne_accuracy": "ne_accuracy",
    "bleu": "BLEU",
    "chrf": "chrF",
    "length_ratio": "Length",
    "m_eta": "M-ETA",
    "ne_match": "ne_match",
    "ne_strict": "ne_strict",
    "ne_precision": "ne_precision",
    "dictionary_compliance": "Dictionary",
}
"""The main table's metrics, in order."""
_BY_TYPE = f"({' / '.join(ENTITY_TYPES)})"


class Table(NamedTuple):
    title: str
    header: list[str]
    groups: list[list[list[str]]]
    """Rows of cells, in groups that a rule may part."""
    notes: list[str]


def number(value: float | None, digits: int = 1) -> str:
    return "n/a" if value is None else f"{value:.{digits}f}"


def shown_metrics(results: Results, test: TestSet) -> list[str]:
    """Those that could be measured. One with nothing to count is still shown, as n/a."""
    baseline = results.of(test)[0]
    return [m for m in HEADINGS if m in baseline.p or baseline.overall(m) is not None]


def tested_metrics(results: Results, test: TestSet) -> list[str]:
    """Those whose significance the main table gives."""
    shown = shown_metrics(results, test)
    tested = (typed_metric(results, test), "bleu", "m_eta", "dictionary_compliance")
    return [metric for metric in shown if metric in tested]


def typed_metric(results: Results, test: TestSet) -> str:
    """The one whose scores for people, places and organisations are set out."""
    return "ne_accuracy" if "ne_accuracy" in shown_metrics(results, test) else "ne_match"


def row_groups(results: Results, test: TestSet) -> list[list[SystemScores]]:
    """The ranked systems, then the bounds and the floor."""
    systems = results.of(test)
    ranked = [one for one in systems if not one.bound]
    others = [one for one in systems if one.bound]
    if test.copy_source:
        others.append(test.copy_source)
    return [group for group in (ranked, others) if group]


def tables(results: Results) -> list[Table]:
    """The comparison: one table for each test set."""
    if results.name_models:
        what = "{pair} name models, size {size}, engine {engine}".format(
            pair=results.pair, **results.run
        )
        return [name_model_table(what, results.name_models)]
    return [_comparison(results, test) for test in results.tests]


def title(results: Results, test: TestSet) -> str:
    count = sum(test.entities.values())
    entities = f", {count:,} entities in the reference" if "ne_match" in results.signatures else ""
    generated = " (generated text)" if results.generated else ""
    return f"{results.pair}, {test.name}: {test.lines:,} lines{entities}{generated}"


def _comparison(results: Results, test: TestSet) -> Table:
    metrics, tested = shown_metrics(results, test), tested_metrics(results, test)
    groups = row_groups(results, test)

    def row(one: SystemScores) -> list[str]:
        is_compared = any(one is other for other in groups[0][1:])
        p_values = (number(one.p[metric], 3) if is_compared else "" for metric in tested)
        name = f"{one.name} (bound)" if one.bound else one.name
        return [name, *(_cell(one, metric) for metric in metrics), *p_values]

    header = [f"{HEADINGS[m]} {_BY_TYPE}" if _has_types(m) else HEADINGS[m] for m in metrics]
    return Table(
        title(results, test),
        ["System", *header, *(f"p {HEADINGS[metric]}" for metric in tested)],
        [list(map(row, group)) for group in groups],
        list(notes(results, test)),
    )


def score_text(scores: SystemScores, metric: str) -> str:
    text = number(scores.overall(metric), 2 if metric == "length_ratio" else 1)
    spread = (scores.spread or {}).get(metric)
    return text if spread is None else f"{text}±{spread:.1f}"


def _has_types(metric: str) -> bool:
    return metric.startswith("ne_")


def _cell(scores: SystemScores, metric: str) -> str:
    if not _has_types(metric):
        return score_text(scores, metric)
    by_type = (number(getattr(scores, metric)[type], 0) for type in ENTITY_TYPES)
    return f"{score_text(scores, metric)} ({' / '.join(by_type)})"


def notes(results: Results, test: TestSet) -> Iterator[str]:
    systems = results.of(test)
    if empty := [one for one in systems if one.empty_lines and not one.bound]:
        counts = ", ".join(f"{one.name} {one.empty_lines:,}" for one in empty)
        warning = f"Warning: of {test.lines:,} translations, some are empty: {counts}."
        if any(one.training for one in empty):
            warning += " A model that has hardly learned writes nothing: give it more --updates."
        yield warning
    if results.generated:
        yield GENERATED
    if len(systems) > 1:
        baseline = systems[0].name
        yield f"p: paired bootstrap against {baseline}. Under {SIGNIFICANT}, chance is unlikely."
    if seeds := systems[0].seeds:
        yield f"Mean ± deviation over seeds {', '.join(seeds)}. p resamples the seeds too."
    elif sum(one.training is not None for one in systems) > 1:
        yield "With one seed, p leaves out the luck of training. To take it in, add --seeds."
    if trained := [(one.name, one.training) for one in systems if one.training]:
        pairs, hardware = results.run["pairs"], dict.fromkeys(t.hardware for _, t in trained)
        made = f"Size {results.run['size']}, engine {results.run['engine']}"
        if init := results.run.get("init"):
            made = f"Fine-tuned from {init}"
        yield (
            f"{made}, "
            f"on {' and '.join(hardware)}. {pairs['kept']:,} training pairs, after dropping "
            f"{pairs['blank']:,} with a blank side and {pairs['too_long']:,} too long. "
            f"Updates: {', '.join(f'{name} {training.updates:,}' for name, training in trained)}."
        )
    if translator := results.run.get("translator"):
        yield f"Translated by {translator}, with no training."
    if test.lines_in_training:
        yield f"{test.lines_in_training:,} of the test sources are also in the training data."
    yield from filter(None, map(_filling_note, systems))


def _filling_note(one: SystemScores) -> str | None:
    """What became of a system's placeholders, or how many of them its oracle bound filled."""
    if not (one.tags and one.fillings):
        return None
    if one.bound:
        if "unk" in one.fillings:
            return None
        covered, masked = one.fillings.get("oracle", 0), one.tags["masked"]
        return (
            f"{one.name} covers {covered:,} of {masked:,} tags ({covered / masked:.0%}); "
            "the others keep their normal filling."
        )
    if one.carriers:
        carried = _counts(one.carriers | {"lost": one.tags["dropped"]})
        return f"{one.name}: names carried {carried}; filled from {_counts(one.fillings)}."
    return f"{one.name}: tags {_counts(one.tags)}; filled from {_counts(one.fillings)}."


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{kind} {count:,}" for kind, count in counts.items())


def _breakdown(
    title: str,
    note: str,
    systems: list[SystemScores],
    part: Callable[[SystemScores], dict[str, float | None] | None],
) -> list[Table]:
    parts = [(one.name, found) for one in systems if (found := part(one))]
    if not parts:
        return []
    header = ["System", *(key.capitalize() if key.islower() else key for key in parts[0][1])]
    rows = [[name, *map(number, found.values())] for name, found in parts]
    return [Table(title, header, [rows], [note])]


def oracle_tables(results: Results, test: TestSet) -> list[Table]:
    """Yan et al.'s table 7."""
    return _breakdown(
        f"Accuracy on the oracle's names, {test.name}",
        "The oracle's names are the reference's translations of the source's entities.",
        results.of(test),
        lambda one: one.oracle_match and {"BLEU": one.bleu} | one.oracle_match,
    )


def further_tables(results: Results, test: TestSet) -> list[Table]:
    ranked, sizes = row_groups(results, test)[0], test.subsets
    return [
        *_breakdown(
            "ne_match by frequency in the training targets",
            f"Never: {sizes.get('never', 0):,} entities. Rarely, under {OFTEN} times: "
            f"{sizes.get('rarely', 0):,}. Often: {sizes.get('often', 0):,}.",
            ranked,
            lambda one: one.by_frequency,
        ),
        *_breakdown(
            "nonNE and random300",
            f"BLEU on the {sizes.get('nonNE', 0):,} lines whose source has no entity of any "
            f"class, and ne_match on {sizes.get('random300', 0):,} random lines, up to 100 a type.",
            ranked,
            lambda one: one.random300 and {"nonNE BLEU": one.non_ne_bleu} | one.random300,
        ),
        *_breakdown(
            "Second opinion",
            "ne_match with another tagger on the reference.",
            ranked,
            lambda one: one.second_opinion,
        ),
        *oracle_tables(results, test),
        *(
            _causes(one.name, one.miss_causes, one.untraced_misses)
            for one in ranked
            if one.miss_causes
        ),
    ]


def _causes(system: str, causes: dict[str, int], untraced: int | None) -> Table:
    total = sum(causes.values())
    rows = [[cause, f"{n:,}", f"{n / total:.0%}", advice(cause)] for cause, n in causes.items()]
    note = f"These are the {total:,} misses in missed/{system}.tsv."
    if untraced:
        note += f" For {untraced:,} more, it is not sure which name of the source they translate."
    return Table(
        f"Why {system} misses names", ["Cause", "Misses", "Share", "What to do"], [rows], [note]
    )


def name_model_table(title: str, models: Sequence[NameModelScores]) -> Table:
    rows = [
        [one.name, *map(number, (*one.accuracy.values(), one.mean_f, one.mrr))] for one in models
    ]
    trained = [f"{one.name} {one.training.updates:,}" for one in models if one.training]
    hardware = dict.fromkeys(one.training.hardware for one in models if one.training)
    notes = (
        [f"Trained on {' and '.join(hardware)}. Updates: {', '.join(trained)}."] if trained else []
    )
    return Table(title, ["Model", "Accuracy", *ENTITY_TYPES, "Mean F", "MRR"], [rows], notes)
