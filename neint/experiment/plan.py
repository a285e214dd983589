"""The steps of a comparison, and which of their files the run shows."""

from functools import cached_property

from neint.engines import Setup
from neint.engines.recipe import Recipe
from neint.experiment.config import Config
from neint.experiment.graph import Graph, Output
from neint.experiment.inputs import Inputs
from neint.experiment.steps import names, pieces, scores, systems, texts
from neint.experiment.steps.systems import Filling, System
from neint.experiment.steps.texts import LINES, NAMES, Bitext, Text
from neint.methods.base import Needs
from neint.ner import choose_taggers, version_of
from neint.system.manifest import MethodChoice

_SHARD_LINES = 25_000
_MOST_SHARDS = 64


class Plan:
    def __init__(self, config: Config, inputs: Inputs, graph: Graph) -> None:
        """Add the steps for a resolved config to the graph that holds its inputs."""
        assert config.size and config.subwords
        self._config, self._size, self._inputs, self._add = config, config.size, inputs, graph.add
        self._pair = inputs.pair
        self._taggers = choose_taggers(config.ner, inputs.pair)
        recipe = Recipe.model_validate(config.training | {"updates": config.updates})
        self._setup = Setup(engine=config.engine, recipe=recipe, seed=config.seed)
        self._subwords = self._add(
            "subwords", "", pieces.learn_subwords, train=inputs.train, size=config.subwords
        )
        self._entries: dict[str, list[scores.Entry]] = {test: [] for test in inputs.tests}
        self._oracles: dict[str, Output] = {}
        self.files: dict[str, tuple[Output, str]] = {}
        """For each path in the run folder, the step and the file in it to show there."""

        for name, method in config.chosen_systems().items():
            self._add_system(name, method)
        self.report = self._add(
            "report",
            "",
            scores.report,
            scored=[self._score(name, test) for name, test in inputs.tests.items()],
            selection=self._selection("train", inputs.train),
            generated=config.demo is not None,
            run={
                "size": config.size,
                "engine": config.engine,
                "seed": config.seed,
                "data": inputs.digests,
            },
        )
        self.files |= {name: (self.report, name) for name in scores.REPORTS}

    def _tagged(self, label: str, text: Text, language: str, stage: str = "tag") -> Text:
        tagger = self._taggers[language]
        size = max(_SHARD_LINES, -(-text.length // _MOST_SHARDS))
        starts = range(0, text.length, size)
        shards = [
            self._add(
                stage,
                label + (f" {number}/{len(starts)}" if len(starts) > 1 else ""),
                texts.tag,
                text=text,
                start=start,
                stop=min(start + size, text.length),
                tagger=tagger,
                tagger_version=version_of(tagger),
            )
            for number, start in enumerate(starts, 1)
        ]
        return text._replace(shards=shards)

    def _side(self, label: str, part: Bitext, side: int, *, tagged: bool = True) -> Text:
        language = self._pair[side]
        return self._tagged(f"{label}.{language}", part[side], language) if tagged else part[side]

    def _both_tagged(self, label: str, part: Bitext) -> Bitext:
        return Bitext(self._side(label, part, 0), self._side(label, part, 1))

    def _selection(self, label: str, part: Bitext) -> Output:
        return self._add(
            "subwords",
            f"{label} lengths",
            pieces.select,
            text=part,
            subwords=self._subwords,
            max_pieces=self._config.max_pieces,
        )

    def _entity_pairs(self, label: str, part: Bitext) -> Output:
        train, dev = self._inputs.train, self._inputs.dev
        if part == train and self._inputs.links:
            given, tokenised = self._inputs.links
            links = self._add(
                "align",
                "given links",
                names.take_links,
                links=given,
                text=train,
                tokenised=tokenised,
            )
        else:  # the dev set is too small to align alone
            links = self._add(
                "align", "words", names.link, parts=[train, dev], aligner=self._config.aligner
            )
        return self._add(
            "align",
            f"{label} entities",
            names.pair_names,
            part=self._both_tagged(label, part),
            links=links,
            first=0 if part == train else train.source.length,
        )

    def _part(self, label: str, part: Bitext, needs: Needs) -> pieces.Part:
        text = Bitext(
            self._side(label, part, 0, tagged=needs.source_entities),
            self._side(label, part, 1, tagged=needs.entity_pairs),
        )
        entity_pairs = self._entity_pairs(label, part) if needs.entity_pairs else None
        return pieces.Part(text, self._selection(label, part), entity_pairs)

    @cached_property
    def _filling(self) -> Filling:
        config, listed = self._config, self._inputs.names
        lexicon = self._entity_pairs("train", self._inputs.train)
        if self._pair.shares_script:
            return Filling(lexicon, listed)
        model = self._add(
            "name-model",
            "",
            names.train_names,
            lists=[listed, lexicon] if listed else [lexicon],
            pair=self._pair,
            units=config.name_model.units,
            size=self._size,
            training=config.name_model.training,
            engine=config.ne_engine or config.engine,
            seed=config.seed,
        )
        return Filling(lexicon, listed, model)

    def _oracle(self, name: str, test: Bitext) -> Output:
        label, tagged, given = f"{name} oracle", self._both_tagged(name, test), self._inputs.oracle
        if given:
            language = self._pair.target
            found = self._add(
                "align", label, names.list_oracle, names=given, test=tagged, language=language
            )
        else:
            found = self._add(
                "align",
                label,
                names.align_oracle,
                train=self._inputs.train,
                test=tagged,
                aligner=self._config.aligner,
            )
        self._oracles[name] = found
        self.files[self._translations(name, "oracle.tsv")] = found, NAMES
        return found

    def _translations(self, test: str, file: str) -> str:
        return (
            f"translations/{test}/{file}" if len(self._inputs.tests) > 1 else f"translations/{file}"
        )

    def _add_system(self, name: str, method: MethodChoice) -> None:
        inputs, needs = self._inputs, method.build().needs
        encoded = self._add(
            "encode",
            name,
            pieces.encode,
            method=method,
            subwords=self._subwords,
            train=self._part("train", inputs.train, needs),
            dev=self._part("dev", inputs.dev, needs),
        )
        model = self._add(
            "train", name, systems.train, encoded=encoded, method=method, setup=self._setup
        )
        system = System(
            method=method,
            pair=self._pair,
            tagger=self._taggers[self._pair.source] if needs.source_entities else None,
            setup=self._setup,
            subwords=self._subwords,
            encoded=encoded,
            dictionary=inputs.dictionary if needs.filling else None,
            beam=self._config.beam,
        )
        filling = self._filling if needs.filling else Filling()
        packaged = self._add(
            "package", name, systems.package, system=system, model=model, filling=filling
        )
        self.files[f"models/{name}"] = packaged, "model"

        for test, text in inputs.tests.items():
            source = self._side(test, text, 0, tagged=needs.source_entities)
            decoded = self._add(
                "decode",
                f"{name} {test}",
                systems.decode,
                system=system,
                model=model,
                source=source,
            )
            rows: dict[str, tuple[Filling | None, Output | None]] = {name: (filling, None)}
            if needs.filling:
                rows[f"{name}-unk"] = None, None
                rows[f"{name}-oracle"] = filling, self._oracle(test, text)
            for row, (fill, oracle) in rows.items():
                restored = self._add(
                    "restore",
                    f"{row} {test}",
                    systems.restore,
                    system=system,
                    decoded=decoded,
                    source=source,
                    filling=fill,
                    oracle=oracle,
                )
                self.files[self._translations(test, f"{row}.txt")] = restored, LINES
                output = Text(restored, source.length)
                tagged = self._tagged(f"tags of {row} {test}", output, self._pair.target, "score")
                self._entries[test].append(scores.Entry(row, row != name, tagged))

    def _score(self, name: str, test: Bitext) -> Output:
        target = self._pair.target
        return self._add(
            "score",
            name,
            scores.score,
            test=name,
            pair=self._pair,
            tagger=self._taggers[target],
            entries=sorted(self._entries[name], key=lambda entry: entry.bound),
            reference=self._side(name, test, 1),
            copied_source=self._tagged(f"{name} source as {target}", test.source, target),
            train_source=self._inputs.train.source,
            oracle=self._oracles.get(name),
        )
