"""The steps of a comparison that trains its systems."""

from neint.engines import Setup
from neint.experiment.config import UNTOUCHED, Config, SystemChoice
from neint.experiment.graph import Graph, Output
from neint.experiment.inputs import Inputs
from neint.experiment.picks import recipe_of, resolve
from neint.experiment.planner import Plan, Planner
from neint.experiment.steps import pieces, systems, tuning
from neint.experiment.steps.systems import FillSources, SystemPlan
from neint.experiment.steps.tuning import Init
from neint.runtime.hardware import Device


def plan_systems(config: Config, graph: Graph, device: Device) -> Plan:
    inputs = Inputs(config, graph)
    config, picks = resolve(config, inputs, device)
    planner = _Planner(config, inputs, graph)
    for name, choice in config.chosen_systems().items():
        planner.add_system(name, choice)
    if inputs.init:
        planner.add_untouched(inputs.init)
    report = planner.add_trained_report()
    return Plan(config, inputs.notes + picks, report, planner.files, inputs.listed_names)


class _Planner(Planner):
    @property
    def _engine(self) -> str:
        return self._inputs.init.setup.engine if self._inputs.init else self._config.engine

    def add_untouched(self, init: Init) -> None:
        for test, (source, *_) in self._inputs.tests.items():
            is_tagged = init.method.build().needs.source_entities
            translated = self._add(
                "decode",
                f"{UNTOUCHED} {test}",
                tuning.translate_untouched,
                init=init,
                source=self._shared.tagged_source(test, source) if is_tagged else source,
                beam=self._config.beam,
            )
            self._add_row(UNTOUCHED, UNTOUCHED, None, test, translated)

    def add_system(self, name: str, choice: SystemChoice) -> None:
        config, inputs, shared, method = self._config, self._inputs, self._shared, choice.method
        needs = method.build().needs
        assert inputs.dev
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
        recipe, init = recipe_of(config, inputs), inputs.init
        for seed in config.seeds:
            label = self._seeded(name, seed)
            setup = Setup(engine=self._engine, recipe=recipe, seed=seed)
            model = self._add(
                "train",
                label,
                systems.train,
                encoded=encoded,
                method=method,
                setup=setup,
                init=init,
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
                init=init,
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
            rows[f"{name}-oracle"] = filling, self._oracle(test)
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
            self._add_row(name, row, seed, test, restored)

    def add_trained_report(self) -> Output:
        config = self._config
        run = {"size": config.size, "engine": self._engine, "seeds": config.seeds}
        if self._inputs.init:
            run["init"] = self._inputs.init.name
        return self.add_report(run, self._shared.selection("train", self._inputs.train))
