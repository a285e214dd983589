"""Watches what a translator makes of the names that no list has, and finds those to put right.

A translator may respell a name, as Poutine for Putin, if it does so throughout a document. It may
not translate one, as Piedra for Stone, nor lose one that it could have copied.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import regex
from anyascii import anyascii
from rapidfuzz.distance import Indel

from aligner.lexicon import consonants
from neint.languages import Pair
from neint.names.carrying import Heard
from neint.names.document import Document, remember
from neint.names.filling import Filling
from neint.names.likeness import are_forms
from neint.names.wanted import Marked, Wanted
from neint.text.sentence import Sentence, Span

_WORD = regex.compile(r"[\p{L}\p{M}]+")
_OPENING = regex.compile(r"""(?r)(?:^|[.!?:])\W*|["“„«]""")
"""What comes before the first word of a sentence. It matches backwards."""
_CONTRACTED = regex.compile(r"['’](?!s\b)\p{Ll}")
"""As in Don't."""
_SHORTEST_WORD = 3
_LONGEST_SMALL_WORD = 4
"""You, May and Will are surnames, and start many more sentences as something else."""
_LEAST_ALIKE, _LEAST_ALIKE_IF_IT_SOUNDS_SO = 0.75, 0.5
"""Of the letters of a word and its respelling."""


class _Sighting(NamedTuple):
    """One word of a name, at one place."""

    line: int
    name: Span
    place: Span
    word: str
    rendering: str | None
    """What the translation has for it, if anything."""


class Renderings:
    def __init__(self, pair: Pair, document: Document, can_write: Callable[[str], bool]) -> None:
        """A word that the translator has no letters for comes out garbled, and not respelled."""
        self._pair, self._can_write = pair, can_write
        self._spellings, self._surnames = document.renderings, document.tagged_surnames

    def mend(
        self, sentences: Sequence[Sentence], marked: Sequence[Marked], outputs: Sequence[str]
    ) -> dict[int, Marked]:
        """The lines to translate again, each with more names that are wanted."""
        by_line = [
            list(self._sight(line, *given))
            for line, given in enumerate(zip(sentences, marked, outputs, strict=True))
        ]
        self._settle([sighting for sightings in by_line for sighting in sightings])
        mended = {}
        for line, sightings in enumerate(by_line):
            if more := list(self._wanted(sightings, sentences[line].text)):
                mended[line] = Marked.of(sentences[line].text, [*marked[line].placed(), *more])
        return mended

    def _sight(
        self, line: int, sentence: Sentence, marked: Marked, output: str
    ) -> Iterator[_Sighting]:
        names = [
            name
            for name in self._names(sentence)
            if not any(map(name.overlaps, marked.sentence.required))
        ]
        if not names:
            return
        free, heard = _WORD.findall(output), Heard(output, self._pair)
        for name in names:
            for word in _WORD.finditer(sentence.text, name.start, name.end):
                if word[0].islower() or len(self._pair.source.romanise(word[0])) < _SHORTEST_WORD:
                    continue
                if self._pair.shares_script:
                    rendering = self._by_letters(word[0], free, sentence.text, output)
                else:
                    rendering = next((output[slice(*at)] for at in heard.like(word[0])), None)
                    rendering = None if rendering and rendering.islower() else rendering
                yield _Sighting(
                    line, name, Span(word.start(), word.end(), name.type), word[0], rendering
                )

    def _names(self, sentence: Sentence) -> list[Span]:
        """People, their surnames wherever those stand alone, and other names of one word."""
        people = [self._person(span, sentence) for span in sentence.entities if span.type == "PER"]
        names = list(filter(None, people))
        for name in names:
            if len(words := _WORD.findall(sentence.name(name))) > 1:
                remember(self._surnames, words[-1], words[-1])
        others = [
            Span(word.start(), word.end(), "PER")
            for word in _WORD.finditer(sentence.text)
            if word[0] in self._surnames and not _CONTRACTED.match(sentence.text, word.end())
        ]
        others = [span for span in others if self._stands_alone(span, sentence)]
        others += [span for span in sentence.entities if self._is_one_word(span, sentence)]
        for span in others:
            if not any(map(span.overlaps, names)):
                names.append(span)
        return names

    def _stands_alone(self, surname: Span, sentence: Sentence) -> bool:
        """Not in a date or in a longer name, nor a word that any sentence may start with."""
        longer = (span for span in sentence.entities if span[:2] != surname[:2])
        if any(map(surname.overlaps, [*longer, *sentence.others])):
            return False
        is_first = _OPENING.match(sentence.text, 0, surname.start)
        is_tagged = any(map(surname.overlaps, sentence.entities))
        return is_tagged or not is_first or surname.end - surname.start > _LONGEST_SMALL_WORD

    def _is_one_word(self, span: Span, sentence: Sentence) -> bool:
        """Whether it is a place or an organisation that has no translation, only a spelling."""
        name = sentence.name(span)
        is_word = span.type != "PER" and _WORD.fullmatch(name) is not None
        return is_word and not name.isupper() and not self._pair.source.is_ordinary(name)

    def _person(self, span: Span, sentence: Sentence) -> Span | None:
        """Without a title. None for a monarch, or for an ordinary word that a tagger mistook."""
        language, text = self._pair.source, sentence.text
        if language.is_crowned(text, span.start, span.end):
            return None
        name = language.without_rank(language.without_article(sentence.name(span)))
        start, name = span.end - len(name), language.without_possessive(name)
        words = _WORD.findall(name)
        if not words or name.isupper() or words[-1].islower() or words[0].islower():
            return None
        is_ordinary = len(words) == 1 and language.is_ordinary(name)
        if is_ordinary and not language.follows_a_title(text, start):
            return None
        return Span(start, start + len(name), "PER")

    def _by_letters(self, word: str, free: list[str], source: str, output: str) -> str | None:
        """Each of the `free` words of the translation serves for one ordinary word only."""
        if not self._pair.target.separator:
            return word if word in output else None
        copy = next((one for one in free if self._is_form(one, word, "PER")), None)
        if self._pair.source.is_ordinary(word):
            if copy:
                free.remove(copy)
            return copy and word
        if copy or not self._can_write(word):
            return copy and word
        new = (one for one in free if one[0].isupper() and one not in source)
        likeness, likest = max(((_likeness(word, one), one) for one in new), default=(0, None))
        return likest if likeness >= _LEAST_ALIKE else None

    def _is_form(self, first: str, second: str, type: str) -> bool:
        """Whether two words are one spelling of a name, but for its ending."""
        has_its_capital = first[:1] == second[:1] or first.isupper()
        language = self._pair.target
        return has_its_capital and are_forms(first, second, language, is_person=type == "PER")

    def _settle(self, sightings: Sequence[_Sighting]) -> None:
        """A new word gets its most frequent spelling. Of equals, a copy or else the first."""
        found: dict[str, Counter[str]] = {}
        types = {one.word: one.name.type for one in sightings}
        for one in sightings:
            if one.rendering and one.word not in self._spellings:
                found.setdefault(one.word, Counter())[one.rendering] += 1
        for word, counts in found.items():
            kin = {
                one: [other for other in counts if self._is_form(one, other, types[word])]
                for one in counts
            }
            times = {one: sum(counts[other] for other in kin[one]) for one in counts}
            best = max(counts, key=lambda one: (times[one], one == word))
            remember(self._spellings, word, self._base_form(word, kin[best], types[word]))

    def _base_form(self, word: str, forms: list[str], type: str) -> str:
        shortest = word if word in forms else min(forms, key=len)
        if shortest == word or not self._pair.target.declines_names:
            return shortest
        return next(self._pair.target.base_forms([(shortest, type)], forms)) or shortest

    def _wanted(self, sightings: list[_Sighting], text: str) -> Iterator[tuple[Span, Wanted]]:
        wrong = list(filter(self._is_wrong, sightings))
        if not self._pair.shares_script:
            for one in wrong:
                filling = Filling(self._spellings[one.word], "document")
                yield one.place, Wanted.as_filled(one.word, one.name.type, filling)
            return
        # A name goes whole, or a translator might turn its words round.
        for span in dict.fromkeys(one.name for one in wrong):
            name = text[span.start : span.end]
            spelled = _WORD.sub(lambda word: self._spellings.get(word[0], word[0]), name)
            filling = Filling(spelled, "copy" if spelled == name else "document")
            yield span, Wanted.as_filled(name, span.type, filling)

    def _is_wrong(self, one: _Sighting) -> bool:
        if one.rendering is None:
            is_to_copy = one.name.type == "PER" or not self._can_write(one.word)
            return self._pair.shares_script and is_to_copy
        spelling = self._spellings.get(one.word)
        return bool(spelling and not self._is_form(one.rendering, spelling, one.name.type))


def _likeness(word: str, other: str) -> float:
    letters = Indel.normalized_similarity(anyascii(word).lower(), anyascii(other).lower())
    sounds_so = letters >= _LEAST_ALIKE_IF_IT_SOUNDS_SO and consonants(word) == consonants(other)
    return max(letters, _LEAST_ALIKE) if sounds_so else letters
