"""Weighs what memory knows against what only looks like a name."""

from collections.abc import Iterator, Sequence

from ne_translator.chinese import place_stem
from ne_translator.memory import Entry, Memory
from ne_translator.names import lookup_key
from neint.languages import Pair, word_separator
from neint.names.matching import NameFinder
from neint.names.spotting import spaced, unspaced
from neint.names.spotting.claims import UNTYPED, Claim, rest_of_person, settle
from neint.text.sentence import Sentence, Span

_LEAST_SHARE_KEPT = 0.2


class Spotter:
    def __init__(self, memory: Memory, pair: Pair) -> None:
        self.memory, self.pair = memory, pair
        self._finder = NameFinder(memory.entries.sure)

    def spot(self, sentence: Sentence, given: Sequence[Span] = ()) -> Sentence:
        """The sentence with its names, and the given ones, as entities. Some have no type."""
        words = self._words(sentence.text)
        shaped = (
            one for one in self.shapes(sentence, words) if not self._is_refuted(one, sentence)
        )
        claims = [*self._remembered(sentence, words), *shaped]
        claims += [
            rest
            for claim in claims
            for span in given
            for rest in rest_of_person(claim, span, sentence.text)
        ]
        return sentence.with_entities(settle(claims, given))

    def _is_refuted(self, claim: Claim, sentence: Sentence) -> bool:
        """Whether the corpus shows that this only looks like a name."""
        entry = self.memory.entries.get(lookup_key(sentence.name(claim.span)))
        return entry is not None and claim.trust < 1 and entry.share_kept < _LEAST_SHARE_KEPT

    def _words(self, text: str) -> list[unspaced.Word]:
        return unspaced.dictionary_words(text) if self.pair.source == "zh" else []

    def shapes(self, sentence: Sentence, words: Sequence[unspaced.Word] = ()) -> Iterator[Claim]:
        """All that looks like a name, whether or not memory has it."""
        if word_separator(self.pair.source):
            yield from spaced.claims(sentence, self.pair, self.memory)
            return
        yield from unspaced.latin(sentence)
        if words := words or self._words(sentence.text):
            yield from unspaced.sounds(sentence, words, self.memory)
            yield from unspaced.chinese(sentence, words, self.memory)
            yield from unspaced.by_surname(sentence.text, words, self.memory)
        else:
            yield from spaced.tagged(sentence, self.pair, self.memory)

    def _remembered(self, sentence: Sentence, words: Sequence[unspaced.Word]) -> Iterator[Claim]:
        tagged = {span[:2]: span.type for span in sentence.entities}
        inside = {
            at
            for start, word, _ in words
            for at in range(start + 1, start + len(word))
            if at != start + len(place_stem(word))
        }
        for place in self._finder.find_all(sentence.text):
            name, edges = sentence.text[place.start : place.stop], (place.start, place.stop)
            entry, type = self.memory.entries.get(lookup_key(name)), tagged.get(edges)
            if entry and (entry.kept >= 2 or place_stem(name) == name):
                trust = _trust(entry, len(place), is_tagged=bool(type))
                if trust and (inside.isdisjoint(edges) or (type and entry.kept >= 5)):
                    yield Claim(Span(*edges, entry.type or type or UNTYPED), trust)


def _trust(entry: Entry, length: int, *, is_tagged: bool) -> float:
    if entry.share_kept < _LEAST_SHARE_KEPT:
        return 0.9 * (is_tagged and entry.kept >= 5)
    if is_tagged:
        return 1
    if entry.kept >= 2:
        return 0.95 * (length > 1)
    return 0.85 * (length > 2)  # two characters meet by chance
