"""What a method is: a few small functions, and a declaration of what it needs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from pydantic import BaseModel, ConfigDict

from aligner.entities import EntityPair
from ne_translator.engine import Factors, Hypothesis, Streams
from neint.backends.carriers import Carrier
from neint.names.filling import Fill, FilledPart
from neint.names.knowledge import Knowledge
from neint.runtime.errors import UserError
from neint.text.sentence import Sentence, Span
from neint.text.vocabulary import Vocabulary

RESERVED_TAG = "tag"
"""The carrier of a model that neint trained."""
APART = "apart"
"""In the place of a carrier: the words before and after the name were translated on their own."""


@dataclass(frozen=True)
class Needs:
    source_entities: bool = False
    """Sources come tagged."""
    entity_pairs: bool = False
    """Training pairs come with both sides tagged, and their entities paired."""
    memory: bool = False
    """The spotter and the filling draw on all that the corpus and the name list say of names."""
    filling: bool = False
    """`restore` asks for names. The method then obeys a dictionary, and has bounds."""


class Carriage(NamedTuple):
    """How a method takes names through a translator that cannot be trained."""

    carriers: tuple[Carrier, ...] = ()
    """In the order in which they are tried. With none, the translator is left alone."""
    every: tuple[str, ...] = ()
    """The types of which it takes every name, and not only those that a list or memory settles."""
    insists: bool = False
    """Whether the words around a required name are translated apart, if no carrier takes it."""
    watches: bool = False
    """Whether it puts right the other names that the translator translates or respells."""


class TrainingPair(NamedTuple):
    source: Sentence
    target: Sentence
    entity_pairs: Sequence[EntityPair] = ()


class Prepared(NamedTuple):
    streams: Streams
    state: Any = None
    """Whatever `restore` needs to know about this sentence."""


class NameTrace(NamedTuple):
    """What became of a masked entity."""

    name: str
    type: str
    filling: str
    origin: str
    written: int
    """How often the model wrote its placeholder: 0 is dropped, and 2 or more is repeated."""
    parts: Sequence[FilledPart] = ()
    carrier: str = RESERVED_TAG
    """What took it through the translator."""


class Translation(NamedTuple):
    text: str
    tags: Sequence[NameTrace] = ()
    invented: int = 0
    """Placeholders in the model's output that the source did not have."""
    untranslated: int = 0
    """Parts of the line that got no usable reply, and are left as the source has them."""

    @property
    def apart(self) -> int:
        """The names that only the last resort kept."""
        return sum(name.carrier == APART for name in self.tags)


class Method(BaseModel):
    """A way to handle names. Its fields are its settings. As it stands, it does nothing to them."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    needs: ClassVar[Needs] = Needs()
    version: ClassVar[int] = 1
    """Raise it when the models that it has trained no longer suit it. They are then refused."""

    @property
    def factors(self) -> Factors:
        return Factors()

    @property
    def tokens(self) -> tuple[str, ...]:
        """The reserved tokens, which no text can spell."""
        return ()

    def carriage(self) -> Carriage:
        """A method that also works with no training overrides this."""
        raise UserError(
            f"The method {type(self).__name__} changes how a model is trained, and --translator "
            "trains none."
        )

    def prepare_pairs(
        self, pairs: Iterable[TrainingPair], vocabulary: Vocabulary, knowledge: Knowledge
    ) -> Iterator[tuple[Streams, Sequence[int]]]:
        """Give each training pair's source streams and target ids."""
        for pair in pairs:
            target = vocabulary.subwords.target.encode(pair.target.text)
            yield self.encode(pair.source, vocabulary), target

    def mark(self, sentence: Sentence, knowledge: Knowledge) -> Sentence:
        """Give a line to translate its final entities. No cut into parts falls inside one.

        A method that fills in names keeps the sentence's `required` ones among them.
        """
        return sentence

    def prepare_sources(
        self, sentences: Sequence[Sentence], vocabulary: Vocabulary, knowledge: Knowledge
    ) -> list[Prepared]:
        """Give the model's input for each sentence to translate."""
        return [Prepared(self.encode(sentence, vocabulary)) for sentence in sentences]

    def dropped(
        self, nbest: Sequence[Hypothesis], state: Any, vocabulary: Vocabulary
    ) -> list[Span]:
        """The entities that the outputs lack, and that are worth another try in smaller parts."""
        return []

    def restore(
        self,
        outputs: Sequence[Sequence[Hypothesis]],
        states: Sequence[Any],
        vocabulary: Vocabulary,
        fill: Fill,
    ) -> list[Translation]:
        """Make text of each sentence's n-best outputs."""
        texts = ([id for id in nbest[0].ids if not vocabulary.is_reserved(id)] for nbest in outputs)
        return [Translation(vocabulary.subwords.decode(ids)) for ids in texts]

    def encode(self, source: Sentence, vocabulary: Vocabulary) -> Streams:
        """The one thing to override in a method that only marks up the source."""
        return [vocabulary.subwords.encode(source.text)]
