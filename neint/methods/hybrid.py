"""The hybrid method: one model that reads each name in the form that suits it.

A name that training showed often is left as text. Any other gets a tag, which the model writes
where the NE translator's filling should stand. A mask hides the name behind its tag. An offer shows
both, and the model may decline the tag and translate the words itself. Factors tell these apart.
"""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from ne_translator.engine import Factors, Hypothesis, Streams
from ne_translator.memory import FAMILIAR, Entry
from ne_translator.names import lookup_key
from neint.methods.base import Fill, Knowledge, Method, Needs, Prepared, TrainingPair, Translation
from neint.methods.tags import mask, typed, unmask
from neint.spotting.claims import UNTYPED
from neint.text.sentence import ENTITY_TYPES, Sentence, Span
from neint.text.vocabulary import Vocabulary
from neint.text.words import is_boundary

_TAGS = tuple(f"NAME{index}" for index in range(1, 17))
_TYPES = (UNTYPED, *ENTITY_TYPES)
_DRAWS = 2
"""How often a pair with tags is shown in an epoch, each time with its forms drawn anew."""
_UNKNOWN = Entry([], None, is_vouched=False, seen=0, kept=0)


class Form(IntEnum):
    LEFT = 1
    MASK = 2
    OFFER = 3


class _Slot(NamedTuple):
    """A name in a sentence to translate."""

    span: Span
    name: str
    form: Form
    tag: int | None
    targets: Sequence[str]
    is_ordered: bool


class Hybrid(Method):
    needs = Needs(source_entities=True, memory=True, filling=True)

    @property
    def factors(self) -> Factors:
        return Factors((len(_TYPES), 1 + len(Form)))

    @property
    def tokens(self) -> tuple[str, ...]:
        return _TAGS

    def prepare_pairs(
        self, pairs: Iterable[TrainingPair], vocabulary: Vocabulary, knowledge: Knowledge
    ) -> Iterator[tuple[Streams, Sequence[int]]]:
        draw, ids = random.Random(0), list(vocabulary.ids.values())
        for source, target, _ in pairs:
            source = knowledge.spotter.spot(source)
            entries = {span: _entry(source.name(span), knowledge) for span in source.entities}
            places = _places(entries, target.text)
            for _ in range(_DRAWS):
                forms = {
                    span: _drawn_form(entry, span in places, draw)
                    for span, entry in entries.items()
                }
                # Numbering starts anywhere, so that the last tag is learned as well as the first.
                first = draw.randrange(len(ids))
                tags = _number(forms, ids[first:] + ids[:first])
                written = {places[span]: tag for span, tag in tags.items() if span in places}
                yield _encode(source, forms, tags, vocabulary), mask(target, written, vocabulary)
                if all(entries[span].is_familiar for span in places):
                    break

    def mark(self, sentence: Sentence, knowledge: Knowledge) -> Sentence:
        places = knowledge.find_ordered(sentence.text)
        ordered = [typed(place, sentence, knowledge.dictionary, _TYPES) for place in places]
        return knowledge.spotter.spot(sentence, ordered)

    def prepare_sources(
        self, sentences: Sequence[Sentence], vocabulary: Vocabulary, knowledge: Knowledge
    ) -> list[Prepared]:
        ids = [id for tag, id in vocabulary.ids.items() if tag not in vocabulary.unlearned]
        prepared = []
        for sentence in sentences:
            ordered = knowledge.ordered(sentence)
            entries = {span: _entry(sentence.name(span), knowledge) for span in sentence.entities}
            forms = {
                span: Form.MASK if span in ordered else _form(span, entry)
                for span, entry in entries.items()
            }
            tags = _number(forms, ids)
            slots = [
                _Slot(at, sentence.name(at), forms[at], tags.get(at), entry.targets, at in ordered)
                for at, entry in entries.items()
            ]
            prepared.append(Prepared(_encode(sentence, forms, tags, vocabulary), slots))
        return prepared

    def dropped(
        self, nbest: Sequence[Hypothesis], state: Sequence[_Slot], vocabulary: Vocabulary
    ) -> list[Span]:
        missing = _missing(_best(nbest, state, vocabulary), state, vocabulary)
        return [slot.span for slot in missing]

    def restore(
        self,
        outputs: Sequence[Sequence[Hypothesis]],
        states: Sequence[Sequence[_Slot]],
        vocabulary: Vocabulary,
        fill: Fill,
    ) -> list[Translation]:
        chosen = [_best(*both, vocabulary) for both in zip(outputs, states, strict=True)]
        masks = [
            {
                slot.tag: (slot.name, slot.span.type)
                for slot in slots
                if slot.tag and (slot.form is Form.MASK or slot.tag in ids)
            }
            for ids, slots in zip(chosen, states, strict=True)
        ]
        return unmask(chosen, masks, vocabulary, fill)


def _entry(name: str, knowledge: Knowledge) -> Entry:
    return knowledge.spotter.memory.entries.get(lookup_key(name)) or _UNKNOWN


def _form(span: Span, entry: Entry) -> Form:
    if entry.is_familiar:
        return Form.LEFT
    return Form.MASK if span.type in ("PER", "LOC") else Form.OFFER


def _drawn_form(entry: Entry, is_in_target: bool, draw: random.Random) -> Form:
    """The more familiar a name, the more often it is left for the model to learn."""
    if draw.random() > max(0.15, 0.9 / (1 + entry.kept / FAMILIAR)):
        return Form.LEFT
    if draw.random() < 0.5:
        return Form.OFFER
    return Form.MASK if is_in_target else Form.LEFT


def _places(entries: Mapping[Span, Entry], target: str) -> dict[Span, Span]:
    """Where a training target has each name's translation, which may take a genitive s."""
    places: dict[Span, Span] = {}
    for span, entry in entries.items():
        for text in entry.targets:
            start = target.find(text)
            while start >= 0 and span not in places:
                place = Span(start, end := start + len(text), span.type)
                is_whole = is_boundary(target, start) and (
                    is_boundary(target, end)
                    or (target[end] == "s" and is_boundary(target, end + 1))
                )
                if is_whole and not any(map(place.overlaps, places.values())):
                    places[span] = place
                start = target.find(text, end)
    return places


def _number(forms: Mapping[Span, Form], ids: Sequence[int]) -> dict[Span, int]:
    """A name that no tag is left for stays text."""
    tagged = (span for span, form in forms.items() if form is not Form.LEFT)
    return dict(zip(tagged, ids, strict=False))


def _encode(
    sentence: Sentence, forms: Mapping[Span, Form], tags: Mapping[Span, int], vocabulary: Vocabulary
) -> Streams:
    ids: list[int] = []
    types: list[int] = []
    shown_as: list[int] = []
    for pieces, span in vocabulary.subwords.cut(sentence):
        form = 0 if span is None else forms[span] if span in tags else Form.LEFT
        if span and span in tags:
            pieces = [tags[span], *(pieces if form is Form.OFFER else ())]
        ids += pieces
        types += [_TYPES.index(span.type) if span else 0] * len(pieces)
        shown_as += [form] * len(pieces)
    return ids, types, shown_as


def _missing(ids: Sequence[int], slots: Sequence[_Slot], vocabulary: Vocabulary) -> list[_Slot]:
    text = vocabulary.subwords.join([id for id in ids if not vocabulary.is_reserved(id)])
    return [
        slot
        for slot in slots
        if slot.tag not in ids and (slot.is_ordered or not any(t in text for t in slot.targets))
    ]


def _best(nbest: Sequence[Hypothesis], slots: Sequence[_Slot], vocabulary: Vocabulary) -> list[int]:
    """The likeliest of the outputs with the fewest names lost, repeated or invented."""

    def faults(ids: list[int]) -> tuple[int, int]:
        missing = _missing(ids, slots, vocabulary)
        surplus = sum(map(vocabulary.is_reserved, ids)) - sum(slot.tag in ids for slot in slots)
        return sum(slot.is_ordered for slot in missing), len(missing) + surplus

    return min((one.ids for one in nbest), key=faults)
