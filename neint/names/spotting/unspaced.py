"""What has the shape of a name in a script without spaces, and in Chinese above all."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from ne_translator.chinese import is_han, place_stem, surname_share
from ne_translator.memory import Memory
from ne_translator.names import unify_dots
from neint.names.spotting.claims import Claim, typed_by_tagger
from neint.text.sentence import Sentence, Span

_LATIN_WORD = r"[\p{Latin}\d]*\p{Lu}[\p{Latin}\p{M}\d]*"
_LATIN_NAME = regex.compile(rf"(?<![\p{{Latin}}\d]){_LATIN_WORD}(?:[ &'’-]{_LATIN_WORD})*")
_DOTS = "·?"
"""A question mark is what is left of the dot in text that went through the wrong encoding."""
_NAME_CLASSES = ("nr", "ns", "nz")
_LONE_WORDS = "和的在是与及省市县州区人"
"""They spell sounds too, but beside a name they are far more often words of their own."""
_ROLE_BEFORE = regex.compile(r"(?<=[长员者席理记任师手人官裁授表家演、])")
_ROLE_AFTER = regex.compile(r"说|表示|称|介绍|认为|告诉|指出|先生|女士|同志|教授|摄|、")
_TITLE = regex.compile(
    r"先生|女士|小姐|某|主席|总书记|总理|老师|教授|医生|警官|师傅|阿姨|大爷|奶奶|同学"
)
_BREAK = -6.0
"""The fall in a run's log odds that ends it."""
_LEAST_ODDS, _LEAST_ODDS_IF_TAGGED = 4.0, 1.5


class Word(NamedTuple):
    start: int
    text: str
    part_of_speech: str


def latin(sentence: Sentence) -> Iterator[Claim]:
    found = (match for match in _LATIN_NAME.finditer(sentence.text) if match[0][1:])
    return (Claim(typed_by_tagger(one.start(), one.end(), sentence), 1) for one in found)


def dictionary_words(text: str, *, guess: bool = False) -> list[Word]:
    """Chinese text as the words of jieba's dictionary. With `guess`, as unknown words too."""
    import rjieba

    words, start = [], 0
    for word, part_of_speech in rjieba.tag(text, guess):
        words.append(Word(start, word, part_of_speech))
        start += len(word)
    return words


def sounds(sentence: Sentence, words: Sequence[Word], memory: Memory) -> Iterator[Claim]:
    """Runs of the characters that spell foreign sounds, each ending where its odds peak."""
    text = unify_dots(sentence.text)
    whole = [
        e for e in sentence.entities if e.type == "PER" and memory.is_foreign(sentence.name(e))
    ]
    start = end = 0
    total = best = 0.0
    for word in (*words, Word(len(text), " ", "")):
        stop = word.start + len(word.text)
        if text[word.start : stop] and text[word.start : stop] in _DOTS and best:
            continue
        odds = memory.foreign_odds(word.text)
        if odds > _BREAK and _stands_apart(word, memory):
            odds = odds if any(e.start <= word.start and stop <= e.end for e in whole) else -99
        elif "·" in (text[word.start - 1 : word.start], text[stop : stop + 1]):
            odds = max(odds, 2) if is_han(word.text) else odds
        total += odds
        if total > best:
            best, end = total, stop
        elif total <= 0 or total < best + _BREAK:
            if end - start > 1 and best >= _LEAST_ODDS_IF_TAGGED:
                span = typed_by_tagger(start, end, sentence)
                if span.type or best >= _LEAST_ODDS:
                    yield Claim(span, 0.75)
            start, total, best = stop, 0, 0


def _stands_apart(word: Word, memory: Memory) -> bool:
    """Whether it is an ordinary word or a well-known place, and so no part of a longer name."""
    if len(word.text) == 1:
        return word.text in _LONE_WORDS
    entry = memory.entries.get(word.text)
    if entry and entry.type == "LOC" and entry.kept >= 5:
        return True
    return not word.part_of_speech.startswith(_NAME_CLASSES) and not (entry and entry.is_sure)


def chinese(sentence: Sentence, words: Sequence[Word], memory: Memory) -> Iterator[Claim]:
    """Chinese people and places, as the tagger and as jieba see them."""
    text, edges = sentence.text, {word.start for word in words} | {len(sentence.text)}
    tagged = {span[:2]: span.type for span in sentence.entities if edges.issuperset(span[:2])}
    guessed = {
        (word.start, word.start + len(word.text)): word.part_of_speech[:2]
        for word in dictionary_words(text, guess=True)
        if word.part_of_speech.startswith(("nr", "ns"))
    }
    for start, end in tagged | guessed:
        name, votes = text[start:end], (tagged.get((start, end)), guessed.get((start, end)))
        if len(name) < 2 or not is_han(name) or _TITLE.match(text, start + 1):
            continue
        stem = place_stem(name)
        has_role = _ROLE_BEFORE.match(text, start) or _ROLE_AFTER.match(text, end)
        person = (votes[0] == "PER") + (votes[1] == "nr") + bool(has_role) + (len(name) == 3)
        place = (votes[0] == "LOC") + (votes[1] == "ns") + (stem != name)
        is_person = "PER" in votes or "nr" in votes
        if is_person and stem == name and person >= 2 and memory.is_chinese_person(name):
            yield Claim(Span(start, end, "PER"), 0.6 + 0.09 * person)
        elif len(stem) <= 3 and place >= 2:
            yield Claim(Span(start, start + len(stem), "LOC"), 0.8)


def by_surname(text: str, words: Sequence[Word], memory: Memory) -> Iterator[Claim]:
    """A surname before a title, or with a given name where the context calls for a person."""
    edges = {word.start for word in words} | {len(text)}
    for start, word, part_of_speech in words:
        if not surname_share(word[0]):
            continue
        if _TITLE.match(text, start + 1) and (len(word) == 1 or part_of_speech.startswith("nr")):
            yield Claim(Span(start, start + 1, "PER"), 1)
        elif _ROLE_BEFORE.match(text, start) and len(word) == 1:
            for end in edges & {start + 2, start + 3}:
                if _ROLE_AFTER.match(text, end) and memory.is_chinese_person(text[start:end]):
                    yield Claim(Span(start, end, "PER"), 0.7)
