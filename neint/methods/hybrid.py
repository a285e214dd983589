"""The hybrid method: one model that reads each name in the form that suits it.

A name that training showed often is left as text, so that the model can choose among its variants
and inflect it. Any other becomes a placeholder, which is filled afterwards. A factor is its type.
"""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ne_translator.engine import Factors, Hypothesis, Streams
from ne_translator.memory import FAMILIAR, Entry
from ne_translator.names import lookup_key
from neint.backends.carriers import GLOSSARY, INLINE, MASKS, PLAIN
from neint.methods.base import Carriage, Method, Needs, Prepared, TrainingPair, Translation
from neint.methods.placeholders import mask, unmask
from neint.names.filling import Fill
from neint.names.knowledge import Knowledge
from neint.text.sentence import ENTITY_TYPES, UNTYPED, Sentence, Span
from neint.text.vocabulary import Vocabulary

_PLACEHOLDERS = tuple(f"NAME{index}" for index in range(1, 17))
_TYPES = (UNTYPED, *ENTITY_TYPES)
_UNKNOWN = Entry([], None, is_sure=False, seen=0, kept=0)
_MOST_MASKED, _LEAST_MASKED = 0.9, 0.15
"""The shares of its occurrences in training, for a new name and for the most familiar."""


class _Slot(NamedTuple):
    """A name in a sentence to translate."""

    span: Span
    name: str
    placeholder: int | None
    targets: Sequence[str]
    """What may stand for it in the output, besides its placeholder."""
    is_required: bool


class Hybrid(Method):
    needs = Needs(source_entities=True, memory=True, filling=True)

    keeps_spaces: bool = True
    """Whether the model sees the space before a placeholder. One of format 1 does not."""

    @property
    def factors(self) -> Factors:
        return Factors((1 + len(_TYPES),))

    @property
    def tokens(self) -> tuple[str, ...]:
        return _PLACEHOLDERS

    def carriage(self) -> Carriage:
        """The carriers that let the translator inflect a name come first."""
        return Carriage((PLAIN, GLOSSARY, INLINE, *MASKS), insists=True, watches=True)

    def prepare_pairs(
        self, pairs: Iterable[TrainingPair], vocabulary: Vocabulary, knowledge: Knowledge
    ) -> Iterator[tuple[Streams, Sequence[int]]]:
        """A pair with a name to mask comes twice, each time with its masks drawn anew."""
        draw, ids = random.Random(0), list(vocabulary.ids.values())
        for source, target, _ in pairs:
            source = knowledge.spotter.spot(source)
            entries = _entries(source, knowledge)
            places = _places(entries, target.text, knowledge)
            for _ in range(1 if all(entries[span].is_familiar for span in places) else 2):
                masked = [span for span in places if draw.random() < _share_masked(entries[span])]
                # Numbering starts anywhere, so that the last is learned as well as the first.
                first = draw.randrange(len(ids))
                in_source = dict(zip(masked, ids[first:] + ids[:first], strict=False))
                in_target = {places[span]: id for span, id in in_source.items()}
                yield (
                    self._encode(source, in_source, vocabulary),
                    mask(target, in_target, vocabulary.subwords.target),
                )

    def mark(self, sentence: Sentence, knowledge: Knowledge) -> Sentence:
        return knowledge.spotter.spot(sentence)

    def prepare_sources(
        self, sentences: Sequence[Sentence], vocabulary: Vocabulary, knowledge: Knowledge
    ) -> list[Prepared]:
        ids = [id for token, id in vocabulary.ids.items() if token not in vocabulary.unlearned]
        always = () if knowledge.pair.shares_script else ("PER",)
        prepared = []
        for sentence in sentences:
            required = sentence.required
            entries = _entries(sentence, knowledge) | dict.fromkeys(required, _UNKNOWN)
            masked = (at for at, one in entries.items() if at.type in always or not one.is_familiar)
            placeholders = dict(zip(masked, ids, strict=False))  # with none left, a name stays text
            slots = [
                _Slot(at, sentence.name(at), placeholders.get(at), entry.targets, at in required)
                for at, entry in entries.items()
            ]
            prepared.append(Prepared(self._encode(sentence, placeholders, vocabulary), slots))
        return prepared

    def _encode(
        self, sentence: Sentence, placeholders: Mapping[Span, int], vocabulary: Vocabulary
    ) -> Streams:
        ids: list[int] = []
        types: list[int] = []
        space = vocabulary.subwords.encode("")
        for pieces, span in vocabulary.subwords.cut(sentence):
            if span and span in placeholders:
                has_space = self.keeps_spaces and vocabulary.subwords.join(pieces).startswith(" ")
                pieces = [*space, placeholders[span]] if has_space else [placeholders[span]]
            ids += pieces
            types += [1 + _TYPES.index(span.type) if span else 0] * len(pieces)
        return ids, types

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
        masks = [
            {slot.placeholder: (slot.name, slot.span.type) for slot in slots if slot.placeholder}
            for slots in states
        ]
        return unmask(chosen, masks, vocabulary, fill)


def _entries(sentence: Sentence, knowledge: Knowledge) -> dict[Span, Entry]:
    recall = knowledge.memory.entries.get
    return {at: recall(lookup_key(sentence.name(at))) or _UNKNOWN for at in sentence.entities}


def _share_masked(entry: Entry) -> float:
    """The more familiar a name, the more often training leaves it for the model to learn."""
    return max(_LEAST_MASKED, _MOST_MASKED / (1 + entry.kept / FAMILIAR))


def _places(entries: Mapping[Span, Entry], target: str, knowledge: Knowledge) -> dict[Span, Span]:
    """Where a training target has each name. The model learns to add an ending that is outside."""
    matches = knowledge.remembered_targets.find_all(target) if entries else []
    places: dict[Span, Span] = {}
    for span, entry in entries.items():
        found = (
            Span(match.start, match.end, UNTYPED)
            for name in entry.targets
            for match in matches
            if name in match.values
        )
        free = (place for place in found if not any(map(place.overlaps, places.values())))
        if place := next(free, None):
            places[span] = place
    return places


def _missing(ids: Sequence[int], slots: Sequence[_Slot], vocabulary: Vocabulary) -> list[_Slot]:
    """This only steers the search, so a name that stays text may be anywhere, even in a word."""
    text = vocabulary.subwords.join([id for id in ids if not vocabulary.is_reserved(id)])
    unwritten = (slot for slot in slots if slot.placeholder not in ids)
    return [slot for slot in unwritten if not any(name in text for name in slot.targets)]


def _best(nbest: Sequence[Hypothesis], slots: Sequence[_Slot], vocabulary: Vocabulary) -> list[int]:
    """The likeliest of the outputs with the fewest names lost, repeated or invented."""

    def faults(ids: list[int]) -> tuple[int, int]:
        missing = _missing(ids, slots, vocabulary)
        wanted = sum(slot.placeholder in ids for slot in slots)
        surplus = sum(map(vocabulary.is_reserved, ids)) - wanted
        return sum(slot.is_required for slot in missing), len(missing) + surplus

    if not any(faults(nbest[0].ids)):
        return nbest[0].ids
    return min((one.ids for one in nbest), key=faults)
