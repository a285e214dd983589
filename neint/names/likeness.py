"""How alike two words are as spellings of one name, in whatever scripts they are written."""

from functools import lru_cache

import regex
from anyascii import anyascii
from rapidfuzz.distance import Indel

from aligner.lexicon import consonants
from neint.languages import Language

_WORDS_TO_REMEMBER = 200_000
_SOUNDS = {
    "kh": "",
    "tsch|tch|sch|[szc]h|d?zh|cz|sz|x(?=i)|q(?=i)": "c",
    "ph|[wv]": "f",
    "c(?=[eiy])|t?[sz]|ts": "s",
    "ck|[cq]": "k",
    "x": "ks",
    "[yj]": "i",
    "ou|oo|ue": "u",
    "ae": "a",
    "oe": "o",
    "h|[^a-z0-9]": "",
}
"""What languages write in different ways. At each place, the first that fits counts."""
_SOUND = regex.compile("|".join(f"({pattern})" for pattern in _SOUNDS))
_SOUND_OF_GROUP = ["", *_SOUNDS.values()]
_DOUBLED = regex.compile(r"(.)\1+")
_BROADLY = str.maketrans("eioufbdglmc", "aaaaaptkrns")
"""The f of a `sound` may be a w, which other scripts write as a vowel."""
_LAST_VOWELS = regex.compile(r"(?<=...)[aeiouyаеиоуыяйьáéíóý]+$")
_SHORTEST_STEM, _LONGEST_ENDING = 4, 5
AS_A_FORM = 0.9
"""The likeness of a word and the same with an ending."""
_FEWEST_CONSONANTS = 3
_WORTH_OF_CONSONANTS = 0.85


@lru_cache(_WORDS_TO_REMEMBER)
def sound(word: str, language: Language) -> str:
    """Latin letters, one for each sound or group of like sounds."""
    letters = anyascii(language.romanise(word)).lower()
    spelled = _SOUND.sub(lambda match: _SOUND_OF_GROUP[match.lastindex or 0], letters)
    return _DOUBLED.sub(r"\1", spelled)


@lru_cache(_WORDS_TO_REMEMBER)
def skeleton(word: str, language: Language) -> str:
    return consonants(language.romanise(word))


def by_letters(first: str, second: str) -> float:
    """Of two `sound`s, from 0 to 1."""
    alike = Indel.normalized_similarity(first, second)
    if first[:_SHORTEST_STEM] != second[:_SHORTEST_STEM]:
        return alike
    shorter, longer = sorted((first, second), key=len)
    stem = _LAST_VOWELS.sub("", shorter)
    is_form = longer.startswith(stem) and len(longer) - len(stem) <= _LONGEST_ENDING
    is_long_enough = len(stem) >= _SHORTEST_STEM
    return max(alike, AS_A_FORM) if is_form and is_long_enough else alike


def by_consonants(first: str, second: str) -> float:
    """Of two `skeleton`s. Scripts keep little else of a foreign name, and it proves less."""
    if min(len(first), len(second)) < _FEWEST_CONSONANTS - (first == second):
        return 0
    return _WORTH_OF_CONSONANTS * Indel.normalized_similarity(first, second)


def faint_likeness(first: str, second: str) -> float:
    """Of two `sound`s, with all vowels taken for one, and like consonants too."""
    ours, theirs = (
        _DOUBLED.sub(r"\1", one.translate(_BROADLY)).rstrip("a") for one in (first, second)
    )
    return Indel.normalized_similarity(ours, theirs) if ours[:1] == theirs[:1] else 0


def are_forms(first: str, second: str, language: Language, *, is_person: bool) -> bool:
    """Whether two words of one language are one spelling of a name, but for its ending."""
    shorter, longer = sorted(
        (language.lower(language.fold(one)) for one in (first, second)), key=len
    )
    if longer in (shorter, shorter + (language.genitive or "s")):
        return True
    if not language.separator:  # a name's edges are uncertain there
        return shorter in longer
    if is_person and not language.declines_names:
        return False
    stem = _LAST_VOWELS.sub("", shorter)  # as Italiener is of Italien
    ending = len(longer) - len(stem)
    is_extended = longer.startswith(stem) and ending <= min(_LONGEST_ENDING, len(stem))
    return is_extended or not language.roots(shorter).isdisjoint(language.roots(longer))
