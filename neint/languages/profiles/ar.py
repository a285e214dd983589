from collections.abc import Iterator

import regex

from neint.languages.language import Language, Likeness, Stretch
from neint.languages.slots import Slot

_VOWELS = regex.compile(r"[\p{Mn}\N{ARABIC TATWEEL}]")
_VARIANTS = str.maketrans("أإآٱیک", "اااايك")
_PARTICLES = regex.compile(r"([وف]\p{Mn}*)?([بلك]\p{Mn}*)?")
_PLACES = {
    "US": "أمريكا|أميركا",
    "GB": "بريطانيا",
    "SA": "السعودية",
    "AE": "الإمارات",
    "PS": "فلسطين",
    "HK": "هونغ كونغ",
}


class Arabic(Language):
    particles = "[وف]?[بلك]|[وف]"
    other_place_names = _PLACES

    def fold(self, word: str) -> str:
        return _VOWELS.sub("", word).translate(_VARIANTS)

    def fit(self, name: str, slot: Slot, *, is_person: bool, is_term: bool) -> Slot:
        is_after_for = slot.before.endswith("ل") and name.startswith("ال")
        return slot._replace(name=name[1:] if is_after_for else name)

    def rests(self, word: str) -> Iterator[Stretch]:
        """The words for "and", "so", "in", "for" and "like" are written onto the next word."""
        particles = _PARTICLES.match(word)
        assert particles
        for start in {particles.end(1), particles.end(2)}:
            if 0 < start < len(word):
                yield start, len(word)

    def roots(self, word: str) -> set[str]:
        return {_with_whole_article(word)}

    def likeness(self, word: str, base: str) -> Likeness:
        return Likeness.FORM if _with_whole_article(word) == base else Likeness.NONE


def _with_whole_article(word: str) -> str:
    """After "for", the article loses its first letter."""
    return "ال" + word[2:] if word.startswith("لل") else word
