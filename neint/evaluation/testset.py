"""What outputs are scored against, and the outputs themselves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ne_translator.names import NameTable
from neint.evaluation.entities import TypedName
from neint.languages import Pair
from neint.methods.base import Translation
from neint.names.dictionary import Dictionary
from neint.names.pairing import Counterpart
from neint.text.sentence import Sentence


@dataclass(frozen=True)
class TestData:
    """Sequences go by line. A metric is left out when what it needs is None or empty."""

    __test__ = False

    name: str
    pair: Pair
    references: Sequence[Sequence[Sentence]]
    """Each line's references, of which there may be none."""
    tagger: str | None = None
    """What found the references' entities, if they have been marked."""
    source: Sequence[Sentence] | None = None
    source_is_tagged: bool = False
    variants: NameTable = field(default_factory=NameTable)
    """Targets that share a source are accepted for each other."""
    dictionary: Dictionary = field(default_factory=Dictionary)
    mentions: Sequence[Sequence[str]] | None = None
    """XC-Translate's gold mentions."""
    oracle: Sequence[Sequence[TypedName]] | None = None
    counterparts: Sequence[Mapping[str, Counterpart]] | None = None
    frequencies: Mapping[str, int] | None = None
    """How often each of the references' names stands in the training targets."""
    second_opinion: Sequence[Sequence[Sentence]] | None = None
    """The references as another tagger marks them."""

    def texts(self) -> list[list[str]]:
        """Each line's references, and then its source if there is one."""
        return [
            [one.text for one in (*references, *(self.source or [])[line : line + 1])]
            for line, references in enumerate(self.references)
        ]


class Output(NamedTuple):
    sentences: Sequence[Sentence]
    is_tagged: bool
    traces: Sequence[Translation] | None = None
    """For a method that masks names, what became of each."""
