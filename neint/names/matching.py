"""The one answer to "does this name stand here?", for dictionaries, memory, scores and reports."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from marisa_trie import BytesTrie

from neint.languages import Language, Likeness
from neint.names.tokens import (
    LOOSE,
    TOKEN,
    Strictness,
    TokenReader,
    Way,
    exact_reader,
    fold,
    index_words,
)
from neint.runtime.memo import Memo
from neint.text.sentence import Span

_STEPS_TO_REMEMBER, _STEPS_FOR_EACH_NAME = 100_000, 5
"""A matcher remembers the larger number, so its size follows the names and not the text."""
_NAMES, _WORDS = "names.marisa", "words.marisa"


class Match(NamedTuple):
    """Particles and an added ending are outside it."""

    start: int
    end: int
    values: tuple[str, ...]
    """Of all the names that are spelled so."""
    likeness: Likeness


class _State(dict[str, "_State | None"]):
    """Where some tokens lead. By the next token it gives the next state, or None at a dead end."""

    __slots__ = ("_matcher", "names", "ways")

    def __init__(self, matcher: Matcher, ways: list[Way]) -> None:
        self._matcher, self.ways = matcher, ways
        self.names = matcher._whole_names(ways)

    def __missing__(self, token: str) -> _State | None:
        ways = self._matcher._read_on(self.ways, token)
        state = self[token] = _State(self._matcher, ways) if ways else None
        return state


class Matcher:
    """Finds any of many names. It learns the way from token to token as a text shows it."""

    def __init__(
        self, names: BytesTrie, words: BytesTrie, language: Language, strictness: Strictness
    ) -> None:
        self._names, self._words, self._language = names, words, language
        self._reader = (
            TokenReader(words, language, strictness)
            if strictness >= Strictness.FORMS
            else exact_reader(language, strictness)
        )
        self._most_remembered = max(_STEPS_TO_REMEMBER, _STEPS_FOR_EACH_NAME * len(names))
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
        folded = Memo[str, str](lambda token: fold(token, language))
        all_inflect = language.names_inflect or strictness is Strictness.TERM
        inflecting: set[str] = set()
        spelled = []
        for name, value in names:
            if words := list(map(folded.__getitem__, TOKEN.findall(name, concurrent=False))):
                spelled.append((" ".join(words), value.encode()))
                if all_inflect or name.islower():
                    inflecting.update(words)
        vocabulary = set(folded.values()) if strictness >= Strictness.FORMS else ()
        index = index_words(vocabulary, inflecting, language)
        return cls(BytesTrie(spelled), index, language, strictness)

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
        # The odd pieces are tokens, and the even ones are what lies around them. Releasing the GIL
        # would take longer than the split does.
        pieces = TOKEN.split(text, concurrent=False)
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
                is_clear = likeness > LOOSE or after - first > 1
                if is_clear or (text.isupper() and tokens[first].isupper()):
                    match = Match(start + letters_before, end - letters_after, values, likeness)
                    matches.append(match)
        if not self._reader.takes_forms:
            return matches
        vouched_for = {(entity.start, entity.end) for entity in entities}
        return [
            one
            for one in matches
            if one[:2] in vouched_for or self._language.stands_alone(text, one.start, one.end)
        ]

    def _forget(self) -> None:
        self._remembered = 0
        self._start = _State(self, [])

    def _read_on(self, so_far: list[Way], token: str) -> list[Way]:
        """The ways that one more token continues, or that it starts if there are none."""
        self._remembered += 1
        ways = self._reader.ways[token]
        if not so_far:
            return [one for one in ways if any(self._names.iterkeys(one.words))]
        longer = []
        for before in so_far:
            for word, likeness, letters_before, letters_after in ways:
                words = f"{before.words} {word}"
                starts_a_name = not letters_before and any(self._names.iterkeys(words))
                if starts_a_name and self._may_go_on(before):
                    weaker = min(before.likeness, likeness)
                    longer.append(Way(words, weaker, before.letters_before, letters_after))
        return longer

    def _may_go_on(self, way: Way) -> bool:
        """A noun inside a name may be in the genitive, as in des Klosters Andechs."""
        if not way.letters_after:
            return True
        language, noun = self._language, way.words.rpartition(" ")[2]
        is_genitive = way.letters_after == len(language.genitive)
        return is_genitive and self._reader.takes_forms and language.knows(noun)

    def _whole_names(self, ways: list[Way]) -> list[tuple[Way, tuple[str, ...]]]:
        found = ((way, self._names.get(way.words)) for way in ways)
        return [(one, tuple(map(bytes.decode, values))) for one, values in found if values]


def leftmost_longest(matches: Iterable[Match]) -> list[Match]:
    """Those that do not overlap. Of equals, the likest goes first, and then the first given."""
    chosen: list[Match] = []
    for match in sorted(matches, key=lambda one: (one.start, -one.end, -one.likeness)):
        if not chosen or match.start >= chosen[-1].end:
            chosen.append(match)
    return chosen
