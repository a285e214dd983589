"""What has the shape of a name in Chinese. All text here is in simplified characters."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise, starmap

import regex

from ne_translator.chinese import is_han, place_stem, starts_a_surname, surname_of
from ne_translator.memory import Memory
from ne_translator.names import DOT, unify_dots
from neint.names.spotting.claims import CERTAIN, SHAPED_LIKE_A_NAME, TAGGED, Claim, typed_by_tagger
from neint.text.sentence import Sentence, Span

_PERSON, _PLACE = "nr", "ns"
_NAME_CLASSES = (_PERSON, _PLACE, "nz")
"""jieba's parts of speech."""
_LONE_WORDS = "和的在是与及省市县州区人"
"""They spell sounds too, but beside a name they are far more often words of their own."""
_DOTS_IN_A_NAME = {DOT, "?"}
"""A question mark is what the wrong encoding leaves of a dot."""
_ROLE_BEFORE = regex.compile(r"(?<=[长员者席理记任师手人官裁授表家演、])")
_ROLE_AFTER = regex.compile(r"说|表示|称|介绍|认为|告诉|指出|先生|女士|同志|教授|摄|、")
_TITLE = regex.compile(
    r"先生|女士|小姐|某|主席|总书记|总理|老师|教授|医生|警官|师傅|阿姨|大爷|奶奶|同学"
)
_CLAUSE_START = regex.compile(r"(?<=^|[\p{P}\s])")

_FALL_THAT_ENDS_A_RUN = 6.0
_LEAST_ODDS, _LEAST_ODDS_IF_TAGGED = 4.0, 1.5
_ODDS_BESIDE_A_DOT = 2.0
"""All four are log odds that characters spell a foreign name."""
_KEPT_IF_WELL_KNOWN = 5
_USUAL_LENGTH = 3
"""Of a person's name, and the most of a place's."""
_LEAST_SIGNS = 2
_TRUST_IN_A_PERSON, _TRUST_FOR_EACH_SIGN = 0.6, 0.09
_TRUST_BETWEEN_ROLES = 0.7
_WORDS_TO_REMEMBER = 200_000


class Segments:
    """A text as jieba's dictionary cuts it."""

    def __init__(self, text: str, *, guess: bool = False) -> None:
        """With `guess`, unknown words are put together too."""
        import rjieba

        self.tagged: list[tuple[str, str]] = rjieba.tag(text, guess)
        """Each word, with its part of speech."""
        self.edges = [0, *accumulate([len(word) for word, _ in self.tagged])]
        """Where each starts, and then where the last ends."""

    def are_cut_at(self, offset: int) -> bool:
        """Whether a name's edge would fall inside a word. A place may end before its 省 or 县."""
        index = bisect_right(self.edges, offset) - 1
        letters = offset - self.edges[index]
        return letters > 0 and letters != len(place_stem(self.tagged[index][0]))


class ForeignNames:
    """Finds runs of the characters that spell foreign sounds, each ending where its odds peak."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._odds_alone = lru_cache(_WORDS_TO_REMEMBER)(self._weigh)

    def claims(self, sentence: Sentence, words: Segments) -> Iterator[Claim]:
        start = end = 0
        total = best = 0.0
        for word_end, odds, is_dot in self._odds_in_place(sentence, words):
            if is_dot and best:
                continue
            total += odds
            if total > best:
                best, end = total, word_end
            elif total <= 0 or total < best - _FALL_THAT_ENDS_A_RUN:
                if best >= _LEAST_ODDS_IF_TAGGED and end - start > 1:
                    span = typed_by_tagger(start, end, sentence)
                    if span.type or best >= _LEAST_ODDS:
                        yield Claim(span, SHAPED_LIKE_A_NAME)
                start, total, best = word_end, 0, 0

    def _odds_in_place(
        self, sentence: Sentence, words: Segments
    ) -> Iterator[tuple[int, float, bool]]:
        """Each word's end, its odds and whether it is a dot. A space then ends the last run."""
        text = unify_dots(sentence.text)
        has_dots = DOT in text
        people = [
            one
            for one in sentence.entities
            if one.type == "PER" and self._memory.is_foreign(sentence.name(one))
        ]
        places = pairwise([*words.edges, len(text) + 1])
        weighed = starmap(self._odds_alone, [*words.tagged, (" ", "")])
        for (start, end), (odds, stands_apart) in zip(places, weighed, strict=True):
            if stands_apart:
                if not (people and any(one.start <= start and end <= one.end for one in people)):
                    odds = -math.inf
            elif has_dots and _is_beside_a_dot(text, start, end):
                odds = max(odds, _ODDS_BESIDE_A_DOT)
            yield end, odds, text[start:end] in _DOTS_IN_A_NAME

    def _weigh(self, word: str, part_of_speech: str) -> tuple[float, bool]:
        """Its odds, and whether it ends a run although its characters would not."""
        odds = self._memory.foreign_odds(word)
        may_go_on = odds > -_FALL_THAT_ENDS_A_RUN
        return odds, may_go_on and _stands_apart(word, part_of_speech, self._memory)


def _is_beside_a_dot(text: str, start: int, end: int) -> bool:
    neighbours = text[start - 1 : start], text[end : end + 1]
    return DOT in neighbours and is_han(text[start:end])


def _stands_apart(word: str, part_of_speech: str, memory: Memory) -> bool:
    """Whether it is an ordinary word or a well-known place, and so no part of a longer name."""
    if len(word) == 1:
        return word in _LONE_WORDS
    entry = memory.entries.get(word)
    if entry and entry.type == "LOC" and entry.kept >= _KEPT_IF_WELL_KNOWN:
        return True
    return not part_of_speech.startswith(_NAME_CLASSES) and not (entry and entry.is_sure)


def native_names(sentence: Sentence, words: Segments, memory: Memory) -> Iterator[Claim]:
    """Chinese people and places, as the tagger and as jieba see them. Each needs two signs."""
    text, edges = sentence.text, set(words.edges)
    tagged = {span[:2]: span.type for span in sentence.entities if edges.issuperset(span[:2])}
    guesses = Segments(text, guess=True)
    guessed = {
        place: part_of_speech[:2]
        for place, (_, part_of_speech) in zip(pairwise(guesses.edges), guesses.tagged, strict=True)
        if part_of_speech.startswith((_PERSON, _PLACE))
    }
    for start, end in tagged | guessed:
        name = text[start:end]
        if len(name) < 2 or not is_han(name) or _TITLE.match(text, start + 1):
            continue
        votes, stem = [tagged.get((start, end)), guessed.get((start, end))], place_stem(name)
        for_person = votes.count("PER") + votes.count(_PERSON)
        has_role = bool(_ROLE_BEFORE.match(text, start) or _ROLE_AFTER.match(text, end))
        signs = for_person + has_role + (len(name) >= _USUAL_LENGTH)
        for_place = votes.count("LOC") + votes.count(_PLACE) + (stem != name)
        if for_person and signs >= _LEAST_SIGNS and stem == name and memory.is_chinese_person(name):
            yield Claim(Span(start, end, "PER"), _TRUST_IN_A_PERSON + _TRUST_FOR_EACH_SIGN * signs)
        elif len(stem) <= _USUAL_LENGTH and for_place >= _LEAST_SIGNS:
            yield Claim(Span(start, start + len(stem), "LOC"), TAGGED)


def by_surname(sentence: Sentence, words: Segments, memory: Memory) -> Iterator[Claim]:
    """A surname before a title, or with a given name where the context calls for a person."""
    text, edges = sentence.text, set(words.edges)
    for start, (word, part_of_speech) in zip(words.edges, words.tagged, strict=False):
        if not starts_a_surname(word[0]):
            continue
        surname = surname_of(text[start : start + 2]) or surname_of(word[0])
        if not surname:
            continue
        given = start + len(surname)
        is_free = word == surname or part_of_speech.startswith(_PERSON)
        if is_free and _TITLE.match(text, given):
            yield Claim(Span(start, given, "PER"), CERTAIN)
        elif len(surname) > 1 or word == surname:
            for end in (given + 1, given + 2):
                is_called_for = _calls_for_a_person(sentence, Span(start, end, "PER"), edges)
                if is_called_for and memory.is_chinese_person(text[start:end]):
                    yield Claim(Span(start, end, "PER"), _TRUST_BETWEEN_ROLES)


def _calls_for_a_person(sentence: Sentence, span: Span, edges: set[int]) -> bool:
    """The tagger says so, or the name is between a role and a word such as "said"."""
    text, (start, end, _) = sentence.text, span
    if end > len(text):
        return False
    is_full = end - start >= _USUAL_LENGTH
    if is_full and span in sentence.entities:
        return True
    is_introduced = _ROLE_BEFORE.match(text, start) and end in edges
    is_first = is_full and _CLAUSE_START.match(text, start)
    return bool((is_introduced or is_first) and _ROLE_AFTER.match(text, end))
