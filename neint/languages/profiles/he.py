from collections.abc import Iterator

import regex

from neint.languages.language import Language, Likeness, Stretch

_VOWELS = regex.compile(r"\p{Mn}")
_PARTICLES = regex.compile(r"(ו\p{Mn}*)?((?:כ\p{Mn}*)?ש\p{Mn}*)?([בלכמ]\p{Mn}*)?")
_LETTERS_FOR_VOWELS = regex.compile(r"(?<=\w)(?<!ו)ו(?!ו)")
_ARTICLE = "ה"
_SWALLOW_THE_ARTICLE = ("ב", "ל", "כ")


class Hebrew(Language):
    def fold(self, word: str) -> str:
        return _VOWELS.sub("", word)

    def romanise(self, word: str) -> str:
        return super().romanise(_LETTERS_FOR_VOWELS.sub("o", word))

    def rests(self, word: str) -> Iterator[Stretch]:
        """Those for "and", "that", "when", "in", "to", "like" and "from" lead the next word."""
        particles = _PARTICLES.match(word)
        assert particles
        for start in {particles.end(group) for group in (1, 2, 3)}:
            if 0 < start < len(word):
                yield start, len(word)

    def roots(self, word: str) -> set[str]:
        return {_with_article(word)}

    def likeness(self, word: str, base: str) -> Likeness:
        return Likeness.FORM if _with_article(word) == base else Likeness.NONE


def _with_article(word: str) -> str:
    return _ARTICLE + word[1:] if word.startswith(_SWALLOW_THE_ARTICLE) else word
