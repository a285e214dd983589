"""Gives each name one spelling throughout a text. A surname alone follows the full name before it.

What a line gets depends only on the lines before it, and so not on how a text is cut into batches.
"""

from collections import OrderedDict
from collections.abc import Collection, Sequence
from functools import cache
from itertools import starmap
from typing import NamedTuple, TypeVar

from aligner.lexicon import sound_alike
from ne_translator.names import DOT, PART, Name, lookup_key
from neint.languages import Language
from neint.names.dictionary import Dictionary, Occurrence
from neint.names.filling import Fill, Filling, Request
from neint.names.knowledge import Knowledge
from neint.names.matching import Matcher
from neint.names.spotting.claims import typed_by_tagger
from neint.names.tokens import Strictness
from neint.text.sentence import UNTYPED, Sentence, Span

_MOST_NAMES = 2000
"""Those that were met last are remembered, so memory does not grow with the text."""
_SHORTEST_SURNAME = 2
_LEAST_ALIKE = 0.5
_GAIN_THAT_SHOWS_A_TURN = 0.7


Value = TypeVar("Value")


class _Spelling(NamedTuple):
    text: str
    type: str
    """A surname has none, since a tagger may take it for anything when it stands alone."""


class Document:
    def __init__(self, knowledge: Knowledge) -> None:
        self._dictionary, self._source = knowledge.dictionary, knowledge.pair.source
        self._surnames: OrderedDict[str, str] = OrderedDict()
        """Of the dictionary's people who have been named."""
        self._spellings: OrderedDict[str, _Spelling] = OrderedDict()
        self._surname_matcher = _no_names(self._source)
        self._codes: set[str] = set()
        self.renderings: OrderedDict[str, str] = OrderedDict()
        """How a translator that is not trained here is to spell the words of other names."""
        self.tagged_surnames: OrderedDict[str, str] = OrderedDict()

    def keep(self, codes: Collection[str]) -> None:
        """These words are required from now on, and are written as they are."""
        self._codes |= set(codes)
        own = Dictionary.of([Name(code, code) for code in sorted(codes)], self._source)
        self._dictionary = own.before(self._dictionary)

    def sections(self, lines: int) -> list[tuple[slice, "Document"]]:
        """Which of the next lines belong to which document."""
        return [(slice(0, lines), self)]

    def mark(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Set which names are required: the dictionary's, and the surnames of its people."""
        if not self._dictionary:
            return list(sentences)
        found = [self._dictionary.find(one.text, one.entities) for one in sentences]
        spans = [[_typed(one, s) for one in line] for s, line in zip(sentences, found, strict=True)]
        surnames = [
            [name for both in zip(line, typed, strict=True) for name in _listed_surnames(*both)]
            for line, typed in zip(found, spans, strict=True)
        ]
        if new := {name for line in surnames for name in line}:
            known = new | self._surnames.keys()
            self._surname_matcher = Matcher.of(known, self._source, Strictness.FORMS)
        marked = []
        for sentence, required, named in zip(sentences, spans, surnames, strict=True):
            for surname in named:
                remember(self._surnames, surname, surname)
            required += self._lone_surnames(sentence, required)
            marked.append(sentence._replace(required=tuple(sorted(required))))
        return marked

    def _lone_surnames(self, sentence: Sentence, required: list[Span]) -> list[Span]:
        """Not inside the longer name of a place or an organisation."""
        spans = []
        for match in self._surname_matcher.find(sentence.text, sentence.entities):
            span = Span(match.start, match.end, "PER")
            size = match.end - match.start
            longer = [e for e in sentence.entities if e.type != "PER" and e.end - e.start > size]
            is_free = not any(map(span.overlaps, [*required, *longer]))
            if is_free and any(name in self._surnames for name in match.values):
                spans.append(span)
        return spans

    def consistent(self, fill: Fill) -> Fill:
        """A name is written as it was before, unless the dictionary has it."""

        def fill_consistently(requests: Sequence[Request]) -> list[Filling]:
            fillings = fill(requests)

            def order(index: int) -> tuple[int, int]:
                """Within a line, full names come first."""
                return requests[index].sentence, -len(PART.findall(requests[index].name))

            for index in sorted(range(len(requests)), key=order):
                fillings[index] = self._follow(requests[index], fillings[index])
            return fillings

        return fill_consistently

    def _follow(self, request: Request, filling: Filling) -> Filling:
        if request.name in self._codes:
            return Filling(request.name, "copy")
        name = lookup_key(request.name)
        earlier = self._spellings.get(self._surname_in(name) or name)
        if earlier and filling.origin != "dictionary" and earlier.text != filling.text:
            # A person and a place that are written alike are two names.
            is_same = earlier.type == request.type or UNTYPED in (earlier.type, request.type)
            filling = Filling(earlier.text, "document") if is_same else filling
        is_surname = earlier is not None and earlier.type == UNTYPED
        remember(
            self._spellings, name, _Spelling(filling.text, UNTYPED if is_surname else request.type)
        )
        if _is_person(name, request.type):
            listed = self._dictionary.variants(name)
            full_name = listed[0].source if listed else name
            for surname, spelling in _surnames(full_name, filling.text).items():
                remember(self._spellings, surname, _Spelling(spelling, UNTYPED))
        return filling

    def _surname_in(self, name: str) -> str | None:
        """The dictionary's surname that this is a form of."""
        whole = (m for m in self._surname_matcher.find(name) if m.end - m.start == len(name))
        return next(
            (one for match in whole for one in match.values if one in self._spellings), None
        )


class Documents(Document):
    """Several whose lines follow each other in one batch."""

    def __init__(self) -> None:
        self._sections: list[tuple[slice, Document]] = []
        self._of_line: list[Document] = []

    def add(self, document: Document, lines: int) -> None:
        self._sections.append((slice(len(self._of_line), len(self._of_line) + lines), document))
        self._of_line += [document] * lines

    def sections(self, lines: int) -> list[tuple[slice, Document]]:
        return self._sections

    def mark(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        return [one for lines, own in self._sections for one in own.mark(sentences[lines])]

    def _follow(self, request: Request, filling: Filling) -> Filling:
        return self._of_line[request.sentence]._follow(request, filling)


def remember(latest: OrderedDict[str, Value], name: str, value: Value) -> None:
    """Add a name to those that were met last."""
    latest[name] = value
    latest.move_to_end(name)
    if len(latest) > _MOST_NAMES:
        latest.popitem(last=False)


@cache
def _no_names(language: Language) -> Matcher:
    return Matcher.of([], language)


def _typed(occurrence: Occurrence, sentence: Sentence) -> Span:
    """By the tagger if it saw anything there, or else by the dictionary."""
    span = typed_by_tagger(occurrence.start, occurrence.end, sentence)
    listed = (name.type for name in occurrence.entries.allowed if name.type)
    return span._replace(type=span.type or next(listed, UNTYPED))


def _is_person(name: str, type: str | None) -> bool:
    return type == "PER" or DOT in lookup_key(name)


def _listed_surnames(occurrence: Occurrence, span: Span) -> list[str]:
    for source, target, type in occurrence.entries.allowed[:1]:
        if _is_person(source, type or span.type):
            return list(_surnames(source, target))
    return []


def _surnames(source: str, target: str) -> dict[str, str]:
    """The last word of a full name, with its translation.

    If the translation turns the name round, as from Hungarian, the surname may be at either end.
    """
    ours, theirs = PART.findall(lookup_key(source)), PART.findall(target)
    if len(ours) < 2 or len(theirs) < 2:
        return {}
    straight = {ours[0]: theirs[0], ours[-1]: theirs[-1]}
    turned = {ours[0]: theirs[-1], ours[-1]: theirs[0]}
    gain = sum(starmap(sound_alike, turned.items())) - sum(starmap(sound_alike, straight.items()))
    if gain > _GAIN_THAT_SHOWS_A_TURN:
        found = turned
    elif len(ours) == len(theirs) or sound_alike(ours[-1], theirs[-1]) >= _LEAST_ALIKE:
        found = {ours[-1]: theirs[-1]}
    else:
        found = {}
    return {name: text for name, text in found.items() if _may_be_a_surname(name)}


def _may_be_a_surname(word: str) -> bool:
    """Not an initial, nor Jr., nor the II of a king."""
    return len(word) >= _SHORTEST_SURNAME and not word.endswith(".") and not word.isupper()
