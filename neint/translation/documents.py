"""Translates a document. The translator gets whole sentences with no tags, which go back after."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from neint.files.documents.base import Document
from neint.files.documents.segments import SPACES, TAGS, Mark, Role, Segment
from neint.languages import Language, Pair
from neint.languages.language import Stretch
from neint.methods.base import Translation
from neint.names.projecting import Asked, project, units_of
from neint.text.sentence import UNTYPED, Span
from neint.translation.tags import Node, flat, nest, place
from neint.translation.variables import Masked, mask, unmask

Translate = Callable[[list[str], Collection[str]], list[Translation]]
"""It gets lines, and the codes in them that have to come back as they are."""


class TranslatedDocument(NamedTuple):
    content: bytes
    sources: list[str]
    translations: list[Translation]
    """Of what the translator was given, in which variables are codes."""
    left: int
    """The units that had a translation already."""


class _Part(NamedTuple):
    """Of a segment, between two breaks."""

    start: int
    end: int
    masked: Masked
    has_words: bool


def translate_document(document: Document, pair: Pair, translate: Translate) -> TranslatedDocument:
    units = {at: unit for at, unit in enumerate(document.units) if unit.is_open}
    parts = {at: list(_parts(unit.source)) for at, unit in units.items()}
    asked = [part.masked for own in parts.values() for part in own if part.has_words]
    sources = [one.text for one in asked]
    translations = translate(sources, {code for one in asked for code in one.marks})
    found = iter(translations)
    drafts = {at: _Draft(units[at].source, own, found, pair.target) for at, own in parts.items()}
    changed = {at: draft for at, draft in drafts.items() if draft.text != draft.source.text}
    questions = [question for draft in changed.values() for question in draft.questions.values()]
    answers = iter(project(questions, pair.target) if questions else ())
    targets = {at: unit.source for at, unit in units.items() if document.has_both_sides}
    for at, draft in changed.items():
        own = zip(draft.questions, islice(answers, len(draft.questions)), strict=True)
        targets[at] = draft.finished({stretch: one[:2] for stretch, one in own if one})
    file = document.rewritten(targets, document.language_edits(pair) if targets else ())
    if not document.is_markup:
        file = file._replace(encoding="utf-8")
    left = sum(unit.source.has_words for unit in document.units if not unit.is_open)
    return TranslatedDocument(document.encode(file), sources, translations, left)


def _parts(segment: Segment) -> Iterator[_Part]:
    cuts = [0, *(start for start, _ in segment.stretches(Role.BREAK)), len(segment.text)]
    for start, end in pairwise(cuts):
        if text := segment.text[start:end].strip():
            start = segment.text.index(text, start)
            kept = [
                mark._replace(start=mark.start - start, end=mark.end - start)
                for mark in segment.marks
                if mark.role is Role.KEPT and start <= mark.start < end
            ]
            yield _Part(start, start + len(text), mask(text, kept), Segment(text, kept).has_words)


class _Draft:
    """A segment's translation, whose tags are not placed yet."""

    def __init__(
        self,
        source: Segment,
        parts: Sequence[_Part],
        translations: Iterator[Translation],
        language: Language,
    ) -> None:
        self.source, self.text, self._language = source, "", language
        self._kept: list[Mark] = []
        self._edges: dict[int, int] = {0: 0}
        """From the source to the translation, for the ends of each part and all between parts."""
        self._known: dict[Stretch, Stretch] = {}
        self._fillings: dict[str, str] = {}
        position = 0
        for part in parts:
            self._copy(position, part.start)
            self._add(part, next(translations) if part.has_words else Translation(part.masked.text))
            position = part.end
        self._copy(position, len(source.text))

    def _copy(self, start: int, end: int) -> None:
        self._edges |= {at: len(self.text) + at - start for at in range(start, end + 1)}
        self.text += self.source.text[start:end]

    def _add(self, part: _Part, translation: Translation) -> None:
        text, kept = unmask(" ".join(translation.text.split("\n")).strip(), part.masked)
        if not text or translation.text == part.masked.text:
            text, kept = part.masked.source, {mark: mark for mark in part.masked.marks.values()}
        for old, new in kept.items():
            stretch = len(self.text) + new.start, len(self.text) + new.end
            self._known[part.start + old.start, part.start + old.end] = stretch
            self._kept.append(new._replace(start=stretch[0], end=stretch[1]))
        self._fillings |= {name.name: name.filling for name in translation.tags}
        self.text += text

    @cached_property
    def _nodes(self) -> list[Node]:
        return nest(
            [
                mark
                for mark in self.source.marks
                if mark.role in TAGS or (self._is_at_an_edge(mark) and mark.start == mark.end)
            ]
        )

    def _is_at_an_edge(self, mark: Mark) -> bool:
        return mark.role in SPACES and mark.start in self._edges and mark.end in self._edges

    @cached_property
    def questions(self) -> dict[Stretch, Asked]:
        """About the words between two tags, where nothing else shows what became of them."""
        questions = {}
        for start, end in (node.stretch for node in flat(self._nodes) if node.last):
            if start in self._edges and end in self._edges:
                continue
            words = self.source.text[start:end].strip()
            written = self._fillings.get(words, words).lower()
            if (start, end) in self._known or not words:
                continue
            if self.text.lower().count(written) == 1 and len(self.text.lower()) == len(self.text):
                at = self.text.lower().index(written)
                self._known[start, end] = at, at + len(written)
            else:
                questions[start, end] = Asked(
                    Span(start, end, UNTYPED), self.source.text, self.text
                )
        return questions

    def finished(self, projected: dict[Stretch, Stretch]) -> Segment:
        known = self._known | projected

        def wish(node: Node) -> Stretch:
            start, end = node.stretch
            first, last = known.get(node.stretch) or (self._near(start), self._near(end))
            return self._outside_kept(first, 0), self._outside_kept(last, 1)

        tags = place(self._nodes, wish, len(self.text))
        gaps = [
            mark._replace(start=self._edges[mark.start], end=self._edges[mark.end])
            for mark in self.source.marks
            if self._is_at_an_edge(mark) and mark.start < mark.end
        ]
        marks = [*tags, *self._kept, *gaps, *self._wraps(gaps)]
        return Segment(self.text, sorted(marks, key=lambda mark: mark[:2]))

    def _outside_kept(self, at: int, side: int) -> int:
        return next((one[:2][side] for one in self._kept if one.start < at < one.end), at)

    @cached_property
    def _sorted_edges(self) -> list[int]:
        return sorted(self._edges)

    @cached_property
    def _exact(self) -> dict[int, int]:
        known = {old[side]: new[side] for old, new in self._known.items() for side in (0, 1)}
        return known | self._edges

    @cached_property
    def _words(self) -> list[Stretch]:
        return units_of(self.text, self._language)

    def _in_proportion(self, at: int) -> float:
        """As far into its part of the translation as it is into that of the source."""
        edges = self._sorted_edges
        after = min(bisect_right(edges, at), len(edges) - 1)
        start, end = edges[after - 1], edges[after]
        first, last = self._edges[start], self._edges[end]
        return first + (last - first) * (at - start) / max(end - start, 1)

    def _near(self, at: int) -> int:
        """The start or the end of a word, as in the source."""
        if at in self._exact:
            return self._exact[at]
        side, wanted = bool(self.source.text[at - 1].strip()), self._in_proportion(at)
        after = bisect_right(self._words, wanted, key=lambda word: word[side])
        places = (word[side] for word in self._words[max(after - 1, 0) : after + 1])
        return min(places, key=lambda place: abs(place - wanted), default=0)

    def _wraps(self, gaps: Sequence[Mark]) -> Iterator[Mark]:
        """A line breaks at a space, or in Chinese between two words."""
        free = [(at, at + 1) for at, char in enumerate(self.text) if char == " "]
        if not self._language.separator:
            starts = (start for start, _ in self._words if start)
            free += [(at, at) for at in starts if self.text[at - 1] != " "]
        taken = [*gaps, *self._kept]
        free = [(a, b) for a, b in free if not any(one.start < b and a < one.end for one in taken)]
        for mark in self.source.marks:
            if mark.role is Role.WRAP and not self._is_at_an_edge(mark) and free:
                wanted = self._in_proportion(mark.start)
                free.remove(best := min(free, key=lambda place: abs(place[0] - wanted)))
                yield mark._replace(start=best[0], end=best[1])
