"""The steps that all of a comparison's systems share. Asking for one twice gives the same step."""

from functools import cached_property

from neint.experiment.config import Config
from neint.experiment.graph import Graph, Output
from neint.experiment.inputs import Inputs, TestFiles
from neint.experiment.picks import recipe_of, target_tokens
from neint.experiment.steps import learning, pieces, texts, tuning
from neint.experiment.steps.systems import FillSources
from neint.experiment.steps.texts import Bitext, TaggerName, Text
from neint.languages import Language
from neint.methods.base import Needs
from neint.names.pairing import Pairing
from neint.ner.choices import PLACES
from neint.ner.noise import Noise
from neint.ner.pipelines import RELEASE

_SHARD_LINES = 25_000
_MOST_SHARDS = 64
_TRAIN_TOKENS_A_DEV_TOKEN = 60
"""A dev set of this size is read six times in a short fine-tuning, at little cost."""


class Preparation:
    def __init__(self, config: Config, inputs: Inputs, graph: Graph) -> None:
        self._config, self._inputs, self._add = config, inputs, graph.add
        self._pair = inputs.pair

    @cached_property
    def subwords(self) -> Output:
        if init := self._inputs.init:
            return self._add("subwords", "", tuning.take_subwords, init=init)
        train, size = self._inputs.train, self._config.subwords
        assert size
        return self._add("subwords", "", pieces.learn_subwords, train=train, size=size)

    def _tagged(
        self, label: str, text: Text, tagger: TaggerName, language: Language, stage: str = "tag"
    ) -> Text:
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
                language=language,
                pipelines=RELEASE,
            )
            for number, start in enumerate(starts, 1)
        ]
        return text._replace(shards=shards)

    def tagged_source(self, label: str, text: Text) -> Text:
        language = self._pair.source
        return self._tagged(f"{label}.{language}", text, self._inputs.taggers[language], language)

    def both_tagged(self, label: str, part: Bitext) -> Bitext:
        source = self.tagged_source(label, part.source)
        target = self.tagged_target(f"{label}.{self._pair.target}", part.target, source)
        return Bitext(source, target)

    def tagged_target(self, label: str, text: Text, source: Text, stage: str = "tag") -> Text:
        """A language with no trained tagger also takes the names of its tagged `source`."""
        language = self._pair.target
        tagger = self._inputs.taggers[language]
        tagged = self._tagged(label, text, tagger, language, stage)
        if tagger.value != PLACES:
            return tagged
        both = Bitext(source, tagged)
        carried = self._add(
            stage, f"{label} by sound", texts.carry_names, text=both, pair=self._pair
        )
        return text._replace(shards=[carried])

    def second_opinion(self, label: str, text: Text, tagger: TaggerName) -> Text:
        return self._tagged(f"{label}.{self._pair.target} again", text, tagger, self._pair.target)

    def selection(self, label: str, part: Bitext) -> Output:
        """A fine-tuning that is too short for the corpus takes the pairs that have names."""
        usable = self._usable(label, part)
        if not self._inputs.init:
            return usable
        recipe = recipe_of(self._config, self._inputs)
        tokens = recipe.updates * recipe.batch_tokens
        if tokens >= target_tokens(self._inputs):
            return usable
        return self._add(
            "subwords",
            f"{label} with names",
            pieces.prefer_names,
            source=self.tagged_source(label, part.source),
            selection=usable,
            tokens=tokens if label == "train" else tokens // _TRAIN_TOKENS_A_DEV_TOKEN,
        )

    def _usable(self, label: str, part: Bitext) -> Output:
        return self._add(
            "subwords",
            f"of {label}",
            pieces.select,
            text=part,
            subwords=self.subwords,
            max_pieces=self._config.max_pieces,
        )

    def part(
        self, label: str, part: Bitext, needs: Needs, noise: Noise | None = None
    ) -> pieces.TrainingSet:
        source = self.tagged_source(label, part.source) if needs.source_entities else part.source
        target = self.both_tagged(label, part).target if needs.entity_pairs else part.target
        if noise and source.shards:
            spoilt = self._add("tag", f"{label} noise", texts.corrupt, text=source, noise=noise)
            source = source._replace(shards=[spoilt])
        text = Bitext(source, target)
        entity_pairs = self._entity_pairs(label, text) if needs.entity_pairs else None
        plain, selection = self._usable(label, part), self.selection(label, part)
        return pieces.TrainingSet(text, plain, selection, entity_pairs)

    def _links(self, pairing: Pairing, *, of_train: bool) -> Output:
        """For the training or the dev set. The dev set is too small to align alone."""
        inputs = self._inputs
        if of_train and inputs.links:
            given, tokens = inputs.links
            return self._add(
                "align",
                "given links",
                learning.take_links,
                links=given,
                text=inputs.train,
                tokenised=tokens,
            )
        parts = [inputs.train, *filter(None, [inputs.dev])]
        if pairing == "joined":
            parts = list(map(self.both_tagged, ("train", "dev"), parts))
        aligner = self._config.aligner
        return self._add(
            "align", "words", learning.link, parts=parts, pairing=pairing, aligner=aligner
        )

    def _entity_pairs(self, label: str, tagged: Bitext) -> Output:
        config, inputs, is_train = self._config, self._inputs, label == "train"
        return self._add(
            "align",
            f"{label} entities",
            learning.pair_names,
            part=tagged,
            links=self._links(config.pairing, of_train=is_train),
            first=0 if is_train else inputs.train.source.length,
            pairing=config.pairing,
            pair=self._pair,
        )

    @cached_property
    def _lexicon(self) -> Output:
        train = self.both_tagged("train", self._inputs.train)
        pairs, pairing = self._entity_pairs("train", train), self._config.pairing
        return self._add(
            "align",
            "lexicon",
            learning.make_lexicon,
            part=train,
            pairs=pairs,
            pairing=pairing,
            pair=self._pair,
        )

    @cached_property
    def memory(self) -> Output | None:
        """Of the training set and the name list, if there is either."""
        if self._inputs.corpus is None:
            names = self._inputs.names
            return names and self._add(
                "align", "memory", learning.make_list_memory, names=names, pair=self._pair
            )
        return self._add(
            "align",
            "memory",
            learning.make_memory,
            part=self.both_tagged("train", self._inputs.train),
            links=self._links("links", of_train=True),
            names=self._inputs.names,
            pair=self._pair,
        )

    def filling(self, needs: Needs, seed: int) -> FillSources:
        config, listed = self._config, self._inputs.names
        tables = FillSources() if needs.memory else FillSources(self._lexicon, listed)
        if self._pair.shares_script:
            return tables
        assert config.size
        model = self._add(
            "name-model",
            "",
            learning.train_names,
            lists=[listed, self._lexicon] if listed else [self._lexicon],
            pair=self._pair,
            recipe=config.name_model.recipe(config.name_model_engine, config.size),
            seed=seed,
        )
        return tables._replace(model=model)

    def aligned_test(self, name: str, test: TestFiles) -> Output:
        """The test set's entities, linked between the source and the first reference."""
        return self._add(
            "align",
            name,
            learning.align_test,
            train=self._inputs.corpus,
            test=self.both_tagged(name, test.bitext),
            aligner=self._config.aligner,
        )

    def oracle(self, name: str, test: TestFiles) -> Output:
        if self._inputs.oracle is None:
            return self.aligned_test(name, test)
        return self._add(
            "align",
            f"{name} oracle",
            learning.list_oracle,
            names=self._inputs.oracle,
            test=self.both_tagged(name, test.bitext),
            language=self._pair.target,
        )
