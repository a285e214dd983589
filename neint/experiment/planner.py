"""What the plans of all comparisons share: their rows, and the steps that score and report them."""

from collections import defaultdict
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from ne_translator.names import Name
from neint.experiment.config import Config
from neint.experiment.graph import Content, Graph, Output
from neint.experiment.inputs import Inputs, TestFiles
from neint.experiment.preparation import Preparation
from neint.experiment.steps import scores
from neint.experiment.steps.texts import LINES, NAMES, Text
from neint.ner.choices import tags_any_text
from neint.runtime.parts import list_parts

_TEMPLATES = Path(__file__).parents[1] / "report" / "web"


class Plan(NamedTuple):
    config: Config
    """With nothing left to pick, and pointed at the run's own copies of its files."""
    notes: list[str]
    report: Output
    files: dict[str, tuple[Output, str]]
    """For each path in the run folder, the step and the file in it to show there."""
    listed_names: list[Name]


class Planner:
    def __init__(self, config: Config, inputs: Inputs, graph: Graph) -> None:
        self._config, self._inputs, self._graph, self._add = config, inputs, graph, graph.add
        self._pair, self._shared = inputs.pair, Preparation(config, inputs, graph)
        self._entries: dict[str, dict[str, scores.Entry]] = defaultdict(dict)
        self._filled = config.filling_systems()
        self.files: dict[str, tuple[Output, str]] = {}

    def _path(self, folder: str, test: str, file: str) -> str:
        return f"{folder}/{test}/{file}" if len(self._inputs.tests) > 1 else f"{folder}/{file}"

    def _seeded(self, name: str, seed: int | None) -> str:
        return f"{name}.seed{seed}" if seed is not None and len(self._config.seeds) > 1 else name

    def _scorable(self, label: str, text: Text, test: str) -> Text:
        """Text to score, tagged for its precision unless the tagger is only annotations."""
        if not tags_any_text(self._inputs.taggers[self._pair.target].value):
            return text
        source = self._shared.tagged_source(test, self._inputs.tests[test].source)
        return self._shared.tagged_target(f"tags of {label}", text, source, "score")

    def _oracle(self, test: str) -> Output:
        found = self._shared.oracle(test, self._inputs.tests[test])
        self.files[self._path("translations", test, "oracle.tsv")] = found, NAMES
        return found

    def _add_row(
        self, system: str, row: str, seed: int | None, test: str, translated: Output
    ) -> None:
        """A row is a system's own, or that of one of its bounds. One not trained has no seed."""
        label, lines = self._seeded(row, seed), self._inputs.tests[test].source.length
        self.files[self._path("translations", test, f"{label}.txt")] = translated, LINES
        entry = self._entries[test].setdefault(row, scores.Entry(row, self._kind(system, row), {}))
        entry.seeds[str(seed)] = self._scorable(f"{label} {test}", Text(translated, lines), test)

    def _kind(self, system: str, row: str) -> scores.EntryKind:
        if row != system:
            return "bound"
        return "filled" if system in self._filled else "plain"

    def _score(self, name: str, test: TestFiles) -> Output:
        inputs, shared, target = self._inputs, self._shared, self._pair.target
        source = shared.tagged_source(name, test.source)
        outside = [
            scores.Entry(system, "outside", {"": self._scorable(f"{system} {name}", text, name)})
            for system, text in test.outputs.items()
        ]
        second = inputs.second_tagger
        scored = self._add(
            "score",
            name,
            scores.score,
            test=scores.Test(
                name=name,
                pair=self._pair,
                tagger=inputs.taggers[target].digest,
                source=source,
                references=[
                    shared.tagged_target(f"{name}.{target}", text, source)
                    for text in test.references
                ],
                second_opinion=[
                    shared.second_opinion(name, text, second) for text in test.references if second
                ],
                train=inputs.corpus,
                aligned=shared.aligned_test(name, test),
                oracle=shared.oracle(name, test) if self._filled else None,
                dictionary=inputs.dictionary,
                variants=inputs.variants,
            ),
            entries=sorted(
                [*self._entries[name].values(), *outside], key=lambda e: e.kind == "bound"
            ),
            copied_source=self._scorable(f"{name} source copied", test.source, name),
        )
        for system in self._filled:
            path = self._path("missed", name, f"{system}.tsv")
            self.files[path] = scored, scores.missed_file(system)
        return scored

    def add_report(self, run: dict[str, Any], selection: Output | None = None) -> Output:
        """`run` says in `results.json` what translated. `selection` counts the training pairs."""
        config, inputs = self._config, self._inputs
        scored = [self._score(name, test) for name, test in inputs.tests.items()]
        steps = [one.output for one in self._graph.steps.values() if one.stage != "package"]
        report = self._add(
            "report",
            "",
            scores.report,
            scored=scored,
            selection=selection,
            generated=config.demo is not None,
            run=run | {"data": inputs.digests},
            timed=Content("", steps),
            look=sha256(repr(list_parts(_TEMPLATES)).encode()).hexdigest(),
        )
        self.files |= {name: (report, name) for name in scores.REPORTS}
        return report
