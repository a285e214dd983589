from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from ne_translator.chinese import SHORTEST_FOREIGN_NAME, simplified, surname_of
from ne_translator.names import DOT
from neint.languages.unspaced import Unspaced

_KINDS = set("省市县縣区區州郡镇鎮乡鄉村岛島国國人队隊军軍籍裔语語式版")
"""They follow a name and leave it that name."""
_WORDS_TO_REMEMBER = 100_000
_NAME_CLASSES = ("nr", "ns", "nz")


class Chinese(Unspaced):
    """In either script. jieba knows only the simplified one, and reads a copy in it."""

    pipeline = "zh_core_web"
    bleu_tokeniser = "zh"
    has_chinese_names = True
    longest_by_chance = 2

    def segment(self, text: str) -> list[str]:
        import rjieba

        read = simplified(text)
        words = rjieba.cut(read, False)
        if read == text:
            return words
        edges = [0, *accumulate(map(len, words))]
        return [text[start:end] for start, end in pairwise(edges)]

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
