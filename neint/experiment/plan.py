"""The steps of a comparison, and which of their files the run shows."""

from collections import defaultdict
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from ne_translator.names import Name
from neint.engines import Setup
from neint.engines.recipe import Recipe
from neint.experiment.config import Config, SystemChoice
from neint.experiment.graph import Content, Graph, Output
from neint.experiment.inputs import Inputs, TestFiles
from neint.experiment.picks import resolve
from neint.experiment.preparation import Preparation
from neint.experiment.steps import pieces, scores, systems
from neint.experiment.steps.systems import FillSources, SystemPlan
from neint.experiment.steps.texts import LINES, NAMES, Text
from neint.ner.choices import tags_any_text
from neint.runtime.hardware import Device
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


def plan_systems(config: Config, graph: Graph, device: Device) -> Plan:
    inputs = Inputs(config, graph)
    config, picks = resolve(config, inputs, device)
    planner = _Planner(config, inputs, graph)
    for name, choice in config.chosen_systems().items():
        planner.add_system(name, choice)
    return Plan(
        config, inputs.notes + picks, planner.add_report(), planner.files, inputs.listed_names
    )


class _Planner:
    def __init__(self, config: Config, inputs: Inputs, graph: Graph) -> None:
        self._config, self._inputs, self._graph, self._add = config, inputs, graph, graph.add
        self._pair, self._shared = inputs.pair, Preparation(config, inputs, graph)
        self._entries: dict[str, dict[str, scores.Entry]] = defaultdict(dict)
        self._filled: list[str] = []
        self.files: dict[str, tuple[Output, str]] = {}

    def _path(self, folder: str, test: str, file: str) -> str:
        return f"{folder}/{test}/{file}" if len(self._inputs.tests) > 1 else f"{folder}/{file}"

    def _seeded(self, name: str, seed: int) -> str:
        return f"{name}.seed{seed}" if len(self._config.seeds) > 1 else name

    def _scorable(self, label: str, text: Text, test: str) -> Text:
        """Text to score, tagged for its precision unless the tagger is only annotations."""
        if not tags_any_text(self._inputs.taggers[self._pair.target].value):
            return text
        source = self._shared.tagged_source(test, self._inputs.tests[test].source)
        return self._shared.tagged_target(f"tags of {label}", text, source, "score")

    def add_system(self, name: str, choice: SystemChoice) -> None:
        config, inputs, shared, method = self._config, self._inputs, self._shared, choice.method
        needs = method.build().needs
        memory = shared.memory if needs.memory else None
        encoded = self._add(
            "encode",
            name,
            pieces.encode,
            method=method,
            pair=self._pair,
            subwords=shared.subwords,
            memory=memory,
            train=shared.part("train", inputs.train, needs, choice.noise),
            dev=shared.part("dev", inputs.dev, needs),
        )
        self._filled += [name] * needs.filling
        recipe = Recipe.model_validate(config.training | {"updates": config.updates})
        for seed in config.seeds:
            label, setup = (
                self._seeded(name, seed),
                Setup(engine=config.engine, recipe=recipe, seed=seed),
            )
            model = self._add(
                "train", label, systems.train, encoded=encoded, method=method, setup=setup
            )
            system = SystemPlan(
                method=method,
                pair=self._pair,
                tagger=inputs.taggers[self._pair.source] if needs.source_entities else None,
                setup=setup,
                subwords=shared.subwords,
                encoded=encoded,
                dictionary=inputs.dictionary if needs.filling else None,
                memory=memory,
                beam=config.beam,
            )
            filling = shared.filling(needs, seed) if needs.filling else FillSources()
            packaged = self._add(
                "package", label, systems.package, system=system, model=model, filling=filling
            )
            self.files[f"models/{label}"] = packaged, "model"
            for test in inputs.tests:
                self._translate(name, system, model, filling, test)

    def _translate(
        self, name: str, system: SystemPlan, model: Output, filling: FillSources, test: str
    ) -> None:
        files, seed = self._inputs.tests[test], system.setup.seed
        source = self._shared.tagged_source(test, files.source) if system.tagger else files.source
        label = f"{self._seeded(name, seed)} {test}"
        decoded = self._add(
            "decode", label, systems.decode, system=system, model=model, source=source
        )
        rows: dict[str, tuple[FillSources | None, Output | None]] = {name: (filling, None)}
        if name in self._filled:
            rows[f"{name}-unk"] = None, None
            rows[f"{name}-oracle"] = filling, (found := self._shared.oracle(test, files))
            self.files[self._path("translations", test, "oracle.tsv")] = found, NAMES
        for row, (fill, oracle) in rows.items():
            label = self._seeded(row, seed)
            restored = self._add(
                "restore",
                f"{label} {test}",
                systems.restore,
                system=system,
                decoded=decoded,
                source=source,
                filling=fill,
                oracle=oracle,
            )
            self.files[self._path("translations", test, f"{label}.txt")] = restored, LINES
            kind = "bound" if row != name else "filled" if name in self._filled else "trained"
            entry = self._entries[test].setdefault(row, scores.Entry(row, kind, {}))
            entry.seeds[str(seed)] = self._scorable(
                f"{label} {test}", Text(restored, source.length), test
            )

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
                train=inputs.train,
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
            self.files[self._path("missed", name, f"{system}.tsv")] = scored, f"missed.{system}.tsv"
        return scored

    def add_report(self) -> Output:
        config, inputs = self._config, self._inputs
        scored = [self._score(name, test) for name, test in inputs.tests.items()]
        steps = [one.output for one in self._graph.steps.values() if one.stage != "package"]
        report = self._add(
            "report",
            "",
            scores.report,
            scored=scored,
            selection=self._shared.selection("train", inputs.train),
            generated=config.demo is not None,
            run={
                "size": config.size,
                "engine": config.engine,
                "seeds": config.seeds,
                "data": inputs.digests,
            },
            timed=Content("", steps),
            look=sha256(repr(list_parts(_TEMPLATES)).encode()).hexdigest(),
        )
        self.files |= {name: (report, name) for name in scores.REPORTS}
        return report
