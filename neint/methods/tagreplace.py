"""Tag-replace (Yan et al. 2018): the model sees `PER1`, and an NE translator fills in the name.

No tag reaches the user. Of the n-best outputs, the best among those that drop the fewest tags is
taken. A name whose tag is still missing is left out, never appended. A repeated tag is filled each
time, and an invented one is removed.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from pydantic import Field

from ne_translator.engine import Hypothesis, Streams
from ne_translator.names import NameTable
from neint.methods.base import (
    Fill,
    Method,
    Needs,
    Prepared,
    Request,
    TagTrace,
    TrainingPair,
    Translation,
)
from neint.text.matching import NameFinder
from neint.text.sentence import ENTITY_TYPES, EntityType, Sentence, Span
from neint.text.vocabulary import Vocabulary

_TAGS_A_TYPE = 12
Masked = dict[int, tuple[str, str]]
"""The name and type behind each tag's id."""


class TagReplace(Method):
    needs = Needs(source_entities=True, entity_pairs=True, filling=True)

    types: tuple[EntityType, ...] = Field(default=ENTITY_TYPES, min_length=1)

    @property
    def tokens(self) -> tuple[str, ...]:
        return tuple(tag for type in dict.fromkeys(self.types) for tag in _tags(type))

    def prepare_pairs(
        self, pairs: Iterable[TrainingPair], vocabulary: Vocabulary
    ) -> Iterator[tuple[Streams, Sequence[int]]]:
        for source, target, entity_pairs in pairs:
            partner = {source.entities[s]: target.entities[t] for s, t, _ in entity_pairs}
            tags = _number((entity for entity in partner if entity.type in self.types), vocabulary)
            target_tags = {partner[entity]: tag for entity, tag in tags.items()}
            yield [_mask(source, tags, vocabulary)], _mask(target, target_tags, vocabulary)

    def prepare_sources(
        self, sentences: Sequence[Sentence], vocabulary: Vocabulary, dictionary: NameTable
    ) -> list[Prepared]:
        finder = NameFinder(dictionary)
        prepared = []
        for sentence in sentences:
            ordered = [self._typed(at, sentence, dictionary) for at in finder.find(sentence.text)]
            found = [
                entity
                for entity in sentence.entities
                if entity.type in self.types and not any(map(entity.overlaps, ordered))
            ]
            tags = _number(sorted(ordered + found), vocabulary)
            masked = {tag: (sentence.name(entity), entity.type) for entity, tag in tags.items()}
            prepared.append(Prepared([_mask(sentence, tags, vocabulary)], masked))
        return prepared

    def _typed(self, place: range, sentence: Sentence, dictionary: NameTable) -> Span:
        """A dictionary's name is masked whatever the tagger saw, as a type that the model knows."""
        span = Span(place.start, place.stop, self.types[0])
        types = [
            *(entity.type for entity in sentence.entities if entity.overlaps(span)),
            *(entry.type for entry in dictionary.variants(sentence.name(span))),
        ]
        return span._replace(type=next((type for type in types if type in self.types), span.type))

    def restore(
        self,
        outputs: Sequence[Sequence[Hypothesis]],
        states: Sequence[Masked],
        vocabulary: Vocabulary,
        fill: Fill,
    ) -> list[Translation]:
        requests = [
            Request(i, *name) for i, masked in enumerate(states) for name in masked.values()
        ]
        answers = iter(fill(requests))
        translations = []
        for nbest, masked in zip(outputs, states, strict=True):
            ids = min((one.ids for one in nbest), key=lambda ids: len(masked.keys() - ids))
            written = Counter(filter(vocabulary.is_reserved, ids))
            traces = {
                tag: TagTrace(*name, *next(answers), written[tag]) for tag, name in masked.items()
            }
            invented = sum(count for tag, count in written.items() if tag not in masked)
            text = _unmask(ids, traces, vocabulary)
            translations.append(Translation(text, list(traces.values()), invented))
        return translations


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


def _mask(sentence: Sentence, tags: Mapping[Span, int], vocabulary: Vocabulary) -> list[int]:
    stretches = vocabulary.subwords.cut(sentence.with_entities(tags), attach_spaces=False)
    return [id for ids, entity in stretches for id in ([tags[entity]] if entity else ids)]


def _unmask(ids: Sequence[int], traces: Mapping[int, TagTrace], vocabulary: Vocabulary) -> str:
    text = ""
    for reserved, run in groupby(ids, vocabulary.is_reserved):
        if not reserved:
            text += vocabulary.subwords.join(list(run))
        elif fillings := [traces[tag].filling for tag in run if tag in traces]:
            text += "".join(fillings)
        else:
            text = text.removesuffix(" ")  # the space before an invented tag goes with it
    return text.removeprefix(" ")
