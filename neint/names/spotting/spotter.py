"""Weighs what memory knows against what only looks like a name."""

from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256

import regex

from ne_translator.chinese import place_stem, simplified
from ne_translator.memory import Entry, Memory
from ne_translator.names import lookup_key
from neint.languages import Pair
from neint.names.indexes import cached_index
from neint.names.matching import Matcher
from neint.names.spotting import chinese, spaced
from neint.names.spotting.claims import CERTAIN, Claim, rest_of_person, settle, typed_by_tagger
from neint.names.tokens import Strictness
from neint.text.sentence import UNTYPED, Sentence, Span

_LATIN_WORD = r"[\p{Latin}\d]*\p{Lu}[\p{Latin}\p{M}\d]*"
_LATIN_NAME = regex.compile(rf"(?<![\p{{Latin}}\d]){_LATIN_WORD}(?:[ &'’-]{_LATIN_WORD})*")

_LEAST_SHARE_KEPT = 0.2
_KEPT_IF_KNOWN, _KEPT_IF_WELL_KNOWN = 2, 5
"""Training sentences whose translation has the name."""
_TRUST_IF_KNOWN, _TRUST_IF_OFTEN_A_WORD, _TRUST_IF_LISTED = 0.95, 0.9, 0.85
_LONGEST_BY_CHANCE = 2


class Spotter:
    def __init__(self, memory: Memory, pair: Pair) -> None:
        self._memory, self._pair = memory, pair
        self._foreign_names = chinese.ForeignNames(memory)

    @cached_property
    def _matcher(self) -> Matcher:
        """Finds memory's sure names. For a large memory it is made once, and kept in the cache."""
        language, file = self._pair.source, self._memory.file

        def make() -> Matcher:
            return Matcher.of(self._memory.entries.sure, language)

        if file is None:
            return make()
        # The file may have been replaced since it was loaded, so the names are in the key too.
        names = sha256("\n".join(self._memory.entries.sure).encode()).hexdigest()
        settings = ["spotter", language.tag, names]
        index = cached_index(file, settings, lambda folder: make().save(folder))
        return Matcher.load(index, language, Strictness.EXACT) if index else make()

    def spot(self, sentence: Sentence) -> Sentence:
        """The sentence with its names, and the required ones, as entities. Some have no type."""
        words = self._words(sentence.text)
        claims = list(self._remembered(sentence, words))
        claims += (one for one in self.shapes(sentence, words) if not self._refutes(one, sentence))
        claims += [
            rest
            for claim in claims
            for span in sentence.required
            for rest in rest_of_person(claim, span, sentence.text)
        ]
        return sentence.with_entities(settle(claims, sentence.required), sentence.required)

    def _refutes(self, claim: Claim, sentence: Sentence) -> bool:
        """Whether the corpus shows that this only looks like a name."""
        entry = self._memory.entries.get(lookup_key(sentence.name(claim.span)))
        return entry is not None and claim.trust < CERTAIN and entry.share_kept < _LEAST_SHARE_KEPT

    def _words(self, text: str) -> chinese.Segments | None:
        return chinese.Segments(simplified(text)) if self._pair.source.has_chinese_names else None

    def shapes(self, sentence: Sentence, words: chinese.Segments | None = None) -> Iterator[Claim]:
        """All that looks like a name, whether or not memory has it."""
        language, memory = self._pair.source, self._memory
        if not language.separator:
            yield from _in_latin_letters(sentence)
        if words := words or self._words(sentence.text):
            read = sentence._replace(text=simplified(sentence.text))
            yield from self._foreign_names.claims(read, words)
            yield from chinese.native_names(read, words, memory)
            yield from chinese.by_surname(read, words, memory)
        # Only a corpus tells which characters spell foreign names. Without one, the tagger has to.
        if not (language.has_chinese_names and memory.letters):
            yield from spaced.tagged(sentence, self._pair, memory)
        if language.separator:
            yield from spaced.capitalised(sentence, language, memory)

    def _remembered(self, sentence: Sentence, words: chinese.Segments | None) -> Iterator[Claim]:
        tagged = {span[:2]: span.type for span in sentence.entities}
        for start, end, (name, *_), _ in self._matcher.find_all(sentence.text):
            entry, type = self._memory.entries.get(name), tagged.get((start, end))
            assert entry
            if entry.kept < _KEPT_IF_KNOWN and place_stem(name) != name:
                continue  # the word for the place's kind is better translated
            is_backed = bool(type) and entry.kept >= _KEPT_IF_WELL_KNOWN
            cuts_a_word = words and (words.are_cut_at(start) or words.are_cut_at(end))
            trust = _trust(entry, end - start, is_tagged=bool(type))
            if trust and (is_backed or not cuts_a_word):
                yield Claim(Span(start, end, entry.type or type or UNTYPED), trust)


def _in_latin_letters(sentence: Sentence) -> Iterator[Claim]:
    """Words with a capital, in text of another script."""
    for match in _LATIN_NAME.finditer(sentence.text):
        if len(match[0]) > 1:
            yield Claim(typed_by_tagger(match.start(), match.end(), sentence), CERTAIN)


def _trust(entry: Entry, length: int, *, is_tagged: bool) -> float:
    if entry.share_kept < _LEAST_SHARE_KEPT:
        return _TRUST_IF_OFTEN_A_WORD if is_tagged and entry.kept >= _KEPT_IF_WELL_KNOWN else 0
    if is_tagged:
        return CERTAIN
    if entry.kept >= _KEPT_IF_KNOWN:
        return _TRUST_IF_KNOWN if length > 1 else 0
    return _TRUST_IF_LISTED if length > _LONGEST_BY_CHANCE else 0
