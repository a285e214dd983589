"""Tag-replace (Yan et al. 2018): the model sees `PER1`, and an NE translator fills in the name.

Of the n-best outputs, the best among those that drop the fewest placeholders is taken, a
dictionary's names counting first. Any other name that is still missing is left out, never appended.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pydantic import Field

from ne_translator.engine import Hypothesis, Streams
from neint.backends.carriers import PLACEHOLDERS, STAND_IN
from neint.methods.base import Carriage, Method, Needs, Prepared, TrainingPair, Translation
from neint.methods.placeholders import mask, unmask
from neint.names.filling import Fill
from neint.names.knowledge import Knowledge
from neint.text.sentence import ENTITY_TYPES, EntityType, Sentence, Span
from neint.text.vocabulary import Vocabulary

_PLACEHOLDERS_A_TYPE = 12


class _State(NamedTuple):
    sentence: Sentence
    placeholders: dict[Span, int]

    def lost(self, ids: Sequence[int]) -> list[Span]:
        return [span for span in self.sentence.required if self.placeholders.get(span) not in ids]

    def best(self, nbest: Sequence[Hypothesis]) -> list[int]:
        outputs, placeholders = (one.ids for one in nbest), set(self.placeholders.values())
        return min(
            outputs, key=lambda ids: (len(self.lost(ids)), len(placeholders.difference(ids)))
        )


class TagReplace(Method):
    needs = Needs(source_entities=True, entity_pairs=True, filling=True)

    types: tuple[EntityType, ...] = Field(default=ENTITY_TYPES, min_length=1)

    @property
    def tokens(self) -> tuple[str, ...]:
        return tuple(
            placeholder for type in dict.fromkeys(self.types) for placeholder in _of_type(type)
        )

    def carriage(self) -> Carriage:
        return Carriage((*PLACEHOLDERS, STAND_IN), every=self.types, insists=True)

    def prepare_pairs(
        self, pairs: Iterable[TrainingPair], vocabulary: Vocabulary, knowledge: Knowledge
    ) -> Iterator[tuple[Streams, Sequence[int]]]:
        for source, target, entity_pairs in pairs:
            partner = {source.entities[s]: target.entities[t] for s, t, _ in entity_pairs}
            placeholders = _number(
                (entity for entity in partner if entity.type in self.types), vocabulary
            )
            in_target = {
                partner[entity]: placeholder for entity, placeholder in placeholders.items()
            }
            subwords = vocabulary.subwords
            yield [mask(source, placeholders, subwords)], mask(target, in_target, subwords.target)

    def mark(self, sentence: Sentence, knowledge: Knowledge) -> Sentence:
        """A required name is masked whatever its type, as the first of `types` if need be."""
        required = [
            span if span.type in self.types else span._replace(type=self.types[0])
            for span in sentence.required
        ]
        found = [entity for entity in sentence.entities if not any(map(entity.overlaps, required))]
        return sentence.with_entities(required + found, required)

    def prepare_sources(
        self, sentences: Sequence[Sentence], vocabulary: Vocabulary, knowledge: Knowledge
    ) -> list[Prepared]:
        prepared = []
        for sentence in sentences:
            placeholders = _number(
                (e for e in sentence.entities if e.type in self.types), vocabulary
            )
            state = _State(sentence, placeholders)
            prepared.append(Prepared([mask(sentence, placeholders, vocabulary.subwords)], state))
        return prepared

    def dropped(
        self, nbest: Sequence[Hypothesis], state: _State, vocabulary: Vocabulary
    ) -> list[Span]:
        return state.lost(state.best(nbest))

    def restore(
        self,
        outputs: Sequence[Sequence[Hypothesis]],
        states: Sequence[_State],
        vocabulary: Vocabulary,
        fill: Fill,
    ) -> list[Translation]:
        masks = [
            {
                placeholder: (sentence.name(entity), entity.type)
                for entity, placeholder in placeholders.items()
            }
            for sentence, placeholders in states
        ]
        return unmask(map(_State.best, states, outputs), masks, vocabulary, fill)


def _of_type(type: str) -> Iterator[str]:
    return (f"{type}{index}" for index in range(1, _PLACEHOLDERS_A_TYPE + 1))


def _number(entities: Iterable[Span], vocabulary: Vocabulary) -> dict[Span, int]:
    """Give each entity the next placeholder of its type. With none left, it stays text."""
    unused: dict[str, Iterator[str]] = {}
    placeholders = {}
    for entity in entities:
        placeholder = next(unused.setdefault(entity.type, _of_type(entity.type)), None)
        if placeholder and placeholder not in vocabulary.unlearned:
            placeholders[entity] = vocabulary.ids[placeholder]
    return placeholders
