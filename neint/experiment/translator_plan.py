"""The steps of a comparison on a translator that cannot be trained."""

from hashlib import sha256
from typing import NoReturn

from neint.backends import names_a_backend
from neint.backends.base import Backend, Options
from neint.experiment.config import FUNCTION, Config, SystemChoice
from neint.experiment.graph import Content, Graph, Output
from neint.experiment.inputs import Inputs
from neint.experiment.planner import Plan, Planner
from neint.experiment.steps import steering
from neint.experiment.steps.steering import SteeredPlan
from neint.runtime.errors import UserError
from neint.translation.opening import connect


def plan_translator(config: Config, graph: Graph) -> Plan:
    assert config.translator
    config.filling_systems()  # a method that needs training is refused before anything is fetched
    inputs = Inputs(config, graph)
    options = Options(inputs.pair, config.url, config.device, config.threads)
    if config.translator.startswith(FUNCTION):
        backend, name = connect(config.function or _absent, options), config.translator
    else:
        backend = connect(config.translator, options)
        name = backend.argument
        if names_a_backend(config.translator):
            kind, _, _ = config.translator.partition(":")
            name = f"{kind}:{name}"
    resolved = {
        "translator": name,
        "url": backend.url,
        "methods": list(config.chosen_systems()),
        "beam": config.beam if "beam" in config.model_fields_set else backend.beam,
    }
    config = config.model_copy(update=inputs.settings | resolved)
    planner = _Planner(config, inputs, graph, backend)
    for system, choice in config.chosen_systems().items():
        planner.add_system(system, choice)
    shown = "a Python function" if name.startswith(FUNCTION) else name
    report = planner.add_report({"translator": shown})
    return Plan(config, inputs.notes, report, planner.files, inputs.listed_names)


def _absent(lines: list[str]) -> NoReturn:
    raise UserError("This run's translator was a Python function. Give it again, as translator=.")


class _Planner(Planner):
    def __init__(self, config: Config, inputs: Inputs, graph: Graph, backend: Backend) -> None:
        super().__init__(config, inputs, graph)
        self._backend = backend
        digest = sha256(ascii(backend.identity or config.translator).encode()).hexdigest()[:16]
        self._replies = Content(digest, graph.folder / "replies" / f"{digest}.sqlite")

    def add_system(self, name: str, choice: SystemChoice) -> None:
        config, inputs, fills = self._config, self._inputs, name in self._filled
        if choice.noise:
            raise UserError(f"systems.{name}.noise is for training, and --translator trains none.")
        system = SteeredPlan(
            method=choice.method,
            pair=self._pair,
            tagger=inputs.taggers[self._pair.source] if fills else None,
            dictionary=inputs.dictionary if fills else None,
            memory=self._shared.memory if fills else None,
            beam=config.beam,
        )
        translator = None if str(config.translator).startswith(FUNCTION) else config.translator
        packaged = self._add(
            "package", name, steering.package, system=system, translator=translator, url=config.url
        )
        self.files[f"models/{name}"] = packaged, "model"
        for test in inputs.tests:
            self._translate(name, system, test)

    def _translate(self, name: str, system: SteeredPlan, test: str) -> None:
        source = self._inputs.tests[test].source
        source = self._shared.tagged_source(test, source) if system.tagger else source
        rows: dict[str, tuple[bool, Output | None]] = {name: (False, None)}
        if name in self._filled:
            rows[f"{name}-unk"] = True, None
            rows[f"{name}-oracle"] = False, self._oracle(test)
        for row, (with_unk, oracle) in rows.items():
            translated = self._add(
                "decode",
                f"{row} {test}",
                steering.translate,
                system=system,
                backend=self._backend,
                replies=self._replies,
                source=source,
                with_unk=with_unk,
                oracle=oracle,
            )
            self._add_row(name, row, self._config.seeds[0], test, translated)
