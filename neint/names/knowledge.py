"""All that a system knows about names before it sees a line, and the files that hold it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ne_translator.memory import Memory
from neint.languages import Pair
from neint.names.dictionary import Dictionary
from neint.names.matching import Matcher
from neint.names.spotting.spotter import Spotter
from neint.names.tokens import Strictness

MEMORY = "memory.json"
NAME_FILES = ("dictionary.tsv", "lexicon.tsv", "names.tsv", "guesses.tsv", "name-model", MEMORY)
"""In a model folder, which has only those that its method uses."""


class NameFiles(NamedTuple):
    """Where each source of names is stored. Any may be absent."""

    dictionary: Path | None = None
    lexicon: Path | None = None
    names: Path | None = None
    guesses: Path | None = None
    model: Path | None = None
    memory: Path | None = None

    @classmethod
    def in_folder(cls, folder: Path) -> NameFiles:
        return cls(*(folder / file for file in NAME_FILES))

    def existing(self) -> NameFiles:
        return NameFiles(*(path if path and path.exists() else None for path in self))


@dataclass(frozen=True)
class Knowledge:
    """The dictionary, the memory and the spotter that a method may use."""

    pair: Pair
    dictionary: Dictionary = field(default_factory=Dictionary)
    memory: Memory = field(default_factory=Memory)

    @classmethod
    def load(cls, files: NameFiles, pair: Pair, dictionary: Dictionary | None = None) -> Knowledge:
        """`dictionary` goes before the one among the files."""
        stored = Dictionary.load(files.dictionary, pair)
        memory = Memory.load(files.memory) if files.memory else Memory()
        return cls(pair, dictionary.before(stored) if dictionary else stored, memory)

    @cached_property
    def spotter(self) -> Spotter:
        return Spotter(self.memory, self.pair)

    @cached_property
    def remembered_targets(self) -> Matcher:
        """Finds memory's translations in a training target."""
        return Matcher.of(self.memory.entries.targets(), self.pair.target, Strictness.GENITIVE)
