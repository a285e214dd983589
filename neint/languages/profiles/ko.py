import unicodedata
from collections.abc import Iterator

import regex

from neint.languages.language import Language, Stretch
from neint.languages.slots import Slot

_PARTICLE = (
    "에서|에게|한테|께서|으로|부터|까지|보다|처럼|마다|조차|마저|밖에|이나|이랑|하고|"
    "이라고|라고|이라는|라는|이란|이다|이며|이고|입니다|인가요|이에요|예요|이었다|였다|"
    "[은는이가을를의에와과도만로랑께서인님씨]"
)
_PARTICLES = regex.compile(f"(?:{_PARTICLE}){{1,3}}")
_LONGEST_PARTICLES = 9
_AFTER_CONSONANT_OR_VOWEL = (
    ("이라", "라"), ("이란", "란"), ("이랑", "랑"), ("이나", "나"), ("으로", "로"),
    ("은", "는"), ("이", "가"), ("을", "를"), ("과", "와"),
)  # fmt: skip
_FINAL_L = "\N{HANGUL JONGSEONG RIEUL}"
_FOLLOWING = regex.compile(r"(\W??)(\w+)")
"""The word that touches a name, or its closing quote."""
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
    keeps_latin_initials = True
    shortest_rest = 2
    particles = _PARTICLES.pattern
    other_place_names = _PLACES

    def rests(self, word: str) -> Iterator[Stretch]:
        """The shortest rest comes first."""
        for end in range(max(1, len(word) - _LONGEST_PARTICLES), len(word)):
            if _PARTICLES.fullmatch(word, end):
                yield 0, end

    def fit(self, name: str, slot: Slot, *, is_person: bool, is_term: bool) -> Slot:
        """Some particles have one form after a consonant, and another after a vowel."""
        slot, following = slot._replace(name=name), _FOLLOWING.match(slot.after)
        if not (following and self.is_script_of(name[-1]) and following[1] != " "):
            return slot
        letters = unicodedata.normalize("NFD", name[-1])
        for forms in _AFTER_CONSONANT_OR_VOWEL:
            for form in forms:
                # Alone, 이 is a particle. In a longer word, it is the verb to be.
                if following[2] == form or (following[2].startswith(form) and "이" not in forms):
                    has_consonant = len(letters) > 2 and (letters[-1], forms[1]) != (_FINAL_L, "로")
                    rest = slot.after[following.end(1) + len(form) :]
                    return slot._replace(after=following[1] + forms[not has_consonant] + rest)
        return slot
