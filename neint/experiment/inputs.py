"""Checks a comparison's files before any work, and adds the steps that bring them into the run."""

from collections.abc import Sequence
from pathlib import Path

from ne_translator.names import Name
from neint.corpus.checks import Survey, check_lengths, check_parallel, survey
from neint.corpus.lines import read_lines
from neint.corpus.names import name_lines, read_names
from neint.errors import UserError
from neint.experiment.config import Config
from neint.experiment.graph import Content, Graph, Output
from neint.experiment.steps import texts
from neint.experiment.steps.texts import LINES, NAMES, Bitext, Text

_MOST_HELD_OUT = 2000
_FEWEST_PAIRS = 20


class Inputs:
    def __init__(self, config: Config, graph: Graph) -> None:
        self._graph, self._encoding = graph, config.encoding
        self.pair = config.languages()
        self.notes: list[str] = []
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

        def stored(part: Bitext) -> tuple[Path, Path]:
            return part.source.output / LINES, part.target.output / LINES

        self.settings = {
            "pair": str(self.pair),
            "encoding": "utf-8",
            "train": list(map(stored, train)),
            "dev": dev and stored(dev),
            "test": {name: stored(test) for name, test in tests.items()},
            **{
                key: output and output / NAMES
                for key, output in zip(
                    ("dictionary", "names", "oracle"),
                    (self.dictionary, self.names, self.oracle),
                    strict=True,
                )
            },
        }
        """The config's data settings, pointed at the run's own copies."""

        missing = [name for name, given in (("dev", dev), ("test", tests)) if not given]
        shares = self._deal(train, missing)
        self.train = shares["train"]
        self.dev = dev or shares["dev"]
        self.tests = tests or {"test": shares["test"]}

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

    def _deal(self, train: Sequence[Bitext], held_out: Sequence[str]) -> dict[str, Bitext]:
        """Join the training files, and split the missing dev and test sets off them."""
        total = sum(part.source.length for part in train)
        if total < _FEWEST_PAIRS:
            raise UserError(f"The training data has {total} pairs. {_FEWEST_PAIRS} is the least.")
        if len(train) == 1 and not held_out:
            return {"train": train[0]}
        size = min(total // 20, _MOST_HELD_OUT)
        self.notes += [f"No --{name}: holding out {size:,} training pairs." for name in held_out]
        shares = [size] * len(held_out)

        def gathered(name: str, share: int, side: int) -> Text:
            label, sides = f"{name}.{self.pair[side]} (split)", [part[side] for part in train]
            output = self._graph.add(
                "read", label, texts.gather, texts=sides, shares=shares, share=share
            )
            return Text(output, size if share else total - sum(shares))

        return {
            name: Bitext(gathered(name, share, 0), gathered(name, share, 1))
            for share, name in enumerate(["train", *held_out])
        }
