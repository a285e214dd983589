from collections.abc import Sequence

import regex

from neint.languages.unspaced import Unspaced

_KATAKANA = r"[\p{Katakana}ー]"
_ENDS_IN_KATAKANA = regex.compile(rf"(?r){_KATAKANA}*")
_STARTS_IN_KATAKANA = regex.compile(rf"{_KATAKANA}*")
_KINDS = set("都道府県市区町村州国人語軍氏")
"""They follow a name and leave it that name."""
_SHORTEST_IN_A_COMPOUND = 4


class Japanese(Unspaced):
    longest_by_chance = 2

    def stands_alone(self, text: str, start: int, end: int) -> bool:
        """A run of katakana is one word, unless it is plainly two long ones."""
        name = text[start:end]
        if _STARTS_IN_KATAKANA.fullmatch(name):
            before = _ENDS_IN_KATAKANA.match(text[max(0, start - _SHORTEST_IN_A_COMPOUND) : start])
            after = _STARTS_IN_KATAKANA.match(text[end : end + _SHORTEST_IN_A_COMPOUND])
            assert before and after
            words = list(filter(None, (before[0], name, after[0])))
            return len(words) == 1 or min(map(len, words)) >= _SHORTEST_IN_A_COMPOUND
        return super().stands_alone(text, start, end)

    def is_compound(self, before: str, after: str) -> bool:
        return super().is_compound(before, "" if after in _KINDS else after)

    def join_name(self, parts: Sequence[str], *, is_person: bool) -> str:
        is_foreign = all(map(_STARTS_IN_KATAKANA.fullmatch, parts))
        return ("・" if is_foreign else "").join(parts)
