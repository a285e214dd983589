"""The NE translator that weighs its sources: memory, a name's parts, rules, then the model."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ne_translator.chinese import romanise, romanise_person
from ne_translator.memory import PART, Memory
from ne_translator.model import NameModel
from ne_translator.names import NameTable, lookup_key
from ne_translator.translator import Candidate

_SPELLINGS = 10
_NARROW = {wide: wide - 0xFEE0 for wide in range(ord("！"), ord("～") + 1)}
"""Chinese text may have Latin letters at full width."""
_WORTH_OF_LISTING = 2.0
_WORTH_OF_USE = 1.0

Asked = tuple[str, str | None]
"""A name and its type."""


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
        found = {part: self._recall(*part) for parts in asked for part in parts}
        unknown = [part for part, candidate in found.items() if candidate is None]
        best = {part: one for part, one in found.items() if one} | self._spell(unknown)
        return [
            Candidate(
                self.separator.join(best[part].text for part in parts), best[parts[-1]].origin
            )
            for parts in asked
        ]

    def _parts(self, name: str, type: str | None) -> list[Asked]:
        parts = PART.findall(name)
        if len(parts) < 2 or self._recall(name, type):
            return [(name, type)]
        return [(part, None) for part in parts]

    def _recall(self, name: str, type: str | None) -> Candidate | None:
        if ordered := self.dictionary.variants(name, type):
            return Candidate(ordered[0].target, "dictionary")
        entry = self.memory.entries.get(name)
        if entry and entry.is_sure and entry.kept:
            return Candidate(entry.targets[0], "lexicon")
        if ruled := by_rule(name, type, self.memory, self.needs_spelling):
            is_listed = entry and entry.is_sure and ruled.origin == "copy"
            return Candidate(entry.targets[0], "names") if entry and is_listed else ruled
        if entry and entry.is_sure and not (self.model and self.memory.is_foreign(name)):
            return Candidate(entry.targets[0], "names")
        return None

    def _spell(self, names: list[Asked]) -> dict[Asked, Candidate]:
        spelled = self.model.spell(names, nbest=_SPELLINGS) if self.model else [{} for _ in names]
        return {
            one: self._choose(one[0], scores) for one, scores in zip(names, spelled, strict=True)
        }

    def _choose(self, name: str, scores: dict[str, float]) -> Candidate:
        """A spelling gains by being in the name list, and by being in use in the corpus."""
        entry = self.memory.entries.get(name)
        listed = entry.targets if entry and entry.is_sure else []
        least = min(scores.values(), default=0)

        def worth(text: str) -> float:
            use = math.log1p(self.memory.target_words.get(text, 0))
            return (
                scores.get(text, least) + _WORTH_OF_USE * use + _WORTH_OF_LISTING * (text in listed)
            )

        best = max([*listed, *scores], key=worth, default=None)
        if best is None:
            return Candidate(name, "copy")
        return Candidate(best, "names" if best in listed else "model")
