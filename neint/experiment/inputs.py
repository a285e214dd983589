"""Checks a comparison's files before any work, and adds the steps that bring them into the run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ne_translator.names import Name
from neint.corpus.checks import Survey, check_lengths, check_parallel, survey
from neint.corpus.lines import read_lines
from neint.corpus.names import name_lines, read_names
from neint.errors import UserError
from neint.experiment.config import Config, GivenLinks
from neint.experiment.graph import Content, Graph, Output
from neint.experiment.steps import texts
from neint.experiment.steps.texts import LINES, NAMES, Bitext, Text

_MOST_HELD_OUT = 2000
_FEWEST_PAIRS = 20


class Inputs:
    def __init__(self, config: Config, graph: Graph) -> None:
        self._graph, self._encoding = graph, config.encoding
        self.pair = config.languages()
        self.digests: dict[str, str] = {}
        self._surveys: dict[Output, Survey] = {}

        several = len(config.train) > 1
        train = [
            self._bitext(f"train-{number}" if several else "train", files)
            for number, files in enumerate(config.train, 1)
        ]
        dev = self._bitext("dev", config.dev) if config.dev else None
        tests = {name: self._bitext(name, files) for name, files in config.test.items()}
        self.listed_names: list[Name] = []
        self.dictionary = self._names("dictionary", config.dictionary)
        self.names = self._names("names", config.names)
        self.oracle = self._names("oracle", config.oracle)
        self.target_bytes = sum(self._surveys[part.target.output].size for part in train)
        self.settings: dict[str, Any] = {
            "pair": str(self.pair),
            "encoding": "utf-8",
            "train": list(map(_stored, train)),
            "dev": dev and _stored(dev),
            "test": {name: _stored(test) for name, test in tests.items()},
            "dictionary": self.dictionary and self.dictionary / NAMES,
            "names": self.names and self.names / NAMES,
            "oracle": self.oracle and self.oracle / NAMES,
        }
        """The config's data settings, pointed at the run's own copies."""

        self._pairs = sum(part.source.length for part in train)
        if self._pairs < _FEWEST_PAIRS:
            raise UserError(
                f"The training data has {self._pairs} pairs. {_FEWEST_PAIRS} is the least."
            )
        self._held_out = [name for name, given in (("dev", dev), ("test", tests)) if not given]
        self._share = min(self._pairs // 20, _MOST_HELD_OUT)
        self.notes = [
            f"No --{name}: holding out {self._share:,} training pairs." for name in self._held_out
        ]
        self.train = self._split_bitext("train", train)
        self.dev = dev or self._split_bitext("dev", train)
        self.tests = tests or {"test": self._split_bitext("test", train)}
        self.links = self._links(config.links) if config.links else None

    def _bitext(self, label: str, files: tuple[Path, Path]) -> Bitext:
        source, target = map(self._text, [label, label], files, self.pair)
        surveys = self._surveys[source.output], self._surveys[target.output]
        if source.output.finished and target.output.finished:  # their languages have been checked
            check_lengths(*surveys)
        else:
            check_parallel(*surveys, self.pair)
        return Bitext(source, target)

    def _text(self, label: str, path: Path, language: str) -> Text:
        found = survey(path, read_lines(path, self._encoding))
        file = Content(found.digest, (path.absolute(), self._encoding))
        name = f"{label}.{language}"
        output = self._graph.add("read", name, texts.read_text, file=file, language=language)
        self._surveys[output], self.digests[name] = found, found.digest
        return Text(output, found.lines)

    def _names(self, label: str, path: Path | None) -> Output | None:
        if path is None:
            return None
        names = read_names(
            path, self.pair, encoding=self._encoding, is_dictionary=label == "dictionary"
        )
        if label == "names":
            self.listed_names = names
        self.digests[label] = digest = survey(path, name_lines(names)).digest
        return self._graph.add("read", label, texts.store_names, names=Content(digest, names))

    def _links(self, given: GivenLinks) -> tuple[Text, Bitext]:
        """The user's links for the training set, and the tokens that they count."""
        links = self._text("links", given.file, "txt")
        tokenised = self._bitext("tokenized", given.tokenized) if given.tokenized else None
        for text in (links, *(tokenised or ())):
            if text.length != self._pairs:
                name = self._surveys[text.output].name
                raise UserError(
                    f"{name} has {text.length:,} lines, and the training data {self._pairs:,}."
                )
        self.settings["links"] = GivenLinks(
            file=links.output / LINES, tokenized=tokenised and _stored(tokenised)
        )
        tokens = self._split_bitext("train", [tokenised]) if tokenised else self.train
        return self._split("train", "links", [links]), tokens

    def _split_bitext(self, name: str, parts: Sequence[Bitext]) -> Bitext:
        sides = zip(self.pair, zip(*parts, strict=True), strict=True)
        return Bitext(*(self._split(name, language, side) for language, side in sides))

    def _split(self, name: str, side: str, files: Sequence[Text]) -> Text:
        """The training files' lines that make the set of this name: `train`, or a held-out one."""
        if len(files) == 1 and not self._held_out:
            return files[0]
        shares = [self._share] * len(self._held_out)
        share = ["train", *self._held_out].index(name)
        label = f"{name}.{side} (split)"
        output = self._graph.add(
            "read", label, texts.gather, texts=files, shares=shares, share=share
        )
        return Text(output, self._share if share else self._pairs - sum(shares))


def _stored(part: Bitext) -> tuple[Path, Path]:
    return part.source.output / LINES, part.target.output / LINES
