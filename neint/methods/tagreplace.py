"""Tag-replace (Yan et al. 2018): the model sees `PER1`, and an NE translator fills in the name.

Of the n-best outputs, the best among those that drop the fewest tags is taken, a dictionary's names
counting first. Any other name whose tag is still missing is left out, never appended.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pydantic import Field

from ne_translator.engine import Hypothesis, Streams
from neint.methods.base import Fill, Knowledge, Method, Needs, Prepared, TrainingPair, Translation
from neint.methods.placeholders import mask, typed, unmask
from neint.text.sentence import ENTITY_TYPES, EntityType, Sentence, Span
from neint.text.vocabulary import Vocabulary

_TAGS_A_TYPE = 12


class _State(NamedTuple):
    sentence: Sentence
    tags: dict[Span, int]
    ordered: list[Span]

    def lost(self, ids: Sequence[int]) -> list[Span]:
        return [span for span in self.ordered if self.tags.get(span) not in ids]

    def best(self, nbest: Sequence[Hypothesis]) -> list[int]:
        outputs, tags = (one.ids for one in nbest), set(self.tags.values())
        return min(outputs, key=lambda ids: (len(self.lost(ids)), len(tags.difference(ids))))


class TagReplace(Method):
    needs = Needs(source_entities=True, entity_pairs=True, filling=True)

    types: tuple[EntityType, ...] = Field(default=ENTITY_TYPES, min_length=1)

    @property
    def tokens(self) -> tuple[str, ...]:
        return tuple(tag for type in dict.fromkeys(self.types) for tag in _tags(type))

    def prepare_pairs(
        self, pairs: Iterable[TrainingPair], vocabulary: Vocabulary, knowledge: Knowledge
    ) -> Iterator[tuple[Streams, Sequence[int]]]:
        for source, target, entity_pairs in pairs:
            partner = {source.entities[s]: target.entities[t] for s, t, _ in entity_pairs}
            tags = _number((entity for entity in partner if entity.type in self.types), vocabulary)
            target_tags = {partner[entity]: tag for entity, tag in tags.items()}
            yield [mask(source, tags, vocabulary)], mask(target, target_tags, vocabulary)

    def mark(self, sentence: Sentence, knowledge: Knowledge) -> Sentence:
        places = knowledge.find_ordered(sentence.text)
        ordered = [typed(place, sentence, knowledge.dictionary, self.types) for place in places]
        found = [entity for entity in sentence.entities if not any(map(entity.overlaps, ordered))]
        return sentence.with_entities(ordered + found)

    def prepare_sources(
        self, sentences: Sequence[Sentence], vocabulary: Vocabulary, knowledge: Knowledge
    ) -> list[Prepared]:
        prepared = []
        for sentence in sentences:
            tags = _number((e for e in sentence.entities if e.type in self.types), vocabulary)
            state = _State(sentence, tags, knowledge.ordered(sentence))
            prepared.append(Prepared([mask(sentence, tags, vocabulary)], state))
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
            {tag: (sentence.name(entity), entity.type) for entity, tag in tags.items()}
            for sentence, tags, _ in states
        ]
        return unmask(map(_State.best, states, outputs), masks, vocabulary, fill)


def _tags(type: str) -> Iterator[str]:
    return (f"{type}{index}" for index in range(1, _TAGS_A_TYPE + 1))


def _number(entities: Iterable[Span], vocabulary: Vocabulary) -> dict[Span, int]:
    """Give each entity the next tag of its type. One that no learned tag is left for stays text."""
    unused: dict[str, Iterator[str]] = {}
    tags = {}
    for entity in entities:
        tag = next(unused.setdefault(entity.type, _tags(entity.type)), None)
        if tag and tag not in vocabulary.unlearned:
            tags[entity] = vocabulary.ids[tag]
    return tags
