"""The one answer to "does this name stand here?", for dictionaries, memory, scores and reports.

Names and text are cut into tokens: a word, or any other character but a space. Tokens are compared
without their typography, and as forms of each other where the language says so.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

import regex
from marisa_trie import BytesTrie

from ne_translator.names import DOTS
from neint.languages import Language, Likeness
from neint.languages.language import Stretch
from neint.runtime.memo import Memo
from neint.text.sentence import Span
from neint.text.words import UNSPACED

_LETTER = rf"[\w--[{UNSPACED}\N{{MODIFIER LETTER APOSTROPHE}}]]"
_TOKEN = regex.compile(rf"(?V1)({_LETTER}[{_LETTER}\xad\u2060]*|[^\s\p{{Cf}}]\p{{M}}*)")
_TYPOGRAPHY = str.maketrans(
    {
        **dict.fromkeys(DOTS, "."),
        **dict.fromkeys("’‘ʼ`´′׳", "'"),
        **dict.fromkeys("“”„«»״", '"'),
        **dict.fromkeys("‐‑‒–−־", "-"),
        **dict.fromkeys("\xad\u200c\u200d\u2060", None),  # hints for breaking and joining
    }
)
_LONGEST_ACRONYM = 3
"""US is not Us, but MUNICH is Munich."""
_STEPS_TO_REMEMBER, _STEPS_FOR_EACH_NAME = 100_000, 5
"""Whichever is more. So memory follows the names, and not the text."""
_NAMES, _WORDS = "names.marisa", "words.marisa"
_ROOT = "~"
"""Sets a root apart from a word in lower case, among the keys of a name's words."""
_SAME, _LOOSE = Likeness.SAME, Likeness.LOOSE
"""For the hot loops, where it is slow to look up a member of an enum."""


class Strictness(IntEnum):
    EXACT = 0
    """Only typography may differ. Particles may be written onto the name."""
    GENITIVE = 1
    """So may the genitive's ending."""
    FORMS = 2
    """The name may also be inflected, or be in capitals."""
    TERM = 3
    """It is an ordinary word, which may also be in any case, or be a part of a compound."""


class Match(NamedTuple):
    """Particles and an added ending are outside it."""

    start: int
    end: int
    values: tuple[str, ...]
    """Of all the names that are spelled so."""
    likeness: Likeness


class _Reading(NamedTuple):
    """Tokens of the text, taken for the first words of some name."""

    words: str
    likeness: Likeness
    letters_before: int = 0
    letters_after: int = 0


class _State(dict[str, "_State | None"]):
    """Where some tokens lead. By the next token it gives the next state, or None at a dead end."""

    __slots__ = ("_matcher", "names", "readings")

    def __init__(self, matcher: Matcher, readings: list[_Reading]) -> None:
        self._matcher, self.readings = matcher, readings
        self.names = matcher._whole_names(readings)

    def __missing__(self, token: str) -> _State | None:
        readings = self._matcher._read_on(self.readings, token)
        state = self[token] = _State(self._matcher, readings) if readings else None
        return state


class Matcher:
    """Finds any of many names. It learns the way from token to token as a text shows it."""

    def __init__(
        self, names: BytesTrie, words: BytesTrie, language: Language, strictness: Strictness
    ) -> None:
        self._names, self._words, self._language = names, words, language
        self._genitive = language.genitive if strictness >= Strictness.GENITIVE else ""
        self._takes_forms = strictness >= Strictness.FORMS
        self._is_for_terms = strictness is Strictness.TERM
        self._most_remembered = max(_STEPS_TO_REMEMBER, _STEPS_FOR_EACH_NAME * len(names))
        self._has_roots = any(words.iterkeys(_ROOT))
        self._forget()

    @classmethod
    def of(
        cls, names: Iterable[str], language: Language, strictness: Strictness = Strictness.EXACT
    ) -> Matcher:
        """The values of its matches are the names as they are given here."""
        return cls.of_values(((name, name) for name in names), language, strictness)

    @classmethod
    def of_values(
        cls, names: Iterable[tuple[str, str]], language: Language, strictness: Strictness
    ) -> Matcher:
        """Each name comes with the value that its matches are to have."""
        folded = Memo[str, str](lambda token: _fold(token, language))
        all_inflect = language.names_inflect or strictness is Strictness.TERM
        inflecting: set[str] = set()
        spelled = []
        for name, value in names:
            if words := list(map(folded.__getitem__, _TOKEN.findall(name, concurrent=False))):
                spelled.append((" ".join(words), value.encode()))
                if all_inflect or name.islower():
                    inflecting.update(words)

        def keys(word: str) -> Iterator[str]:
            yield language.lower(word)
            if word in inflecting:
                yield from (_ROOT + root for root in (language.lower(word), *language.roots(word)))

        vocabulary = set(folded.values()) if strictness >= Strictness.FORMS else ()
        indexed = (
            (key, word.encode()) for word in vocabulary if word != _ROOT for key in keys(word)
        )
        return cls(BytesTrie(spelled), BytesTrie(indexed), language, strictness)

    def save(self, folder: Path) -> None:
        self._names.save(str(folder / _NAMES))
        self._words.save(str(folder / _WORDS))

    @classmethod
    def load(cls, folder: Path, language: Language, strictness: Strictness) -> Matcher:
        names, words = (BytesTrie().load(str(folder / file)) for file in (_NAMES, _WORDS))
        return cls(names, words, language, strictness)

    def __len__(self) -> int:
        return len(self._names)

    def find(self, text: str, entities: Collection[Span] = ()) -> list[Match]:
        """From left to right, the longest name at each place."""
        return leftmost_longest(self.find_all(text, entities))

    def find_all(self, text: str, entities: Collection[Span] = ()) -> list[Match]:
        """Also the names that overlap. A tagger's `entities` vouch for their own edges."""
        if self._remembered > self._most_remembered:
            self._forget()
        # Tokens, with what lies before, between and after them. To free the GIL would take longer.
        pieces = _TOKEN.split(text, concurrent=False)
        tokens = [*pieces[1::2], ""]
        found = []
        for first, state in enumerate(map(self._start.__getitem__, tokens)):
            after = first + 1
            while state is not None:
                if state.names:
                    found.append((first, after, state.names))
                state = state[tokens[after]]
                after += 1
        if not found:
            return []

        offsets = list(accumulate(map(len, pieces)))
        matches = []
        for first, after, names in found:
            start, end = offsets[2 * first], offsets[2 * after - 1]
            for (_, likeness, letters_before, letters_after), values in names:
                is_clear = likeness > _LOOSE or after - first > 1
                if is_clear or (text.isupper() and tokens[first].isupper()):
                    match = Match(start + letters_before, end - letters_after, values, likeness)
                    matches.append(match)
        if not self._takes_forms:
            return matches
        vouched_for = {(entity.start, entity.end) for entity in entities}
        return [
            one
            for one in matches
            if one[:2] in vouched_for or self._language.stands_alone(text, one.start, one.end)
        ]

    def _forget(self) -> None:
        self._remembered = 0
        self._readings = Memo(self._read)
        self._start = _State(self, [])

    def _read_on(self, so_far: list[_Reading], token: str) -> list[_Reading]:
        """The readings that one more token continues, or that it starts if there are none."""
        self._remembered += 1
        readings = self._readings[token]
        if not so_far:
            return [one for one in readings if any(self._names.iterkeys(one.words))]
        longer = []
        for before in so_far:
            for word, likeness, letters_before, letters_after in readings:
                words = f"{before.words} {word}"
                starts_a_name = not letters_before and any(self._names.iterkeys(words))
                if starts_a_name and self._may_go_on(before):
                    weaker = min(before.likeness, likeness)
                    longer.append(_Reading(words, weaker, before.letters_before, letters_after))
        return longer

    def _may_go_on(self, reading: _Reading) -> bool:
        """A noun inside a name may be in the genitive, as in des Klosters Andechs."""
        if not reading.letters_after:
            return True
        language, noun = self._language, reading.words.rpartition(" ")[2]
        is_genitive = reading.letters_after == len(language.genitive)
        return is_genitive and self._takes_forms and language.knows(noun)

    def _whole_names(self, readings: list[_Reading]) -> list[tuple[_Reading, tuple[str, ...]]]:
        found = ((reading, self._names.get(reading.words)) for reading in readings)
        return [(one, tuple(map(bytes.decode, values))) for one, values in found if values]

    def _read(self, token: str) -> list[_Reading]:
        """All the names' words that a token, or a stretch of it, may be."""
        readings = [
            _Reading(word, min(likeness, at_most), start, len(token) - end)
            for (start, end), at_most in self._stretches(token).items()
            for word, likeness in self._words_like(_fold(token[start:end], self._language)).items()
            if word
        ]
        ending = self._genitive
        if ending and token.endswith(ending) and token != ending:
            name = _fold(token.removesuffix(ending), self._language)
            readings = [one for one in readings if one.words != name]
            readings.append(_Reading(name, Likeness.FORM, 0, len(ending)))
        return readings

    def _stretches(self, token: str) -> dict[Stretch, Likeness]:
        """The parts of a token that may be a word, each with how sure that is at best."""
        language, stretches = self._language, {(0, len(token)): _SAME}
        if rests := list(language.rests(token)):
            stretches |= dict.fromkeys(language.without_particles(token), _SAME)
        if self._is_for_terms:
            stretches |= dict.fromkeys(language.compound_parts(token), _SAME)
        for rest in rests:
            stretches.setdefault(rest, _LOOSE)
        return stretches

    def _words_like(self, word: str) -> dict[str, Likeness]:
        if not self._takes_forms:
            return {word: _SAME}
        keys = [lower := self._language.lower(word)]
        if self._has_roots:
            keys += [_ROOT + root for root in {lower, *self._language.roots(word)}]
        found = chain.from_iterable(self._words.get(key, ()) for key in keys)
        likenesses = {base: self._likeness(word, base) for base in map(bytes.decode, set(found))}
        return {base: likeness for base, likeness in sorted(likenesses.items()) if likeness}

    def _likeness(self, word: str, base: str) -> Likeness:
        if word == base:
            return Likeness.SAME
        is_term = self._is_for_terms
        if word[:1].islower() and base[:1].isupper() and not is_term:
            return Likeness.NONE  # apple is not Apple
        if self._language.lower(word) != self._language.lower(base):
            may_inflect = is_term or self._language.names_inflect or base.islower()
            is_acronym = base.isupper() or (word.isupper() and len(word) <= _LONGEST_ACRONYM)
            if not may_inflect or (is_acronym and not is_term):
                return Likeness.NONE
            found = self._language.likeness(word, self._language.lower(base) if is_term else base)
            return max(found, self._language.likeness(word, base)) if is_term else found
        if is_term or (base.islower() and not word.isupper()):
            return Likeness.FORM
        is_shouted = word.isupper() and len(word) > _LONGEST_ACRONYM
        return Likeness.FORM if is_shouted else Likeness.LOOSE


def leftmost_longest(matches: Iterable[Match]) -> list[Match]:
    """Those that do not overlap. Of equals, the likest goes first, and then the first given."""
    chosen: list[Match] = []
    for match in sorted(matches, key=lambda one: (one.start, -one.end, -one.likeness)):
        if not chosen or match.start >= chosen[-1].end:
            chosen.append(match)
    return chosen


def _fold(token: str, language: Language) -> str:
    if token.isascii():
        return language.fold(token.replace("`", "'"))  # the only typography that ASCII has
    # Twice, since NFKC would turn an accent that is typed for an apostrophe into a space.
    token = unicodedata.normalize("NFKC", token.translate(_TYPOGRAPHY))
    return language.fold(token.translate(_TYPOGRAPHY))
