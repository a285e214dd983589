"""Finds the names of a translation by the sound of those of its source."""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise

from rapidfuzz.distance import Indel

from aligner.lexicon import consonants
from ne_translator.names import PART
from neint.languages import Pair
from neint.text.sentence import Sentence, Span
from neint.text.words import is_word

_LEAST_ALIKE = 0.8
_FEWEST_CONSONANTS = 3
"""Fewer are found in some word of most sentences."""
_PIECES_OF_AN_UNKNOWN_WORD = 5
"""A segmenter cuts a name that it does not know into about so many at most."""


class Heard:
    """How the words of a translation sound."""

    def __init__(self, text: str, pair: Pair) -> None:
        self._text, self._pair = text, pair

    @cached_property
    def _words(self) -> list[tuple[Span, str]]:
        return list(_words(self._text, self._pair))

    def like(self, name: str) -> list[tuple[int, int]]:
        """The stretches that sound like a name of the source, the likest first."""
        sound = consonants(self._pair.source.romanise(name))
        if len(sound) < _FEWEST_CONSONANTS:
            return []
        most_words = len(PART.findall(name.replace("-", " ")))
        most_words *= 1 if self._pair.target.separator else _PIECES_OF_AN_UNKNOWN_WORD
        runs = _runs_that_sound_like(sound, self._words, most_words, self._text)
        return [(start, end) for _, start, end in sorted(runs, key=lambda run: -run[0])]


def carry(source: Sentence, target: Sentence, pair: Pair) -> Sentence:
    """The target with the words added as entities that sound like one of the source's."""
    entities = list(target.entities)
    heard = Heard(target.text, pair)
    for entity in source.entities:
        for start, end in heard.like(pair.source.bare(source.name(entity))):
            span = Span(start, end, entity.type)
            others = [one for one in entities if not (start <= one.start and one.end <= end)]
            if span not in entities and not any(map(span.overlaps, others)):
                entities = [*others, span]
                break
            if span in target.entities:
                break
    return target.with_entities(entities)


def _words(text: str, pair: Pair) -> Iterator[tuple[Span, str]]:
    """Each with its consonants. One that may have a particle comes with it and without."""
    language = pair.target
    segments = language.segment(text)
    for start, end in pairwise([0, *accumulate(map(len, segments))]):
        word = text[start:end]
        if is_word(word):
            for first, last in [(0, len(word)), *language.without_particles(word)]:
                sound = consonants(language.romanise(word[first:last]))
                yield Span(start + first, start + last, ""), sound


def _runs_that_sound_like(
    sound: str, words: list[tuple[Span, str]], most_words: int, text: str
) -> Iterator[tuple[float, int, int]]:
    """How alike each run of words is, with its start and end. Its first and last sound agree."""
    for index, (first, opening) in enumerate(words):
        if not opening.startswith(sound[0]):
            continue
        heard, end, count = "", first.start, 0
        for word, more in words[index:]:
            if word.start < end:  # the same word, without its particle
                continue
            if count == most_words or text[end : word.start].strip(" -"):
                break
            heard += more.removeprefix(heard[-1:])
            end, count = word.end, count + 1
            alike = Indel.normalized_similarity(sound, heard)
            if alike >= _LEAST_ALIKE and heard[-1] == sound[-1]:
                yield alike, first.start, end
