"""What the methods that mask names share: placeholders in, and their fillings back."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from neint.methods.base import NameTrace, Translation
from neint.names.filling import Fill, Request
from neint.text.sentence import Sentence, Span
from neint.text.subwords import Subwords
from neint.text.vocabulary import Vocabulary

Masked = Mapping[int, tuple[str, str]]
"""The name and type behind each placeholder's id."""


def mask(sentence: Sentence, placeholders: Mapping[Span, int], subwords: Subwords) -> list[int]:
    stretches = subwords.cut(sentence.with_entities(placeholders), attach_spaces=False)
    return [id for ids, entity in stretches for id in ([placeholders[entity]] if entity else ids)]


def unmask(
    outputs: Iterable[Sequence[int]], masks: Sequence[Masked], vocabulary: Vocabulary, fill: Fill
) -> list[Translation]:
    """A repeated placeholder is filled each time, and an invented one is removed."""
    requests = [Request(i, *name) for i, masked in enumerate(masks) for name in masked.values()]
    fillings = iter(fill(requests))
    translations = []
    for ids, masked in zip(outputs, masks, strict=True):
        written = Counter(filter(vocabulary.is_reserved, ids))
        traces = {}
        for id, (name, type) in masked.items():
            text, origin, parts = next(fillings)
            traces[id] = NameTrace(name, type, text, origin, written[id], parts)
        invented = sum(count for id, count in written.items() if id not in masked)
        text = _filled(ids, traces, vocabulary)
        translations.append(Translation(text, list(traces.values()), invented))
    return translations


def _filled(ids: Sequence[int], traces: Mapping[int, NameTrace], vocabulary: Vocabulary) -> str:
    text = ""
    for reserved, run in groupby(ids, vocabulary.is_reserved):
        if not reserved:
            text += vocabulary.subwords.join(list(run))
        elif fillings := [traces[id].filling for id in run if id in traces]:
            for filling in fillings:
                is_run_on = text[-1:].islower() and filling[:1].isupper()
                text += f" {filling}" if is_run_on else filling
        else:
            text = text.removesuffix(" ")  # the space before an invented one goes with it
    return text.removeprefix(" ")
