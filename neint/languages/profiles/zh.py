import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from ne_translator.chinese import SHORTEST_FOREIGN_NAME, SOUND_CHARACTERS, simplified, surname_of
from ne_translator.names import DOT
from neint.languages.language import Stretch
from neint.languages.unspaced import Unspaced

_KINDS = set("省市县縣区區州郡镇鎮乡鄉村岛島国國人队隊军軍籍裔语語式版")
"""They follow a name and leave it that name."""
_WORDS_TO_REMEMBER = 100_000
_NAME_CLASSES = ("nr", "ns", "nz")
_SURE_CLASSES = ("nr", "nrfg", "nrt", "ns")
_SOUNDS = re.compile(f"[{''.join(sorted(SOUND_CHARACTERS))}]{{{SHORTEST_FOREIGN_NAME},}}")
_PLACES = {
    "US": "美|美利坚",
    "GB": "英",
    "CN": "中|华|中华人民共和国",
    "RU": "俄|俄国",
    "JP": "日",
    "KR": "韩|南韩",
    "KP": "朝|北韩",
    "DE": "德",
    "FR": "法",
    "IN": "印",
    "AU": "澳|澳洲",
    "ID": "印尼",
    "SA": "沙特",
    "AE": "阿联酋",
    "TW": "台",
    "VN": "越",
    "SY": "叙",
    "TR": "土",
    "IR": "伊",
    "IQ": "伊",
    "IL": "以",
    "UA": "乌",
    "TH": "泰",
    "PH": "菲",
    "MM": "缅",
    "002": "非",
    "HK": "香港|港",
    "MO": "澳门|澳",
    "PS": "巴勒斯坦|巴",
    "EU": "欧|欧洲联盟",
}


class Chinese(Unspaced):
    particles = "[的是在和與与了]"
    """In either script. jieba knows only the simplified one, and reads a copy in it."""

    pipeline = "zh_core_web"
    bleu_tokeniser = "zh"
    has_chinese_names = True
    keeps_latin_initials = True
    longest_by_chance = 2
    other_place_names = _PLACES

    def segment(self, text: str) -> list[str]:
        import rjieba

        read = simplified(text)
        words = rjieba.cut(read, False)
        if read == text:
            return words
        edges = [0, *accumulate(map(len, words))]
        return [text[start:end] for start, end in pairwise(edges)]

    def romanise(self, word: str) -> str:
        return super().romanise(simplified(word))

    def spells_foreign_words(self, word: str) -> bool:
        """All its characters are for sounds, or all but one of a longer word."""
        others = sum(char not in SOUND_CHARACTERS for char in simplified(word))
        return len(word) > 1 and others <= (len(word) >= SHORTEST_FOREIGN_NAME)

    def shaped_like_names(self, text: str) -> Iterator[Stretch]:
        """The longer names in jieba's dictionary, and long runs of the characters for sounds."""
        import rjieba

        read, end = simplified(text), 0
        for word, part_of_speech in rjieba.tag(read, True):
            end += len(word)
            if len(word) >= SHORTEST_FOREIGN_NAME and part_of_speech in _SURE_CLASSES:
                yield end - len(word), end
        yield from (run.span() for run in _SOUNDS.finditer(read))

    def is_compound(self, before: str, after: str) -> bool:
        """北京大学 has 北京, but 罗马尼亚 does not have 罗马."""
        if before and not _is_common(before):
            return False
        return not after or after in _KINDS or _is_common(after)

    def join_name(self, parts: Sequence[str], *, is_person: bool) -> str:
        """Only a foreigner's name has dots."""
        is_chinese = len(parts) == 2 and len(parts[1]) < SHORTEST_FOREIGN_NAME
        if not is_person or (is_chinese and surname_of("".join(parts)) == parts[0]):
            return "".join(parts)
        return DOT.join(parts)


@lru_cache(_WORDS_TO_REMEMBER)
def _is_common(word: str) -> bool:
    import rjieba

    ((first, part_of_speech), *_) = rjieba.tag(simplified(word), False)
    return len(first) == len(word) > 1 and not part_of_speech.startswith(_NAME_CLASSES)
