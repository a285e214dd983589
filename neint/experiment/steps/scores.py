"""Steps that score the translations and write the report."""

import json
import shutil
from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from neint.evaluation import testset
from neint.evaluation.causes import Miss, most_missed
from neint.evaluation.details import Details
from neint.evaluation.entities import composed, names_of
from neint.evaluation.provenance import environment
from neint.evaluation.results import Results
from neint.evaluation.subsets import count_names
from neint.experiment.graph import Content, Output, Work, step
from neint.experiment.steps.learning import load_counterparts, load_oracle
from neint.experiment.steps.pieces import load_selection
from neint.experiment.steps.systems import load_training, load_translations
from neint.experiment.steps.texts import Bitext, Text, names_file
from neint.files.name_lists import load_table, save_names
from neint.languages import Pair
from neint.names.dictionary import Dictionary
from neint.report import Report
from neint.text.sentence import Sentence

RESULTS = "results.json"
REPORTS = (RESULTS, "report.html", "report.md", "report.csv", "report.tex")
_MISSED_HEADER = ("source", "target", "type", "misses", "why", "written")
_MISSED = "missed.json"
EntryKind = Literal["plain", "filled", "bound", "outside"]
"""A `filled` system fills in names, and an `outside` row is a translation that the user gave."""


def missed_file(system: str) -> str:
    return f"missed.{system}.tsv"


def details_file(test: str) -> str:
    return f"details.{test}.json"


class Entry(NamedTuple):
    """A row of the table."""

    name: str
    kind: EntryKind
    seeds: dict[str, Text]


class Test(NamedTuple):
    name: str
    pair: Pair
    tagger: str
    source: Text
    references: list[Text]
    second_opinion: list[Text]
    train: Bitext | None
    aligned: Output
    oracle: Output | None
    dictionary: Output | None
    variants: Output | None

    def load(self) -> testset.TestData:
        references = _by_line(self.references)
        names = {name for line in references for one in line for name, _ in names_of(one)}
        oracle, frequencies = None, None
        if self.oracle:
            oracle = [list(line.values()) for line in load_oracle(self.oracle)]
        if self.train:
            frequencies = count_names(names, self.train.target.lines(), self.pair.target)
        return testset.TestData(
            name=self.name,
            pair=self.pair,
            references=references,
            tagger=self.tagger,
            source=list(self.source.sentences()),
            source_is_tagged=True,
            variants=load_table(names_file(self.variants)),
            dictionary=Dictionary.load(names_file(self.dictionary), self.pair),
            oracle=oracle,
            counterparts=load_counterparts(self.aligned),
            frequencies=frequencies,
            second_opinion=_by_line(self.second_opinion),
        )


def _by_line(texts: Sequence[Text]) -> list[Sequence[Sentence]]:
    return list(zip(*(text.sentences() for text in texts), strict=True))


def _comparable(line: str) -> str:
    return composed(line.strip())


def _output(text: Text, *, has_traces: bool = False) -> testset.Output:
    traces = load_translations(text.output) if has_traces else None
    return testset.Output(list(text.sentences()), bool(text.shards), traces)


@step()
def score(work: Work, *, test: Test, entries: Sequence[Entry], copied_source: Text) -> None:
    from neint.evaluation.scorer import Scorer

    scorer = Scorer(test.load())
    for done, (name, kind, seeds) in enumerate(entries):
        work.progress(done, len(entries))
        outputs = {
            s: _output(text, has_traces=kind in ("filled", "bound")) for s, text in seeds.items()
        }
        first = next(iter(seeds.values())).output
        training = load_training(first) if kind in ("plain", "filled") else None
        scorer.add(name, outputs, bound=kind == "bound", training=training)
    scorer.add_floor(_output(copied_source))

    results = scorer.results()
    if test.train:
        sources = Counter(filter(None, map(_comparable, test.source.lines())))
        repeated = sources.keys() & map(_comparable, test.train.source.lines())
        results.tests[0].lines_in_training = sum(sources[line] for line in repeated)
    results.save(work.folder / RESULTS)
    scorer.details().save(work.folder / details_file(test.name))
    missed = {name: most_missed(misses) for name, misses in scorer.misses.items()}
    (work.folder / _MISSED).write_text(json.dumps(missed))
    for name, counted in missed.items():
        rows = ((m.source, m.name, m.type, count, m.cause, m.filling) for m, count in counted)
        save_names(work.folder / missed_file(name), [_MISSED_HEADER, *rows])


@step()
def report(
    work: Work,
    *,
    scored: Sequence[Output],
    selection: Output | None,
    generated: bool,
    run: dict[str, Any],
    timed: Content,
    look: str,
) -> None:
    """`timed` holds the outputs of all the steps. Those that are here give their times.

    `look` is a digest of the page's templates, which only the step's key needs.
    """
    results, *others = (Results.load(output / RESULTS) for output in scored)
    for other in others:
        results.systems += other.systems
        results.tests += other.tests
    results.generated = generated
    pairs = {"pairs": load_selection(selection)._asdict()} if selection else {}
    results.run = run | pairs | environment()
    details, missed = [], {}
    for test, output in zip(results.tests, scored, strict=True):
        file = details_file(test.name)
        details.append(Details.load(shutil.copyfile(output / file, work.folder / file)))
        for system, counted in json.loads((output / _MISSED).read_bytes()).items():
            missed[test.name, system] = [(Miss(*miss), count) for miss, count in counted]
    records = [output.record() for output in timed.value if output.finished]
    whole = Report(results, details, missed, [(one.step, one.seconds) for one in records])
    for file in REPORTS:
        whole.save(work.folder / file)
