"""The tokens of a text, and the words of names that each may be.

A token is a word, or any other character but a space. Tokens are compared without their typography,
and as forms of each other where the language says so.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum
from functools import cache
from itertools import chain
from typing import NamedTuple

import regex
from marisa_trie import BytesTrie

from ne_translator.names import DOTS
from neint.languages import Language, Likeness
from neint.languages.language import Stretch
from neint.runtime.memo import Memo
from neint.text.words import UNSPACED

_LETTER = rf"[\w--[{UNSPACED}\N{{MODIFIER LETTER APOSTROPHE}}]]"
TOKEN = regex.compile(rf"(?V1)({_LETTER}[{_LETTER}\xad\u2060]*|[^\s\p{{Cf}}]\p{{M}}*)")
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
_TOKENS_TO_REMEMBER = 200_000
_ROOT = "~"
"""Sets a root apart from a word in lower case, among the keys of a name's words."""
SAME, LOOSE = Likeness.SAME, Likeness.LOOSE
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


class Way(NamedTuple):
    """A way to read one token, or several, as words of some name."""

    words: str
    likeness: Likeness
    letters_before: int = 0
    letters_after: int = 0


def index_words(words: Iterable[str], inflecting: Collection[str], language: Language) -> BytesTrie:
    """The words of names, by their lower case. Those that inflect are under their roots too."""

    def keys(word: str) -> Iterator[str]:
        yield language.lower(word)
        if word in inflecting:
            yield from (_ROOT + root for root in (language.lower(word), *language.roots(word)))

    return BytesTrie((key, word.encode()) for word in words if word != _ROOT for key in keys(word))


class TokenReader:
    def __init__(self, words: BytesTrie, language: Language, strictness: Strictness) -> None:
        """`words` are from `index_words`."""
        self._words, self._language = words, language
        self._genitive = language.genitive if strictness >= Strictness.GENITIVE else ""
        self.takes_forms = strictness >= Strictness.FORMS
        self._is_for_terms = strictness is Strictness.TERM
        self._has_roots = any(words.iterkeys(_ROOT))
        self.ways = Memo(self._read, _TOKENS_TO_REMEMBER)
        """By token."""

    def _read(self, token: str) -> list[Way]:
        """All the names' words that a token, or a stretch of it, may be."""
        ways = [
            Way(word, min(likeness, at_most), start, len(token) - end)
            for (start, end), at_most in self._stretches(token).items()
            for word, likeness in self._words_like(fold(token[start:end], self._language)).items()
            if word
        ]
        ending = self._genitive
        if ending and token.endswith(ending) and token != ending:
            name = fold(token.removesuffix(ending), self._language)
            ways = [one for one in ways if one.words != name]
            ways.append(Way(name, Likeness.FORM, 0, len(ending)))
        return ways

    def _stretches(self, token: str) -> dict[Stretch, Likeness]:
        """The parts of a token that may be a word, each with how sure that is at best."""
        language, stretches = self._language, {(0, len(token)): SAME}
        if rests := list(language.rests(token)):
            stretches |= dict.fromkeys(language.without_particles(token), SAME)
        if self._is_for_terms:
            stretches |= dict.fromkeys(language.compound_parts(token), SAME)
        for rest in rests:
            stretches.setdefault(rest, LOOSE)
        return stretches

    def _words_like(self, word: str) -> dict[str, Likeness]:
        if not self.takes_forms:
            return {word: SAME}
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


@cache
def exact_reader(language: Language, strictness: Strictness) -> TokenReader:
    """Without forms, a token reads the same whatever the names are, so all matchers share one."""
    return TokenReader(BytesTrie(), language, strictness)


def fold(token: str, language: Language) -> str:
    if token.isascii():
        return language.fold(token.replace("`", "'"))  # the only typography that ASCII has
    # Twice, since NFKC would turn an accent that is typed for an apostrophe into a space.
    token = unicodedata.normalize("NFKC", token.translate(_TYPOGRAPHY))
    return language.fold(token.translate(_TYPOGRAPHY))
