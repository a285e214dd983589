"""All that a corpus and a name list say about names, with the counts that say how sure it is."""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ne_translator.chinese import SOUND_CHARACTERS, is_han, simplified, surname_share
from ne_translator.names import PART

FAMILIAR = 20
"""Training sentences after which a sentence model writes a name better than a look-up does."""
_BENEFIT_OF_THE_DOUBT = 0.7
"""The share kept of a string that training never showed."""
_LEAST_ODDS, _MOST_ODDS_IF_UNSEEN = -7.0, -2.0
_LEAST_ODDS_IN_A_FOREIGN_NAME = -1.0
_UNSEEN_IN_NAMES, _LETTERS_IN_UNSEEN_NAMES = 0.1, 1000
"""Counts that are added to those of a character, and of all characters."""
_LEAST_SHARE_OF_TEXT = 2e-5
_LEAST_SHARE_OF_GIVEN_NAMES = 3e-4
_LONGEST_CHINESE_PLACE = 3
_FOREIGN_SHARE = 0.1
"""How likely a foreign name is to be two or three characters long, and of this very length."""
_FIELDS_BEFORE_TARGETS = 3
_STORED_PARTS = ("sure", "doubted", "source_words", "target_words", "letters")


class Entry(NamedTuple):
    """A string of the source language that may be a name."""

    targets: list[str]
    """The best first."""
    type: str | None
    is_sure: bool
    """Whether the first target is good enough to write."""
    seen: int
    """The training sentences that have the string."""
    kept: int
    """Those whose translation has one of the targets."""

    @property
    def is_familiar(self) -> bool:
        return self.kept >= FAMILIAR

    @property
    def share_kept(self) -> float:
        return (self.kept + _BENEFIT_OF_THE_DOUBT) / (self.seen + 1)


class Entries:
    """By source. Each is kept as a line of text until it is asked for, so millions load quickly."""

    def __init__(self, sure: dict[str, str], doubted: dict[str, str]) -> None:
        self.sure, self.doubted = sure, doubted

    @classmethod
    def of(cls, entries: Mapping[str, Entry]) -> Entries:
        packed = cls({}, {})
        for source, (targets, type, is_sure, seen, kept) in entries.items():
            line = "\t".join([type or "", str(seen), str(kept), *targets])
            (packed.sure if is_sure else packed.doubted)[source] = line
        return packed

    def targets(self) -> set[str]:
        lines = chain(self.sure.values(), self.doubted.values())
        return {target for line in lines for target in line.split("\t")[_FIELDS_BEFORE_TARGETS:]}

    def get(self, source: str) -> Entry | None:
        if line := self.sure.get(source) or self.doubted.get(source):
            type, seen, kept, *targets = line.split("\t")
            return Entry(targets, type or None, source in self.sure, int(seen), int(kept))
        return None


@dataclass(frozen=True)
class Memory:
    entries: Entries = field(default_factory=lambda: Entries.of({}))
    source_words: Mapping[str, int] = field(default_factory=dict)
    """How often the corpus has each word. In a script without spaces, each character."""
    target_words: Mapping[str, int] = field(default_factory=dict)
    """The same for the words of target names."""
    letters: Mapping[str, int] = field(default_factory=dict)
    """How often each character stands in a name that spells a foreign one by its sound."""
    file: Path | None = field(default=None, compare=False)
    """What it was loaded from, if it is just as it was stored."""

    @classmethod
    def load(cls, path: Path) -> Memory:
        stored = json.loads(path.read_bytes())
        if isinstance(stored, list):  # format 1 has the same parts, without their names
            stored = dict(zip(_STORED_PARTS, stored, strict=False))
        return cls(Entries(stored.pop("sure"), stored.pop("doubted")), file=path, **stored)

    def save(self, path: Path) -> None:
        parts = vars(self.entries) | vars(self)
        stored = {name: parts[name] for name in _STORED_PARTS}
        path.write_text(json.dumps(stored, ensure_ascii=False), encoding="utf-8")

    def before(self, other: Memory) -> Memory:
        """Both as one, with this one's entries first, and the other's counts."""
        entries = Entries(other.entries.sure | self.entries.sure, other.entries.doubted)
        return replace(other, entries=entries, letters=other.letters or self.letters, file=None)

    @property
    def has_corpus(self) -> bool:
        return bool(self.source_words)

    @cached_property
    def _simplified(self) -> tuple[Counter[str], Counter[str]]:
        """The counts in names and in text, with the two scripts of Chinese taken as one."""
        in_names, in_text = Counter[str](), Counter[str]()
        for counts, merged in ((self.letters, in_names), (self.source_words, in_text)):
            for word, times in counts.items():
                merged[simplified(word)] += times
        return in_names, in_text

    @cached_property
    def _totals(self) -> tuple[int, int]:
        in_names = sum(self.letters.values()) + _LETTERS_IN_UNSEEN_NAMES
        return in_names, sum(self.source_words.values()) + 1

    def _in_names(self, char: str) -> float:
        return (self._simplified[0][char] + _UNSEEN_IN_NAMES) / self._totals[0]

    def _in_text(self, char: str) -> float:
        return self._simplified[1][char] / self._totals[1] + _LEAST_SHARE_OF_TEXT

    @cached_property
    def _letter_odds(self) -> Callable[[str], float]:
        @cache
        def odds(char: str) -> float:
            found = math.log(self._in_names(char) / self._in_text(char))
            if char in self._simplified[0]:
                return found
            if not is_han(char):
                return _LEAST_ODDS
            return min(max(found, _LEAST_ODDS), _MOST_ODDS_IF_UNSEEN)

        return odds

    # These take simplified Chinese.

    def foreign_odds(self, text: str) -> float:
        """The log odds that the characters spell a foreign sound, against being ordinary text."""
        return sum(map(self._letter_odds, text))

    def is_foreign(self, name: str) -> bool:
        chars = "".join(PART.findall(name))
        if not self.letters:
            return len(chars) > 1 and SOUND_CHARACTERS.issuperset(chars)
        return all(self._letter_odds(char) > _LEAST_ODDS_IN_A_FOREIGN_NAME for char in chars)

    def is_chinese_person(self, name: str) -> bool:
        """Whether a surname and a given name explain it better than a foreign name's sound does."""
        if not self.letters:
            return surname_share(name) > 0 and not self.is_foreign(name)
        in_given_name = (max(self._in_text(char), _LEAST_SHARE_OF_GIVEN_NAMES) for char in name[1:])
        foreign = _FOREIGN_SHARE * math.prod(map(self._in_names, name))
        return surname_share(name) * math.prod(in_given_name) > foreign

    def is_chinese_place(self, name: str) -> bool:
        is_foreign = self.foreign_odds(name) >= 0 if self.letters else self.is_foreign(name)
        return is_han(name) and len(name) <= _LONGEST_CHINESE_PLACE and not is_foreign
