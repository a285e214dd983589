"""The NE translator that weighs its sources: memory, a name's parts, rules, then the model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from anyascii import anyascii

from ne_translator.chinese import is_han, romanise, romanise_person
from ne_translator.memory import PART, Entry, Memory
from ne_translator.model import NameModel
from ne_translator.names import Asked, NameTable, lookup_key
from ne_translator.translator import Candidate

_NARROW = {wide: wide - 0xFEE0 for wide in range(ord("！"), ord("～") + 1)}
"""Chinese text may have Latin letters at full width."""


def by_rule(
    name: str, type: str | None, memory: Memory, needs_spelling: Callable[[str], bool]
) -> Candidate | None:
    """A copy, or the pinyin of a Chinese name."""
    if not needs_spelling(name) or (name.isascii() and name.isupper()):
        return Candidate(name.translate(_NARROW), "copy")
    if type == "PER" and memory.is_chinese_person(name):
        return Candidate(romanise_person(name), "pinyin")
    if type == "LOC" and memory.is_chinese_place(name):
        return Candidate(romanise(name), "pinyin")
    return None


@dataclass(frozen=True)
class RankingTranslator:
    dictionary: NameTable
    memory: Memory
    model: NameModel | None
    needs_spelling: Callable[[str], bool]
    separator: str
    """What the target language puts between the parts of a name."""

    def translate(self, names: Sequence[Asked]) -> list[Candidate]:
        """The best candidate for each name and its type."""
        asked = [self._parts(lookup_key(name), type) for name, type in names]
        unknown = [part for parts in asked for part in parts if not isinstance(part, Candidate)]
        spelled = self._spell(unknown)
        return [
            self._joined(name, [p if isinstance(p, Candidate) else spelled[p] for p in parts])
            for (name, _), parts in zip(names, asked, strict=True)
        ]

    def _joined(self, name: str, parts: list[Candidate]) -> Candidate:
        if all(part.origin == "copy" for part in parts):  # as it was typed
            return Candidate(name.translate(_NARROW), "copy")
        return Candidate(self.separator.join(part.text for part in parts), parts[-1].origin)

    def _parts(self, name: str, type: str | None) -> list[Candidate | Asked]:
        """For the name or else each of its words: a candidate, or what to ask the model."""
        if whole := self._recall(name, type):
            return [whole]
        words = (word for part in PART.findall(name) for word in self._words(part))
        # A word of a longer name is no Chinese person or place, so it is recalled without a type.
        return [self._recall(word, None) or (word, type) for word in words]

    def _words(self, name: str) -> Sequence[str]:
        """Chinese often leaves out the dot between a given name and a family name."""
        known = self.memory.entries.sure
        cuts = range(2, len(name) - 1) if is_han(name) and name not in known else ()
        halves = ((name[:cut], name[cut:]) for cut in cuts)
        return next((two for two in halves if all(map(self._is_in_corpus, two))), [name])

    def _is_in_corpus(self, name: str) -> bool:
        entry = self.memory.entries.get(name)
        return bool(entry and entry.is_sure and entry.kept)

    def _recall(self, name: str, type: str | None) -> Candidate | None:
        if ordered := self.dictionary.variants(name, type):
            return Candidate(ordered[0].target, "dictionary")
        entry = self.memory.entries.get(name)
        ruled = by_rule(name, type, self.memory, self.needs_spelling)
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
        is_surname_alone = " " not in ruled.text and entry.share_kept < 0.5
        return type == "PER" and (not entry.kept or is_surname_alone)
    first, ruled_letters = "".join(entry.targets[:1]), anyascii(ruled.text).lower()
    return anyascii(first).lower() == ruled_letters and not entry.is_familiar
