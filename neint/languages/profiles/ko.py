from collections.abc import Iterator

import regex

from neint.languages.language import Language, Stretch

_PARTICLE = (
    "에서|에게|한테|께서|으로|부터|까지|보다|처럼|마다|조차|마저|밖에|이나|이랑|하고|"
    "이라고|라고|이라는|라는|이란|이다|이며|이고|입니다|인가요|이에요|예요|이었다|였다|"
    "[은는이가을를의에와과도만로랑께서인님씨]"
)
_PARTICLES = regex.compile(f"(?:{_PARTICLE}){{1,3}}")
_LONGEST_PARTICLES = 9
_PLACES = {
    "KR": "한국",
    "US": "미",
    "GB": "영",
    "HK": "홍콩",
    "AU": "호주",
    "EU": "EU",
    "UN": "유엔",
}


class Korean(Language):
    bleu_tokeniser = "char"  # sacreBLEU's own choice needs MeCab, which is no dependency
    names_inflect = False
    shortest_rest = 2
    other_place_names = _PLACES

    def rests(self, word: str) -> Iterator[Stretch]:
        """The shortest rest comes first."""
        for end in range(max(1, len(word) - _LONGEST_PARTICLES), len(word)):
            if _PARTICLES.fullmatch(word, end):
                yield 0, end
