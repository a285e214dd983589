"""Checks a comparison's files before any work, and adds the steps that bring them into the run."""

from collections.abc import Sequence
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any, NamedTuple

from ne_translator.names import Name
from neint.experiment.config import Config, Files, GivenLinks
from neint.experiment.graph import Content, Graph, Output
from neint.experiment.init import add_init
from neint.experiment.steps import texts
from neint.experiment.steps.texts import LINES, Bitext, TaggerName, Text, names_file
from neint.files.annotations import json_line, read_annotations
from neint.files.bitext import Side, sides
from neint.files.checks import Survey, check_lengths, check_parallel, survey
from neint.files.limits import CORPUS, TEST_SET, Limit
from neint.files.name_lists import digest_of_names, read_names
from neint.ner.choices import caveat, choose_taggers, map_paths
from neint.runtime.errors import UserError, unknown

_PAIRS_FOR_ONE_HELD_OUT = 20
_MOST_HELD_OUT = 2000
"""For each of the dev and test sets, if it is not given."""
_FEWEST_PAIRS = 20


class TestFiles(NamedTuple):
    source: Text
    references: list[Text]
    outputs: dict[str, Text]
    """Of systems from outside."""

    @property
    def bitext(self) -> Bitext:
        return Bitext(self.source, self.references[0])


def add_names(graph: Graph, label: str, names: list[Name]) -> tuple[Output, str]:
    """The step that stores a name list, and the list's digest."""
    digest = digest_of_names(names)
    return graph.add("read", label, texts.store_names, names=Content(digest, names)), digest


class Inputs:
    def __init__(self, config: Config, graph: Graph) -> None:
        self._graph, self._encoding = graph, config.encoding
        self.pair = config.languages()
        self.digests: dict[str, str] = {}
        self._surveys: dict[Output, Survey] = {}
        self.listed_names: list[Name] = []

        labels = [
            f"train-{n}" if len(config.train) > 1 else "train"
            for n in range(1, len(config.train) + 1)
        ]
        train = list(map(self._bitext, labels, config.train))
        dev = self._bitext("dev", config.dev) if config.dev else None
        tests = {name: self._parallel(name, files, TEST_SET) for name, files in config.test.items()}
        lists = {
            key: self._names(key, getattr(config, key))
            for key in ("dictionary", "names", "oracle", "variants")
        }
        self.dictionary, self.names, self.oracle, self.variants = lists.values()
        self.taggers = {
            lang: self._tagger(name) for lang, name in choose_taggers(config.ner, self.pair).items()
        }
        second = choose_taggers(config.second_ner, self.pair[1:], fill=False).get(self.pair.target)
        self.second_tagger = self._tagger(second) if second else None
        self.init = add_init(graph, config.init, self.pair) if config.init else None
        self.settings: dict[str, Any] = {
            "init": self.init and str(self.init.folder),
            "pair": self.pair.tag,
            "encoding": "utf-8",
            "train": list(map(_stored, train)),
            "dev": dev and _stored(dev),
            "test": {name: _stored(test) for name, test in tests.items()},
            "outputs": {system: {} for system in config.outputs},
            "ner": ",".join(f"{language}={one.value}" for language, one in self.taggers.items()),
            "second_ner": self.second_tagger and self.second_tagger.value,
            **{key: names_file(output) for key, output in lists.items()},
        }
        """The config's data settings, pointed at the run's own copies."""

        self._given_pairs = sum(part.source.length for part in train)
        self._pairs = min(self._given_pairs, config.max_pairs or self._given_pairs)
        if train and self._pairs < _FEWEST_PAIRS:
            raise UserError(
                f"The training data has {self._pairs} pairs. {_FEWEST_PAIRS} is the least."
            )
        size = sum(self._surveys[part.target.output].size for part in train)
        self.target_bytes = size * self._pairs // max(self._given_pairs, 1)
        needs_dev = not (dev or config.translator)
        self._held_out = ["dev"] if needs_dev else []
        if not tests:
            self._held_out.append("test")
        self._share = min(self._pairs // _PAIRS_FOR_ONE_HELD_OUT, _MOST_HELD_OUT)
        self.notes = [
            f"No --{name}: holding out {self._share:,} training pairs." for name in self._held_out
        ]
        caveats = (caveat(one.value, language) for language, one in self.taggers.items())
        self.notes += filter(None, caveats)
        self.corpus = self._split_bitext("train", train) if train else None
        """The training set. A translator that is not trained can do without."""
        self.dev = self._split_bitext("dev", train) if needs_dev else dev
        scored = tests or {"test": [*self._split_bitext("test", train)]}
        self.tests = {
            name: TestFiles(source, references, {})
            for name, (source, *references) in scored.items()
        }
        self.links = self._links(config.links) if config.links else None
        for system, files in config.outputs.items():
            self._add_outputs(system, files, list(tests))

    @property
    def train(self) -> Bitext:
        if self.corpus is None:
            raise UserError("There is no training data. Give it with --train SRC TGT.")
        return self.corpus

    def _bitext(self, label: str, files: Files) -> Bitext:
        if len(files) > 2:
            raise UserError(
                f"{label} has {len(files)} files. Only a test set takes several targets."
            )
        return Bitext(*self._parallel(label, files, CORPUS))

    def _parallel(self, label: str, files: Files, limit: Limit) -> list[Text]:
        first, *others = sides(files, self.pair, self._encoding, limit)
        source = self._text(f"{label}.{self.pair.source}", first, str(self.pair.source))
        language, targets = str(self.pair.target), []
        for number, side in enumerate(others, 1):
            suffix = f".{number}" if number > 1 else ""
            targets.append(self._text(f"{label}.{language}{suffix}", side, language))
        for target in targets:
            surveys = self._surveys[source.output], self._surveys[target.output]
            if source.output.finished and target.output.finished:  # their languages were checked
                check_lengths(*surveys)
            else:
                check_parallel(*surveys, self.pair)
        return [source, *targets]

    def _text(self, label: str, side: Side, language: str) -> Text:
        found = survey(side, side.lines())
        file = Content(found.digest, side)
        output = self._graph.add("read", label, texts.read_text, file=file, language=language)
        self._surveys[output], self.digests[label] = found, found.digest
        return Text(output, found.lines)

    def _names(self, key: str, path: Path | None) -> Output | None:
        if path is None:
            return None
        names = read_names(
            path, self.pair, encoding=self._encoding, is_dictionary=key == "dictionary"
        )
        if key == "names":
            self.listed_names = names
        output, self.digests[key] = add_names(self._graph, key, names)
        return output

    def _tagger(self, name: str) -> TaggerName:
        """A tagger of the user's own is copied into the run, and is known by its content."""

        def store(path: Path) -> Path:
            if path.is_dir():
                digest = sha256()
                for file in sorted(filter(Path.is_file, path.rglob("*"))):
                    with file.open("rb") as content:
                        digest.update(file_digest(content, "sha256").digest())
                stored = Content(digest.hexdigest(), path.absolute())
            else:
                lines = list(map(json_line, read_annotations(path, encoding=self._encoding)))
                stored = Content(survey(path, lines).digest, lines)
            output = self._graph.add("read", "tagger", texts.store_tagger, tagger=stored)
            keys.append(output.path.name)
            return output / texts.TAGGER

        keys: list[str] = []
        full = map_paths(name, store)
        return TaggerName(map_paths(name, lambda _: keys.pop(0)), full)

    def _add_outputs(self, system: str, files: Path | dict[str, Path], tests: list[str]) -> None:
        if not tests or (isinstance(files, Path) and len(tests) > 1):
            raise UserError(
                f"Say which test set outputs.{system} translates: {{TEST: FILE}}, with a --test."
            )
        by_test = {tests[0]: files} if isinstance(files, Path) else files
        for test, path in by_test.items():
            if test not in tests:
                raise unknown("test set", test, tests)
            text = self._text(
                f"{system} {test}",
                Side(path.absolute(), self._encoding, TEST_SET),
                str(self.pair.target),
            )
            check_lengths(self._surveys[self.tests[test].source.output], self._surveys[text.output])
            self.tests[test].outputs[system] = text
            self.settings["outputs"][system][test] = text.output / LINES

    def _links(self, given: GivenLinks) -> tuple[Text, Bitext]:
        """The user's links for the training set, and the tokens that they count."""
        links = self._text("links", Side(given.file.absolute(), self._encoding, CORPUS), "txt")
        tokenised = self._bitext("tokenized", given.tokenized) if given.tokenized else None
        for text in (links, *(tokenised or ())):
            if text.length != self._given_pairs:
                name = self._surveys[text.output].name
                raise UserError(
                    f"{name} has {text.length:,} lines for {self._given_pairs:,} training pairs."
                )
        self.settings["links"] = GivenLinks(
            file=links.output / LINES, tokenized=tokenised and _stored(tokenised)
        )
        tokens = self._split_bitext("train", [tokenised]) if tokenised else self.train
        return self._split("train", "links", [links]), tokens

    def _split_bitext(self, name: str, parts: Sequence[Bitext]) -> Bitext:
        by_side = zip(self.pair, zip(*parts, strict=True), strict=True)
        return Bitext(*(self._split(name, str(language), side) for language, side in by_side))

    def _split(self, name: str, side: str, files: Sequence[Text]) -> Text:
        """The training files' lines that make the set of this name: `train`, or a held-out one."""
        if len(files) == 1 and not self._held_out and self._pairs == self._given_pairs:
            return files[0]
        shares = [self._share] * len(self._held_out)
        share = ["train", *self._held_out].index(name)
        output = self._graph.add(
            "read",
            f"{name}.{side} (split)",
            texts.gather,
            texts=files,
            last=self._pairs,
            shares=shares,
            share=share,
        )
        return Text(output, self._share if share else self._pairs - sum(shares))


def _stored(sides: Sequence[Text]) -> Files:
    return tuple(text.output / LINES for text in sides)
