"""The hybrid method: one model that reads each name in the form that suits it.

A name that training showed often is left as text, so that the model can choose among its variants
and inflect it. Any other is masked by a tag, which the NE translator fills. A factor is its type.
"""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ne_translator.engine import Factors, Hypothesis, Streams
from ne_translator.memory import FAMILIAR, Entry
from ne_translator.names import lookup_key
from neint.methods.base import Fill, Knowledge, Method, Needs, Prepared, TrainingPair, Translation
from neint.methods.placeholders import mask, typed, unmask
from neint.names.spotting.claims import UNTYPED
from neint.text.sentence import ENTITY_TYPES, Sentence, Span
from neint.text.vocabulary import Vocabulary
from neint.text.words import is_boundary

_TAGS = tuple(f"NAME{index}" for index in range(1, 17))
_TYPES = (UNTYPED, *ENTITY_TYPES)
_UNKNOWN = Entry([], None, is_sure=False, seen=0, kept=0)


class _Slot(NamedTuple):
    """A name in a sentence to translate."""

    span: Span
    name: str
    tag: int | None
    targets: Sequence[str]
    """What may stand for it in the output, besides its tag."""
    is_ordered: bool


class Hybrid(Method):
    needs = Needs(source_entities=True, memory=True, filling=True)

    @property
    def factors(self) -> Factors:
        return Factors((1 + len(_TYPES),))

    @property
    def tokens(self) -> tuple[str, ...]:
        return _TAGS

    def prepare_pairs(
        self, pairs: Iterable[TrainingPair], vocabulary: Vocabulary, knowledge: Knowledge
    ) -> Iterator[tuple[Streams, Sequence[int]]]:
        """A pair with a name to mask comes twice, each time with its masks drawn anew."""
        draw, ids = random.Random(0), list(vocabulary.ids.values())
        for source, target, _ in pairs:
            source = knowledge.spotter.spot(source)
            entries = _entries(source, knowledge)
            places = _places(entries, target.text)
            for _ in range(1 if all(entries[span].is_familiar for span in places) else 2):
                masked = [span for span in places if draw.random() < _share_masked(entries[span])]
                # Numbering starts anywhere, so that the last tag is learned as well as the first.
                first = draw.randrange(len(ids))
                tags = dict(zip(masked, ids[first:] + ids[:first], strict=False))
                written = {places[span]: tag for span, tag in tags.items()}
                yield _encode(source, tags, vocabulary), mask(target, written, vocabulary)

    def mark(self, sentence: Sentence, knowledge: Knowledge) -> Sentence:
        places = knowledge.find_ordered(sentence.text)
        ordered = [typed(place, sentence, knowledge.dictionary, _TYPES) for place in places]
        return knowledge.spotter.spot(sentence, ordered)

    def prepare_sources(
        self, sentences: Sequence[Sentence], vocabulary: Vocabulary, knowledge: Knowledge
    ) -> list[Prepared]:
        ids = [id for tag, id in vocabulary.ids.items() if tag not in vocabulary.unlearned]
        always = () if knowledge.spotter.pair.shares_script else ("PER",)
        prepared = []
        for sentence in sentences:
            ordered = knowledge.ordered(sentence)
            entries = _entries(sentence, knowledge) | dict.fromkeys(ordered, _UNKNOWN)
            masked = (at for at, one in entries.items() if at.type in always or not one.is_familiar)
            tags = dict(zip(masked, ids, strict=False))  # a name with no tag left for it stays text
            slots = [
                _Slot(span, sentence.name(span), tags.get(span), entry.targets, span in ordered)
                for span, entry in entries.items()
            ]
            prepared.append(Prepared(_encode(sentence, tags, vocabulary), slots))
        return prepared

    def dropped(
        self, nbest: Sequence[Hypothesis], state: Sequence[_Slot], vocabulary: Vocabulary
    ) -> list[Span]:
        return [slot.span for slot in _missing(_best(nbest, state, vocabulary), state, vocabulary)]

    def restore(
        self,
        outputs: Sequence[Sequence[Hypothesis]],
        states: Sequence[Sequence[_Slot]],
        vocabulary: Vocabulary,
        fill: Fill,
    ) -> list[Translation]:
        chosen = [_best(*both, vocabulary) for both in zip(outputs, states, strict=True)]
        masks = [{s.tag: (s.name, s.span.type) for s in slots if s.tag} for slots in states]
        return unmask(chosen, masks, vocabulary, fill)


def _entries(sentence: Sentence, knowledge: Knowledge) -> dict[Span, Entry]:
    recall = knowledge.spotter.memory.entries.get
    return {at: recall(lookup_key(sentence.name(at))) or _UNKNOWN for at in sentence.entities}


def _share_masked(entry: Entry) -> float:
    """The more familiar a name, the more often training leaves it for the model to learn."""
    return max(0.15, 0.9 / (1 + entry.kept / FAMILIAR))


def _places(entries: Mapping[Span, Entry], target: str) -> dict[Span, Span]:
    """Where a training target has each name's translation."""
    places: dict[Span, Span] = {}
    for span, entry in entries.items():
        found = (place for text in entry.targets for place in _inflected(text, target))
        if place := next((p for p in found if not any(map(p.overlaps, places.values()))), None):
            places[span] = place
    return places


def _inflected(name: str, text: str) -> Iterator[Span]:
    """Where a name stands as a word, or before a genitive s, which the model learns to add."""
    start = text.find(name)
    while start >= 0:
        end = start + len(name)
        if is_boundary(text, start) and is_boundary(text, end + text.startswith("s", end)):
            yield Span(start, end, UNTYPED)
        start = text.find(name, end)


def _encode(sentence: Sentence, tags: Mapping[Span, int], vocabulary: Vocabulary) -> Streams:
    ids: list[int] = []
    types: list[int] = []
    for pieces, span in vocabulary.subwords.cut(sentence):
        ids += [tags[span]] if span and span in tags else pieces
        types += [1 + _TYPES.index(span.type) if span else 0] * (len(ids) - len(types))
    return ids, types


def _missing(ids: Sequence[int], slots: Sequence[_Slot], vocabulary: Vocabulary) -> list[_Slot]:
    text = vocabulary.subwords.join([id for id in ids if not vocabulary.is_reserved(id)])
    return [s for s in slots if s.tag not in ids and not any(one in text for one in s.targets)]


def _best(nbest: Sequence[Hypothesis], slots: Sequence[_Slot], vocabulary: Vocabulary) -> list[int]:
    """The likeliest of the outputs with the fewest names lost, repeated or invented."""

    def faults(ids: list[int]) -> tuple[int, int]:
        missing = _missing(ids, slots, vocabulary)
        surplus = sum(map(vocabulary.is_reserved, ids)) - sum(slot.tag in ids for slot in slots)
        return sum(slot.is_ordered for slot in missing), len(missing) + surplus

    return (
        min((one.ids for one in nbest), key=faults) if any(faults(nbest[0].ids)) else nbest[0].ids
    )
