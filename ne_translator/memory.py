"""All that a corpus and a name list say about names, with the counts that say how sure it is."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from ne_translator.chinese import is_han, surname_share

PART = re.compile(r"[^\s·?]+")
"""One of the words of a name."""
FAMILIAR = 20
"""Training sentences after which a sentence model writes a name better than a look-up does."""
_LEAST_ODDS = -7.0
_FOREIGN_SHARE = 0.1
"""How likely a foreign name is to be two or three characters long, and of this very length."""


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
        """A string that training never showed gets the benefit of the doubt."""
        return (self.kept + 0.7) / (self.seen + 1)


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
    is_chinese: bool = False
    """Japanese has the same characters, and pinyin is not for them."""

    @classmethod
    def load(cls, path: Path) -> Memory:
        sure, doubted, *rest = json.loads(path.read_bytes())
        return cls(Entries(sure, doubted), *rest)

    def save(self, path: Path) -> None:
        parts = [
            self.entries.sure,
            self.entries.doubted,
            self.source_words,
            self.target_words,
            self.letters,
            self.is_chinese,
        ]
        path.write_text(json.dumps(parts, ensure_ascii=False), encoding="utf-8")

    @cached_property
    def _totals(self) -> tuple[int, int]:
        return sum(self.letters.values()) + 1000, sum(self.source_words.values()) + 1

    def _in_names(self, char: str) -> float:
        return (self.letters.get(char, 0) + 0.1) / self._totals[0]

    def _in_text(self, char: str) -> float:
        return self.source_words.get(char, 0) / self._totals[1] + 2e-5

    @cached_property
    def _letter_odds(self) -> Callable[[str], float]:
        @cache
        def odds(char: str) -> float:
            found = math.log(self._in_names(char) / self._in_text(char))
            if char in self.letters:
                return found
            return min(max(found, _LEAST_ODDS), -2) if is_han(char) else _LEAST_ODDS

        return odds

    def foreign_odds(self, text: str) -> float:
        """The log odds that the characters spell a foreign sound, against being ordinary text."""
        return sum(map(self._letter_odds, text))

    def is_foreign(self, name: str) -> bool:
        return all(self.foreign_odds(char) > -1 for part in PART.findall(name) for char in part)

    def is_chinese_person(self, name: str) -> bool:
        """Whether a surname and a given name explain it better than a foreign name's sound does."""
        given = math.prod(max(self._in_text(char), 3e-4) for char in name[1:])
        foreign = _FOREIGN_SHARE * math.prod(map(self._in_names, name))
        return self.is_chinese and surname_share(name) * given > foreign

    def is_chinese_place(self, name: str) -> bool:
        return self.is_chinese and is_han(name) and len(name) <= 3 and self.foreign_odds(name) < 0
