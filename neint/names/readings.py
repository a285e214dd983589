"""One line as pairing sees it: its names, and all the words that may stand for another's."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import regex
from rapidfuzz import process
from rapidfuzz.distance import Indel

from ne_translator.names import PART
from neint.languages import Language
from neint.names.gazetteer import Territory, cities, territories_in
from neint.names.likeness import sound
from neint.text.sentence import UNTYPED, Place, Sentence, Span
from neint.text.words import UNSPACED, is_word

SPACED_WORD = regex.compile(rf"(?V1)(?:\p{{Lu}}\.){{2,}}|[[\p{{L}}\p{{M}}\d]--[{UNSPACED}ー]]+")
_UNSPACED_RUN = regex.compile(rf"[{UNSPACED}ー]+")
_NOT_PROSE = regex.compile(r"https?://\S+|www\.\S+|\S*@\w\S*|#\w+|<[^<>]+>|\{[^{}]*\}")
_OPENING = regex.compile(r"""(?r)(?:^|[.!?:…|•–—]\s|[\n"“„«‘(\[]|\s')\W*""")
"""What comes before the first word of a sentence. It matches backwards."""
_OPEN_BRACKET = regex.compile(r"(?r)[(（][^()（）]*")
_ACRONYM = regex.compile(r"(?<!\p{Lu}{2}\W+)\p{Lu}{2,4}\b(?!\W+\p{Lu}{2})")
"""As WHO is, where the words beside it are not in capitals too."""
_SHORTEST_ACRONYM = 3
_LONGEST_EXCLAMATION = 5
"""An unknown word as short as Jeez, at the start of a sentence, is seldom a name."""
_FAINTLY_ALIKE = 0.4
_NAMED_CLASSES = {"FAC", "EVENT", "PRODUCT", "MISC"}
"""The tagger's other classes whose members have names."""
_MOST_PIECES, _MOST_CHARACTERS = 5, 12
"""Of a name that a segmenter does not know."""
_MOST_SHARE_CAPITALISED = 0.6
"""With more, a line is a headline, whose capitals say nothing."""
_FEWEST_WORDS_OF_A_HEADLINE = 6


class Word(NamedTuple):
    start: int
    end: int
    text: str
    sound: str
    is_name_like: bool


class Reading:
    def __init__(self, sentence: Sentence, language: Language) -> None:
        self.sentence, self.text, self.language = sentence, sentence.text, language
        self._words: dict[tuple[int, int], Word] = {}

    def forget_words(self) -> None:
        """Free what takes the most memory. It is worked out again if it is asked for."""
        self._words.clear()
        for name in ("words", "plain_words", "_sounds", "_marked_until"):
            vars(self).pop(name, None)

    def name(self, span: Span) -> str:
        return self.text[span.start : span.end]

    @cached_property
    def territories(self) -> list[Territory]:
        return territories_in(self.language).find(self.text, self.sentence.entities)

    def territory_of(self, start: int, end: int) -> frozenset[str]:
        """The codes of the country that a stretch is, or is a part of."""
        for one in self.territories:
            if one.start <= start and end <= one.end:
                return one.codes
        return frozenset()

    @cached_property
    def words(self) -> list[Word]:
        """In a script without spaces, also each run of a few words, since a name may be cut up."""
        language = self.language
        places = [word.span() for word in SPACED_WORD.finditer(self.text, concurrent=False)]
        for start, end in list(places):
            rests = language.without_particles(self.text[start:end])
            places += [(start + first, start + last) for first, last in rests]
        if not language.separator:
            places += self._unspaced_words()
        words = (self.word(*place) for place in dict.fromkeys(places))
        return [word for word in words if word.sound]

    @cached_property
    def plain_words(self) -> list[Place]:
        """Those that spaces and punctuation part, in order."""
        words = SPACED_WORD.finditer(self.text, concurrent=False)
        return [Place(word.start(), word.end(), word[0]) for word in words]

    def word(self, start: int, end: int) -> Word:
        if (place := (start, end)) not in self._words:
            text, is_name_like = self.text[start:end], self._is_name_like(start, end)
            self._words[place] = Word(start, end, text, sound(text, self.language), is_name_like)
        return self._words[place]

    def words_like(self, word: Word) -> list[Word]:
        """All those that may spell a word of another line, and few others."""
        found = process.extract_iter(
            word.sound,
            self._sounds,
            scorer=Indel.normalized_similarity,
            score_cutoff=_FAINTLY_ALIKE,
        )
        return [self.words[at] for _, _, at in found] if word.sound else []

    @cached_property
    def _sounds(self) -> list[str]:
        return [word.sound for word in self.words]

    def _unspaced_words(self) -> Iterator[tuple[int, int]]:
        for run in _UNSPACED_RUN.finditer(self.text):
            edges = list(accumulate(map(len, self.language.segment(run[0])), initial=run.start()))
            for at, start in enumerate(edges):
                ends = edges[at + 1 : at + 1 + _MOST_PIECES]
                for pieces, end in enumerate(ends, 1):
                    is_short = end - start <= _MOST_CHARACTERS
                    # Longer words are the segmenter's own, and no pieces of a name.
                    if pieces == 1 or (is_short and self._may_be_cut_up(start, end, pieces)):
                        yield start, end
        for entity in self.sentence.entities:
            parts = PART.finditer(self.text, entity.start, entity.end)
            yield from (part.span() for part in parts if is_word(part[0]))

    def _may_be_cut_up(self, start: int, end: int, pieces: int) -> bool:
        return end - start <= pieces + 1 or self._is_name_like(start, end)

    def _is_name_like(self, start: int, end: int) -> bool:
        word = self.text[start:end]
        if word[0].lower() != word[0].upper():
            return not word.islower()
        if self.language.separator or self.spells_a_sound(word):
            return True
        return end <= self._marked_until.get(start, 0)

    @cached_property
    def _marked_until(self) -> dict[int, int]:
        """For each offset in an entity, or in what is shaped like a name, where that ends."""
        marked = sorted(
            [*self.sentence.entities, *self._shaped_like_names], key=lambda one: one.end
        )
        return {at: one.end for one in marked for at in range(one.start, one.end)}

    @cached_property
    def _shaped_like_names(self) -> list[Span]:
        return [
            Span(start, end, UNTYPED) for start, end in self.language.shaped_like_names(self.text)
        ]

    def spells_a_sound(self, word: str) -> bool:
        """Whether a word of a script without spaces is foreign."""
        return word.isascii() or self.language.spells_foreign_words(word)

    def looks_foreign(self, word: Word) -> bool:
        """By its capital, or by the letters that its script keeps for foreign sounds."""
        if self.territory_of(word.start, word.end):
            return False
        if not self.language.separator:
            return self.spells_a_sound(word.text)
        is_only_an_opening = self.opens_a_sentence(word.start) and self.is_ordinary(word.text)
        return word.text[0].isupper() and not is_only_an_opening

    def is_surely_a_name(self, name: Span) -> bool:
        """Whether the tagger's word is borne out by the name's shape."""
        return name in self.entities and any(map(name.overlaps, self._shaped_like_names))

    def whole_name(self, stretch: Span) -> Span:
        """The name that a stretch is a part of, or else the stretch."""
        around = (
            one for one in self.names if one.start <= stretch.start and stretch.end <= one.end
        )
        return next(around, stretch)

    def is_a_city(self, name: Span) -> bool:
        return name.type == "LOC" and bool(cities().other_names(self.name(name)))

    def is_in_brackets(self, stretch: Span) -> bool:
        return _OPEN_BRACKET.match(self.text, 0, stretch.start) is not None

    def is_ordinary(self, word: str) -> bool:
        return self.language.is_ordinary(word)

    def is_telling(self, word: Word) -> bool:
        """Whether a word sets a name apart, as Suwa does the Suwa Red Cross Hospital of Japan."""
        is_rare = len(word.text) > 1 and not self.is_ordinary(word.text)
        return is_rare and not self.territory_of(word.start, word.end)

    def opens_a_sentence(self, start: int) -> bool:
        return _OPENING.match(self.text, 0, start) is not None

    @cached_property
    def entities(self) -> list[Span]:
        """The tagger's, less their grammar and its plain mistakes."""
        return list(filter(None, map(self._trimmed, self.sentence.entities)))

    @cached_property
    def names(self) -> list[Span]:
        """The entities, and what else is surely a name although the tagger missed it."""
        others = [one for one in self.sentence.others if one.type in _NAMED_CLASSES]
        found = [
            *self.entities,
            *(Span(one.start, one.end, "LOC") for one in self.territories),
            *filter(None, (self._trimmed(one._replace(type=UNTYPED)) for one in others)),
            *self._capitalised(),
            *(() if self.language.has_chinese_names else self._shaped_like_names),
        ]
        taken = [
            Span(match.start(), match.end(), UNTYPED) for match in _NOT_PROSE.finditer(self.text)
        ]
        names: list[Span] = []
        for span in found:
            if not any(map(span.overlaps, [*taken, *names])):
                names.append(span)
        return sorted(names)

    def _trimmed(self, span: Span) -> Span | None:
        language = self.language
        name = language.without_article(self.name(span))
        name = language.without_rank(name) if span.type == "PER" else name
        start, name = span.end - len(name), language.without_possessive(name)
        words = list(regex.finditer(r"[\w&]+", name))
        cased = [word for word in words if not word[0].islower()]
        if not cased or not any(map(str.isalpha, name)):
            return None
        trimmed = Span(start + cased[0].start(), start + cased[-1].end(), span.type)
        if self.territory_of(trimmed.start, trimmed.end):
            return trimmed
        is_too_short = trimmed.end - trimmed.start < 2
        return None if is_too_short or self._is_ordinary_here(trimmed, cased) else trimmed

    def _is_ordinary_here(self, name: Span, words: Sequence[regex.Match[str]]) -> bool:
        """Whether a tagger's name is just words whose capitals have another reason."""
        if not self.language.separator:
            return not self.language.may_be_a_name(self.name(name))
        is_first = self.opens_a_sentence(name.start)
        if not all(self.is_ordinary(word[0]) for word in words):
            return (
                is_first and name.type == UNTYPED and name.end - name.start <= _LONGEST_EXCLAMATION
            )
        if _ACRONYM.match(self.text, name.start) and len(words) == 1 and name.type == "ORG":
            return False
        if self.name(name).isupper() or self._is_headline:
            return len(words) > 1 or name.type != "PER" or is_first
        if self.language.capitalises_nouns and name.type == "PER":  # its dictionary has names too
            return False
        return len(words) == 1 and (is_first or name.type in ("ORG", UNTYPED))

    @cached_property
    def _is_headline(self) -> bool:
        words = [word for word in SPACED_WORD.findall(self.text) if word.isalpha()]
        share = sum(word[0].isupper() for word in words) / max(len(words), 1)
        is_long_enough = len(words) >= _FEWEST_WORDS_OF_A_HEADLINE
        return self.language.has_capitals and is_long_enough and share > _MOST_SHARE_CAPITALISED

    def _capitalised(self) -> Iterator[Span]:
        """Runs of words with a capital that no dictionary has, and that are no dates or peoples."""
        run: Span | None = None
        for word in SPACED_WORD.finditer(self.text, concurrent=False):
            if not word[0][0].isupper():
                continue
            span = Span(word.start(), word.end(), UNTYPED)
            if self._has_a_names_capital(word[0], span):
                if run and self.text[run.end : span.start] in (" ", "-"):
                    span = span._replace(start=run.start)
                elif run:
                    yield run
                run = span
        if run:
            yield run

    def _has_a_names_capital(self, word: str, span: Span) -> bool:
        if len(word) < 2 or any(map(span.overlaps, self.sentence.others)):
            return False
        if any(map(span.overlaps, self.sentence.entities)):
            return False
        language = self.language
        if word.isupper():
            is_an_acronym = len(word) >= _SHORTEST_ACRONYM and not language.knows(word)
            return (is_an_acronym and not self._is_headline) or not language.is_script_of(word)
        is_known = language.knows(word) or len(set(language.compound_parts(word))) > 1
        is_first = language.is_script_of(word) and self.opens_a_sentence(span.start)
        return not is_known and not (is_first and len(word) <= _LONGEST_EXCLAMATION)
