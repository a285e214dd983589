"""The one answer to "does this name stand here?", for dictionaries, memory, scores and reports.

Names and text are cut into tokens: a word, or any other character but a space. Tokens are compared
without their typography, and as forms of each other where the language says so.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from enum import IntEnum
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple, TypeVar

import regex
from marisa_trie import BytesTrie

from ne_translator.names import DOTS
from neint.languages import Language, Likeness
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
_STEPS_TO_REMEMBER = 20_000
"""Or one for each name, if that is more. So memory follows the names, and not the text."""
_NAMES, _WORDS = "names.marisa", "words.marisa"
_ROOT = "~"
"""Sets a root apart from a word in lower case, among the keys of a name's words."""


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


Key = TypeVar("Key")
Value = TypeVar("Value")


class _Remembering(dict[Key, Value]):
    """Works out each value once. A hit costs no more than in any dict."""

    __slots__ = ("_work_out",)

    def __init__(self, work_out: Callable[[Key], Value]) -> None:
        self._work_out = work_out

    def __missing__(self, key: Key) -> Value:
        value = self[key] = self._work_out(key)
        return value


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
        self._names, self._words = names, words
        self._language, self._strictness = language, strictness
        self._most_remembered = max(_STEPS_TO_REMEMBER, len(names))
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
        folded = _Remembering[str, str](lambda token: _fold(token, language))
        all_inflect = language.names_inflect or strictness is Strictness.TERM
        inflecting: set[str] = set()
        spelled = []
        for name, value in names:
            if words := list(map(folded.__getitem__, _TOKEN.findall(name))):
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
        pieces = _TOKEN.split(text)  # tokens, with what lies before, between and after them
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

        stands_alone, is_exact = self._language.stands_alone, self._strictness < Strictness.FORMS
        vouched_for = {(entity.start, entity.end) for entity in entities}
        offsets = list(accumulate(map(len, pieces)))
        matches = []
        for first, after, names in found:
            for reading, values in names:
                start = offsets[2 * first] + reading.letters_before
                end = offsets[2 * after - 1] - reading.letters_after
                is_clear = reading.likeness > Likeness.LOOSE or after - first > 1
                if not is_clear and not (text.isupper() and tokens[first].isupper()):
                    continue
                if is_exact or (start, end) in vouched_for or stands_alone(text, start, end):
                    matches.append(Match(start, end, values, reading.likeness))
        return matches

    def _forget(self) -> None:
        self._remembered = 0
        self._readings = _Remembering(self._read)
        self._start = _State(self, [])

    def _read_on(self, so_far: list[_Reading], token: str) -> list[_Reading]:
        """The readings that one more token continues, or that it starts if there are none."""
        self._remembered += 1
        readings = self._readings[token]
        if so_far:
            readings = [
                _Reading(
                    f"{before.words} {word.words}",
                    min(before.likeness, word.likeness),
                    before.letters_before,
                    word.letters_after,
                )
                for before in so_far
                for word in readings
                if self._may_go_on(before) and not word.letters_before
            ]
        return [one for one in readings if any(self._names.iterkeys(one.words))]

    def _may_go_on(self, reading: _Reading) -> bool:
        """A noun inside a name may be in the genitive, as in des Klosters Andechs."""
        if not reading.letters_after:
            return True
        language, noun = self._language, reading.words.rpartition(" ")[2]
        is_genitive = reading.letters_after == len(language.genitive)
        return is_genitive and self._strictness >= Strictness.FORMS and language.knows(noun)

    def _whole_names(self, readings: list[_Reading]) -> list[tuple[_Reading, tuple[str, ...]]]:
        found = ((reading, self._names.get(reading.words)) for reading in readings)
        return [(one, tuple(map(bytes.decode, values))) for one, values in found if values]

    def _read(self, token: str) -> list[_Reading]:
        """All the names' words that a token, or a stretch of it, may be."""
        language, strictness = self._language, self._strictness
        sure = [(0, len(token)), *language.without_particles(token)]
        if strictness is Strictness.TERM:
            sure += language.compound_parts(token)
        stretches = dict.fromkeys(sure, Likeness.SAME)
        for rest in language.rests(token):
            stretches.setdefault(rest, Likeness.LOOSE)
        readings = [
            _Reading(word, min(likeness, at_most), start, len(token) - end)
            for (start, end), at_most in stretches.items()
            for word, likeness in self._words_like(_fold(token[start:end], language)).items()
            if word
        ]
        if strictness >= Strictness.GENITIVE and language.genitive:
            name = token.removesuffix(language.genitive)
            if name and name != token:
                readings = [one for one in readings if one.words != _fold(name, language)]
                ending = len(language.genitive)
                readings.append(_Reading(_fold(name, language), Likeness.FORM, 0, ending))
        return readings

    def _words_like(self, word: str) -> dict[str, Likeness]:
        if self._strictness < Strictness.FORMS:
            return {word: Likeness.SAME}
        keys = [lower := self._language.lower(word)]
        if self._has_roots:
            keys += [_ROOT + root for root in {lower, *self._language.roots(word)}]
        found = chain.from_iterable(self._words.get(key, ()) for key in keys)
        likenesses = {base: self._likeness(word, base) for base in map(bytes.decode, set(found))}
        return {base: likeness for base, likeness in sorted(likenesses.items()) if likeness}

    def _likeness(self, word: str, base: str) -> Likeness:
        if word == base:
            return Likeness.SAME
        is_term = self._strictness is Strictness.TERM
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
    if not token.isascii():
        # Twice, since NFKC would turn an accent that is typed for an apostrophe into a space.
        token = unicodedata.normalize("NFKC", token.translate(_TYPOGRAPHY))
    return language.fold(token.translate(_TYPOGRAPHY))
