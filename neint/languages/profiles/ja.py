from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import regex

from neint.languages.language import Stretch
from neint.languages.unspaced import Unspaced

_KATAKANA = r"[\p{Katakana}ー]"
_ENDS_IN_KATAKANA = regex.compile(rf"(?r){_KATAKANA}*")
_STARTS_IN_KATAKANA = regex.compile(rf"{_KATAKANA}*")
_FOREIGN_WORD = regex.compile(rf"(?:{_KATAKANA}|＝)*|[A-Za-z0-9]+")
_KINDS = set("都道府県市区町村州国人語軍氏")
"""They follow a name and leave it that name."""
_SHORTEST_IN_A_COMPOUND = 4
_LONG_KATAKANA = regex.compile(rf"{_KATAKANA}{{3,40}}")
_PROPER_NOUN = "固有名詞"
_HIRAGANA = regex.compile(r"\p{Hiragana}")
_KANJI = regex.compile(r"\p{Han}")
_LONG_VOWEL = regex.compile(r"(?<=[ou])u")
_SMALL_Y = regex.compile(r"(?:(?<=sh|ch|j)iy|i(?=y))([auo]?)")
"""トウキョウ is spelled letter by letter as toukiyou, and is Tokyo."""
_PLACES = {
    "US": "アメリカ|米国|米",
    "GB": "英国|英",
    "CN": "中",
    "JP": "日",
    "KR": "韓",
    "RU": "露|ロ",
    "DE": "独",
    "FR": "仏",
    "AU": "豪|豪州",
    "HK": "香港",
    "MO": "マカオ",
    "PS": "パレスチナ",
    "EU": "EU",
    "UN": "国連",
}


class Japanese(Unspaced):
    particles = "[のはがをにへとでもや]|から|まで|について|における|として|という|とは|では|には"
    longest_by_chance = 2
    name_hyphen = "＝"
    keeps_latin_initials = True
    other_place_names = _PLACES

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

    def romanise(self, word: str) -> str:
        """Sudachi, of the extra `ja`, knows how kanji are read."""
        if _KANJI.search(word) and (tokeniser := _tokeniser()):
            word = "".join(piece.reading_form() for piece in tokeniser.tokenize(word))
        return _SMALL_Y.sub(r"\1", _LONG_VOWEL.sub("", super().romanise(word.replace("ー", ""))))

    def spells_foreign_words(self, word: str) -> bool:
        return _STARTS_IN_KATAKANA.fullmatch(word) is not None

    def may_be_a_name(self, text: str) -> bool:
        """Not what ends as a verb or an adjective does."""
        return not _HIRAGANA.match(text[-1])

    def shaped_like_names(self, text: str) -> Iterator[Stretch]:
        """Words in katakana that Sudachi takes for proper nouns, or does not know."""
        tokeniser = _tokeniser()
        for run in _LONG_KATAKANA.finditer(text) if tokeniser else ():
            pieces = tokeniser.tokenize(run[0])
            if any(one.is_oov() or _PROPER_NOUN in one.part_of_speech() for one in pieces):
                yield run.span()

    def is_compound(self, before: str, after: str) -> bool:
        return super().is_compound(before, "" if after in _KINDS else after)

    def join_name(self, parts: Sequence[str], *, is_person: bool) -> str:
        is_foreign = all(map(_FOREIGN_WORD.fullmatch, parts))
        return ("・" if is_foreign else "").join(parts)


@cache
def _tokeniser() -> Any:
    if find_spec("sudachipy") is None:
        return None
    from sudachipy import Dictionary

    return Dictionary().tokenizer()
