"""Steps that score the translations and write the report."""

import platform
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import distributions
from typing import Any, NamedTuple

from neint.corpus.lines import write_lines
from neint.evaluation.results import Results, SystemScores
from neint.experiment.graph import Output, Work, step
from neint.experiment.steps.names import load_oracle
from neint.experiment.steps.pieces import load_selection
from neint.experiment.steps.systems import load_training, load_translations
from neint.experiment.steps.texts import Text
from neint.report.markdown import markdown_report
from neint.text.languages import Pair

RESULTS = "results.json"
REPORTS = (RESULTS, "report.md")
_LIBRARIES = ("neint", "torch", "ctranslate2", "spacy", "sentencepiece", "sacrebleu", "numba")


class Entry(NamedTuple):
    """A row of the table: a system's or a bound's translation, tagged."""

    name: str
    bound: bool
    text: Text


@step(version=1)
def score(
    work: Work,
    *,
    test: str,
    pair: Pair,
    tagger: str,
    entries: Sequence[Entry],
    reference: Text,
    copied_source: Text,
    train_source: Text,
    oracle: Output | None,
) -> None:
    from neint.evaluation.scorer import Scorer

    oracle_names = [list(line.values()) for line in load_oracle(oracle)] if oracle else None
    scorer = Scorer(test, list(reference.sentences()), pair.target, oracle_names)
    systems: list[SystemScores] = []
    for entry in entries:
        work.progress(len(systems), len(entries) + 1)
        systems.append(_with_details(scorer.score(entry.name, list(entry.text.sentences())), entry))
    described = scorer.describe()
    described.copy_source = scorer.score("source copied", list(copied_source.sentences()))
    sources = Counter(filter(None, map(str.strip, copied_source.lines())))
    repeated = sources.keys() & map(str.strip, train_source.lines())
    described.lines_in_training = sum(sources[line] for line in repeated)
    results = Results(
        pair=str(pair), signatures=scorer.signatures(tagger), systems=systems, tests=[described]
    )
    results.save(work.folder / RESULTS)


def _with_details(scores: SystemScores, entry: Entry) -> SystemScores:
    scores.bound = entry.bound
    scores.training = None if entry.bound else load_training(entry.text.output)
    translations = load_translations(entry.text.output)
    if tags := [tag for translation in translations for tag in translation.tags]:
        scores.fillings = dict(Counter(tag.origin for tag in tags).most_common())
        scores.tags = {
            "masked": len(tags),
            "dropped": sum(tag.written == 0 for tag in tags),
            "repeated": sum(tag.written > 1 for tag in tags),
            "invented": sum(translation.invented for translation in translations),
        }
    return scores


@step(version=1)
def report(
    work: Work, *, scored: Sequence[Output], selection: Output, generated: bool, run: dict[str, Any]
) -> None:
    results, *others = (Results.load(output / RESULTS) for output in scored)
    for other in others:
        results.systems += other.systems
        results.tests += other.tests
    results.generated = generated
    versions = {
        found.name: found.version for name in _LIBRARIES for found in distributions(name=name)
    }
    results.run = run | {
        "pairs": load_selection(selection)._asdict(),
        "versions": versions | {"python": platform.python_version()},
    }
    results.save(work.folder / RESULTS)
    write_lines(work.folder / "report.md", markdown_report(results))
