"""`ne_accuracy`: whether an output has the names that its source and reference share."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from neint.evaluation.entities import Strictly, composed
from neint.evaluation.judge import Verdict, Verdicts, share_and_count
from neint.evaluation.testset import Output, TestData
from neint.languages import Language
from neint.names.locating import locate, parts_of
from neint.names.readings import Reading
from neint.names.sameness import find_same
from neint.text.sentence import UNTYPED, Place, Sentence, Span
from neint.text.words import find_whole

RULES = 2
"""In the signature. Raise it when a change here moves scores."""


class Shared(NamedTuple):
    """A name of a reference, with its place in the source if that is known."""

    name: Span
    reference: Reading
    source: Span | None
    is_sure: bool
    """Whether spelling or knowledge ties the two. Otherwise only their places in the lines do."""


Variants = Callable[[str, int, str], range | None]
"""Where a text has a listed variant of a reference's name, given with its line."""


class _Line(NamedTuple):
    source: Reading
    choices: list[list[Shared]]
    """The names of each reference that has any."""

    def forget_words(self) -> None:
        for reading in (self.source, *(names[0].reference for names in self.choices)):
            reading.forget_words()


class Accuracy:
    def __init__(self, data: TestData, variants: Variants) -> None:
        self._language, self._variants = data.pair.target, variants
        self.types = Counter[str]()
        """Of the first reference's names."""
        self._lines: dict[int, _Line] = {}
        """Those that have names, by their number."""
        both = zip(data.source or [], data.references, strict=True)
        for number, (sentence, references) in enumerate(both):
            source = _reading(sentence, data.pair.source)
            shared = [_shared_names(source, _reading(one, self._language)) for one in references]
            self.types.update(one.name.type for names in shared[:1] for one in names)
            if choices := list(filter(None, shared)):
                self._lines[number] = _Line(source, choices)
                self._lines[number].forget_words()
        every = (one for line in self._lines.values() for names in line.choices for one in names)
        self._strictly = Strictly((one.reference.name(one.name) for one in every), self._language)

    def judge(self, output: Output, *, explains: bool = True) -> Verdicts:
        """A line is held to the reference whose names it has most fully.

        With `explains`, a miss also says what the output has in its place.
        """
        judged: Verdicts = [[] for _ in output.sentences]
        for number, line in self._lines.items():
            reading = _reading(output.sentences[number], self._language)
            each = [(self._judge_line(names, reading, number), names) for names in line.choices]
            judged[number], names = max(each, key=lambda one: share_and_count(one[0]))
            if explains:
                judged[number] = _explained(judged[number], names, line.source, reading)
            line.forget_words()
        return judged

    def _judge_line(self, names: Sequence[Shared], output: Reading, line: int) -> list[Verdict]:
        source, texts = self._lines[line].source, [one.reference.name(one.name) for one in names]
        exact = self._strictly([[text] for text in texts], output.text)
        return [
            Verdict(
                text,
                shared.name.type,
                _place(shared, own, source, output) or self._variants(text, line, output.text),
                Place.of(shared.source, source.text),
                is_sure=shared.is_sure,
            )
            for shared, text, own in zip(names, texts, exact, strict=True)
        ]


def _place(shared: Shared, exact: range | None, source: Reading, output: Reading) -> range | None:
    """Where the output has the name. `exact` is where it has the very same words, if it does."""
    name, reference, in_source, _ = shared
    # The very same words settle it, except for a country and in a script without spaces. There they
    # may be a part of another name, as Sudan is of South Sudan, and 罗马 of 罗马尼亚.
    if exact and output.language.separator and not reference.territory_of(name.start, name.end):
        return exact
    found = find_same(name, reference, output, source.text)
    found = found or (in_source and _kept_as_it_was(in_source, source, output))
    return (exact or range(*found)) if found else None


def _explained(
    verdicts: Sequence[Verdict], names: Sequence[Shared], source: Reading, output: Reading
) -> list[Verdict]:
    taken = [Span(one.place.start, one.place.stop, UNTYPED) for one in verdicts if one.place]
    return [
        one
        if one.place
        else one._replace(written=Place.of(_written(name, source, output, taken), output.text))
        for one, name in zip(verdicts, names, strict=True)
    ]


def _reading(sentence: Sentence, language: Language) -> Reading:
    """In NFC, as all the metrics are."""
    text = composed(sentence.text)
    if text == sentence.text:
        return Reading(sentence, language)

    def moved(spans: Sequence[Span]) -> tuple[Span, ...]:
        offsets = ([len(composed(sentence.text[:at])) for at in span[:2]] for span in spans)
        return tuple(
            Span(start, end, one.type) for (start, end), one in zip(offsets, spans, strict=True)
        )

    return Reading(Sentence(text, moved(sentence.entities), moved(sentence.others)), language)


def _shared_names(source: Reading, reference: Reading) -> list[Shared]:
    """Those that either side's tagger found, and that the other side has too."""
    if not source.entities and not reference.entities:
        return []
    shared: dict[Span, Span | None] = {}
    for name in reference.entities:
        if place := locate(name, reference, source):
            shared[name] = source.whole_name(place)
    unplaced = []
    for name in source.names:
        if any(place and place.overlaps(name) for place in shared.values()):
            continue
        place = locate(name, source, reference)
        tagged = [one for one in reference.entities if place and one.overlaps(place)]
        if not place:
            if not source.territory_of(name.start, name.end):
                unplaced.append(name)
        elif tagged:
            shared.setdefault(tagged[0], name)
        elif name in source.entities and not reference.text[place.start].islower():
            place = reference.whole_name(place)._replace(type=name.type)
            if not any(map(place.overlaps, shared)):
                shared[place] = name
    sure = set(shared)
    for name in (one for one in reference.entities if one not in sure):
        words = parts_of(name, reference)
        if len(words) == 1 and reference.is_ordinary(words[0].text):
            continue  # as likely a tagger's mistake as a name
        # A description shows by no spelling, and a tagger seldom sees one that is in lower case.
        is_a_description = name.type != "PER" and any(
            reference.is_ordinary(one.text) for one in words
        )
        if nearest := _nearest(name, reference, unplaced, source):
            shared[name] = nearest
            unplaced.remove(nearest)
        elif is_a_description and not reference.territory_of(name.start, name.end):
            shared[name] = None
    return [Shared(name, reference, place, name in sure) for name, place in sorted(shared.items())]


def _kept_as_it_was(name: Span, source: Reading, output: Reading) -> tuple[int, int] | None:
    """A person or a firm may keep the source's spelling, whatever one translator made of it.

    Only a firm may keep its Latin letters in another script. A place has to be translated.
    """
    ours, theirs, text = source.language, output.language, source.name(name)
    words = parts_of(name, source)
    if ours.scripts == theirs.scripts:
        may_stay = name.type != "LOC" and not ours.declines_names
    else:
        may_stay = name.type == "ORG" and text.isascii()
    if not (may_stay and all(map(source.is_telling, words))):
        return None
    return find_whole(text, output.text)


def _nearest(name: Span, own: Reading, names: Sequence[Span], other: Reading) -> Span | None:
    """The name that stands at about the same place of the other line."""
    place = name.start / len(own.text)
    return min(names, key=lambda one: abs(one.start / len(other.text) - place), default=None)


def _written(
    shared: Shared, source: Reading, output: Reading, taken: Sequence[Span]
) -> Span | None:
    name, reference, in_source, _ = shared
    found = locate(name, reference, output) or (in_source and locate(in_source, source, output))
    if found and not any(map(found.overlaps, taken)):
        return output.whole_name(found)
    new = [
        one
        for one in output.names
        if not any(map(one.overlaps, taken)) and not locate(one, output, reference)
    ]
    return _nearest(name, reference, new, output)
