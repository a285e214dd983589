"""What has the shape of a name in Chinese. All text here is in simplified characters."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from ne_translator.chinese import is_han, place_stem, surname_of
from ne_translator.memory import Memory
from ne_translator.names import DOT, PART, unify_dots
from neint.names.spotting.claims import CERTAIN, SHAPED_LIKE_A_NAME, TAGGED, Claim, typed_by_tagger
from neint.text.sentence import Sentence, Span

_PERSON, _PLACE = "nr", "ns"
_NAME_CLASSES = (_PERSON, _PLACE, "nz")
"""jieba's parts of speech."""
_LONE_WORDS = "和的在是与及省市县州区人"
"""They spell sounds too, but beside a name they are far more often words of their own."""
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


class Word(NamedTuple):
    start: int
    text: str
    part_of_speech: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def dictionary_words(text: str, *, guess: bool = False) -> list[Word]:
    """The words of jieba's dictionary. With `guess`, unknown words too."""
    import rjieba

    words, start = [], 0
    for word, part_of_speech in rjieba.tag(text, guess):
        words.append(Word(start, word, part_of_speech))
        start += len(word)
    return words


def inside_words(words: Sequence[Word]) -> set[int]:
    """The offsets at which a name would cut a word. A place may end before its 省 or 县."""
    return {
        at
        for word in words
        for at in range(word.start + 1, word.end)
        if at != word.start + len(place_stem(word.text))
    }


def foreign_names(sentence: Sentence, words: Sequence[Word], memory: Memory) -> Iterator[Claim]:
    """Runs of the characters that spell foreign sounds, each ending where its odds peak."""
    text = unify_dots(sentence.text)
    people = [
        e for e in sentence.entities if e.type == "PER" and memory.is_foreign(sentence.name(e))
    ]
    start = end = 0
    total = best = 0.0
    for word in (*words, Word(len(text), " ", "")):
        written = text[word.start : word.end]
        is_dot = len(written) == 1 and not written.isspace() and not PART.match(written)
        if is_dot and best:
            continue
        total += _odds(word, text, people, memory)
        if total > best:
            best, end = total, word.end
        elif total <= 0 or total < best - _FALL_THAT_ENDS_A_RUN:
            if end - start > 1 and best >= _LEAST_ODDS_IF_TAGGED:
                span = typed_by_tagger(start, end, sentence)
                if span.type or best >= _LEAST_ODDS:
                    yield Claim(span, SHAPED_LIKE_A_NAME)
            start, total, best = word.end, 0, 0


def _odds(word: Word, text: str, people: Sequence[Span], memory: Memory) -> float:
    odds = memory.foreign_odds(word.text)
    if odds > -_FALL_THAT_ENDS_A_RUN and _stands_apart(word, memory):
        is_in_a_person = any(one.start <= word.start and word.end <= one.end for one in people)
        return odds if is_in_a_person else -math.inf
    neighbours = text[word.start - 1 : word.start], text[word.end : word.end + 1]
    return max(odds, _ODDS_BESIDE_A_DOT) if DOT in neighbours and is_han(word.text) else odds


def _stands_apart(word: Word, memory: Memory) -> bool:
    """Whether it is an ordinary word or a well-known place, and so no part of a longer name."""
    if len(word.text) == 1:
        return word.text in _LONE_WORDS
    entry = memory.entries.get(word.text)
    if entry and entry.type == "LOC" and entry.kept >= _KEPT_IF_WELL_KNOWN:
        return True
    return not word.part_of_speech.startswith(_NAME_CLASSES) and not (entry and entry.is_sure)


def native_names(sentence: Sentence, words: Sequence[Word], memory: Memory) -> Iterator[Claim]:
    """Chinese people and places, as the tagger and as jieba see them. Each needs two signs."""
    text = sentence.text
    edges = {word.start for word in words} | {len(text)}
    tagged = {span[:2]: span.type for span in sentence.entities if edges.issuperset(span[:2])}
    guessed = {
        (word.start, word.end): word.part_of_speech[:2]
        for word in dictionary_words(text, guess=True)
        if word.part_of_speech.startswith((_PERSON, _PLACE))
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


def by_surname(sentence: Sentence, words: Sequence[Word], memory: Memory) -> Iterator[Claim]:
    """A surname before a title, or with a given name where the context calls for a person."""
    text = sentence.text
    edges = {word.start for word in words} | {len(text)}
    for start, word, part_of_speech in words:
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
