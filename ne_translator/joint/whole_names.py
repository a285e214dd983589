"""Spells whole names word by word, with their hyphens, initials and capitals."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import NamedTuple

from ne_translator.engine import Progress, no_progress
from ne_translator.joint.letters import fold
from ne_translator.joint.words import WordModel
from ne_translator.names import DOTS, Asked, Name, lookup_key
from ne_translator.spelling import MAX_NAME, NameModel, Spelling

_HYPHENS = "-‐‑–=＝゠"
_PART = re.compile(rf"([{_HYPHENS}])?([^\s.{DOTS}{_HYPHENS[1:]}-]+)(\.)?")
_RUN_OF_LETTERS = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")


class Customs(NamedTuple):
    """How two languages write names."""

    needs_spelling: Callable[[str], bool]
    """Any other word is copied."""
    join: Callable[[Sequence[str], str | None], str]
    """Makes a name of some type out of its words."""
    hyphen: str
    keeps_latin_initials: bool
    initials_have_stops: bool


class _Part(NamedTuple):
    text: str
    follows_hyphen: bool
    has_stop: bool

    @property
    def is_initial(self) -> bool:
        return len(self.text) == 1 and (self.text.isupper() or self.has_stop)


def _parts(name: str) -> list[_Part]:
    return [_Part(text, bool(hyphen), bool(stop)) for hyphen, text, stop in _PART.findall(name)]


def words_of(names: Iterable[Name]) -> Iterator[Name]:
    """Pairs to learn from, folded: a name's words if both sides have as many, or else all of it."""
    for source, target, type in names:
        source, target = lookup_key(source), lookup_key(target)
        pairs = [(source, target)]
        if not source.isalpha():
            ours, theirs = ([part.text for part in _parts(side)] for side in (source, target))
            if len(ours) == len(theirs):
                pairs = list(zip(ours, theirs, strict=True))
        yield from (Name(fold(one), fold(other), type) for one, other in pairs if one and other)


def odd_capitals(names: Iterable[Name]) -> dict[str, str]:
    """By their lower case, the words of the targets that mostly lack the usual one capital."""
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for name in names:
        if not name.target.islower():
            for word in _RUN_OF_LETTERS.findall(name.target):
                forms[fold(word)][word] += 1
    usual = {lower: counts.most_common(1)[0][0] for lower, counts in forms.items()}
    return {lower: form for lower, form in usual.items() if form != _capitalised(lower)}


def _capitalised(word: str) -> str:
    return unicodedata.normalize("NFC", word[:1].title() + word[1:])


@dataclass(frozen=True)
class JointModel(NameModel):
    words: WordModel
    customs: Customs

    def spellings(
        self, names: Sequence[Asked], *, nbest: int = 1, progress: Progress = no_progress
    ) -> list[list[Spelling]]:
        split = [(self._split(lookup_key(name)), type) for name, type in names]
        asked = dict.fromkeys(
            (fold(part.text), type)
            for parts, type in split
            for part in parts
            if self._is_spelled(part)
        )
        spelled = dict(zip(asked, self.words.spellings([*asked], nbest, progress), strict=True))

        def of_name(parts: list[_Part], type: str | None) -> list[Spelling]:
            options = [
                self._written(at, parts, spelled.get((fold(one.text), type)))
                for at, one in enumerate(parts)
            ]
            joined: dict[str, float] = {}
            for texts, probability in _best_combinations(options, nbest) if parts else ():
                joined.setdefault(self._joined(texts, parts, type), probability)
            return list(map(Spelling._make, joined.items()))

        return [of_name(parts, type) for parts, type in split]

    def _split(self, name: str) -> list[_Part]:
        """A name that the list has as one, such as New York for 纽约, stays whole."""
        if len(name) > MAX_NAME:
            return []
        parts = _parts(name)
        is_one = len(parts) > 1 and self.words.listed.counts(fold(name))
        return [_Part(name, False, False)] if is_one else parts

    def _is_spelled(self, part: _Part) -> bool:
        is_kept = part.is_initial and part.text.isascii() and self.customs.keeps_latin_initials
        return not is_kept and self.customs.needs_spelling(part.text)

    def _written(self, at: int, parts: list[_Part], found: list[Spelling] | None) -> list[Spelling]:
        """The ways to write one part of a name. One that the model cannot spell is copied."""
        part = parts[at]
        if found and self._is_spelled(part):
            options = [Spelling(self._cased(text, at, parts), share) for text, share in found]
        else:
            options = [Spelling(part.text, 0.0 if self._is_spelled(part) else 1.0)]
        is_shortened = part.has_stop or (part.is_initial and len(parts) > 1)
        stop = "." if is_shortened and self.customs.initials_have_stops else ""
        return [Spelling(text + stop, share) for text, share in options]

    def _cased(self, text: str, at: int, parts: list[_Part]) -> str:
        """As the source has its capitals. If its script has none, as the list had them."""
        source, text = parts[at].text, unicodedata.normalize("NFC", text)
        if source.islower():
            return text
        if source.isupper() and len(source) > 1:
            return text.upper()
        capitals = self.words.settings.capitals
        cased = _RUN_OF_LETTERS.sub(lambda run: capitals.get(run[0]) or _capitalised(run[0]), text)
        if source[1:2] == cased[1:2] == "'" and source[2:3].isupper():  # as in O'Brien
            cased = cased[:2] + _capitalised(cased[2:])
        is_inside = 0 < at < len(parts) - 1 and not source[0].isupper()
        return cased if is_inside else _capitalised(cased)

    def _joined(self, texts: Sequence[str], parts: Sequence[_Part], type: str | None) -> str:
        words: list[str] = []
        for text, part in zip(texts, parts, strict=True):
            if part.follows_hyphen and words:
                words[-1] += self.customs.hyphen + text
            else:
                words.append(text)
        return self.customs.join(words, type) if len(words) > 1 else words[0]


def _best_combinations(
    options: Sequence[Sequence[Spelling]], nbest: int
) -> list[tuple[list[str], float]]:
    best: list[tuple[list[str], float]] = [([], 1.0)]
    for spellings in options:
        longer = (
            ([*texts, text], so_far * share) for texts, so_far in best for text, share in spellings
        )
        best = nlargest(nbest, longer, key=lambda both: both[1])
    return best
