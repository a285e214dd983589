"""The NE translator that weighs its sources: memory, a name's parts, rules, then the model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from anyascii import anyascii

from ne_translator import chinese
from ne_translator.memory import Entry, Memory
from ne_translator.names import PART, Asked, Table, lookup_key
from ne_translator.spelling import NameModel
from ne_translator.translator import Candidate

_FULL_WIDTH = 0xFEE0
_NARROW = {wide: wide - _FULL_WIDTH for wide in range(ord("！"), ord("～") + 1)}
"""Chinese text may have Latin letters at full width."""
_SHORTEST_HALF = 2
_LEAST_SHARE_KEPT_OF_A_SURNAME = 0.5

Parts = list[tuple[str, Candidate]]
"""A name, or else each of its words, with what it becomes."""


@dataclass(frozen=True)
class Rules:
    """What becomes of a name with no table and no model."""

    memory: Memory
    needs_spelling: Callable[[str], bool]
    uses_pinyin: bool

    def apply(self, name: str, type: str | None) -> Candidate | None:
        """A copy, or the pinyin of a Chinese name."""
        if not self.needs_spelling(name) or (name.isascii() and name.isupper()):
            return copy_of(name)
        if not self.uses_pinyin:
            return None
        name = chinese.simplified(name)
        if type == "PER" and self.memory.is_chinese_person(name):
            return Candidate(chinese.romanise_person(name), "pinyin")
        if type != "PER" and (place := chinese.conventional_place(name)):
            return Candidate(place, "pinyin")
        if type == "LOC" and self.memory.is_chinese_place(stem := chinese.place_stem(name)):
            return Candidate(chinese.romanise(stem), "pinyin")
        return None


def copy_of(name: str) -> Candidate:
    return Candidate(name.translate(_NARROW), "copy")


@dataclass(frozen=True)
class RankingTranslator:
    dictionary: Table
    rules: Rules
    model: NameModel | None

    def translate(self, names: Sequence[Asked]) -> list[Parts]:
        """The best translation of each name, given with its type."""
        recalled = [self._parts(lookup_key(name), type) for name, type in names]
        unknown = [
            (word, type)
            for (_, type), parts in zip(names, recalled, strict=True)
            for word, found in parts
            if found is None
        ]
        spelled = self._spell(unknown)
        return [
            [(word, found or spelled[word, type]) for word, found in parts]
            for (_, type), parts in zip(names, recalled, strict=True)
        ]

    def _parts(self, name: str, type: str | None) -> list[tuple[str, Candidate | None]]:
        if whole := self._recall(name, type):
            return [(name, whole)]
        words = (word for part in PART.findall(name) for word in self._words(part))
        # A word of a longer name is no Chinese person or place, so it is recalled without a type.
        return [(word, self._recall(word, None)) for word in words]

    def _words(self, name: str) -> Sequence[str]:
        """Chinese often leaves out the dot between a given name and a family name."""
        if chinese.is_han(name) and name not in self.rules.memory.entries.sure:
            for cut in range(_SHORTEST_HALF, len(name) - _SHORTEST_HALF + 1):
                if self._is_in_corpus(name[:cut]) and self._is_in_corpus(name[cut:]):
                    return name[:cut], name[cut:]
        return [name]

    def _is_in_corpus(self, name: str) -> bool:
        entry = self.rules.memory.entries.get(name)
        return bool(entry and entry.is_sure and entry.kept)

    def _recall(self, name: str, type: str | None) -> Candidate | None:
        if listed := self.dictionary.variants(name, type):
            return Candidate(listed[0].target, "dictionary")
        entries = self.rules.memory.entries
        entry = entries.get(name) or entries.get(chinese.simplified(name))
        ruled = self.rules.apply(name, type)
        if ruled and entry and _is_outweighed(entry, ruled, type):
            return ruled
        if entry and entry.is_sure:
            return Candidate(entry.targets[0], "lexicon" if entry.kept else "names")
        return ruled

    def _spell(self, names: list[Asked]) -> dict[Asked, Candidate]:
        found = self.model.candidates(names) if self.model else [[] for _ in names]
        return {
            name: Candidate(texts[0], "model") if texts else Candidate(name[0], "copy")
            for name, texts in zip(names, found, strict=True)
        }


def _is_outweighed(entry: Entry, ruled: Candidate, type: str | None) -> bool:
    """A list has few of the Chinese people who share a name, and FIFA need not become Fifa."""
    if ruled.origin == "pinyin":
        is_surname = " " not in ruled.text
        is_doubtful = is_surname and entry.share_kept < _LEAST_SHARE_KEPT_OF_A_SURNAME
        return type == "PER" and (not entry.kept or is_doubtful)
    first, ruled_letters = "".join(entry.targets[:1]), anyascii(ruled.text).lower()
    return anyascii(first).lower() == ruled_letters and not entry.is_familiar
