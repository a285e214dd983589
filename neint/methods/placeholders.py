"""What the methods that write tags share: masking names, and putting their fillings back."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from ne_translator.names import NameTable
from neint.methods.base import Fill, Request, TagTrace, Translation
from neint.text.sentence import Sentence, Span
from neint.text.vocabulary import Vocabulary

Masked = Mapping[int, tuple[str, str]]
"""The name and type behind each tag's id."""


def typed(place: range, sentence: Sentence, dictionary: NameTable, known: Sequence[str]) -> Span:
    """A dictionary's name as an entity, whatever the tagger saw, of one of the `known` types."""
    span = Span(place.start, place.stop, known[0])
    types = [
        *(entity.type for entity in sentence.entities if entity.overlaps(span)),
        *(entry.type for entry in dictionary.variants(sentence.name(span)) if entry.type),
    ]
    return span._replace(type=next((type for type in types if type in known), span.type))


def mask(sentence: Sentence, tags: Mapping[Span, int], vocabulary: Vocabulary) -> list[int]:
    stretches = vocabulary.subwords.cut(sentence.with_entities(tags), attach_spaces=False)
    return [id for ids, entity in stretches for id in ([tags[entity]] if entity else ids)]


def unmask(
    outputs: Iterable[Sequence[int]], masks: Sequence[Masked], vocabulary: Vocabulary, fill: Fill
) -> list[Translation]:
    """A repeated tag is filled each time, and an invented one is removed."""
    requests = [Request(i, *name) for i, masked in enumerate(masks) for name in masked.values()]
    answers = iter(fill(requests))
    translations = []
    for ids, masked in zip(outputs, masks, strict=True):
        written = Counter(filter(vocabulary.is_reserved, ids))
        traces = {
            tag: TagTrace(*name, *next(answers), written[tag]) for tag, name in masked.items()
        }
        invented = sum(count for tag, count in written.items() if tag not in masked)
        text = _filled(ids, traces, vocabulary)
        translations.append(Translation(text, list(traces.values()), invented))
    return translations


def _filled(ids: Sequence[int], traces: Mapping[int, TagTrace], vocabulary: Vocabulary) -> str:
    text = ""
    for reserved, run in groupby(ids, vocabulary.is_reserved):
        if not reserved:
            text += vocabulary.subwords.join(list(run))
        elif fillings := [traces[tag].filling for tag in run if tag in traces]:
            text += "".join(fillings)
        else:
            text = text.removesuffix(" ")  # the space before an invented tag goes with it
    return text.removeprefix(" ")
