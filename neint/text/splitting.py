"""Splits a line that is too long for a model, where it hurts least and never inside an entity."""

from collections.abc import Callable
from itertools import pairwise

import regex

from neint.text.sentence import Sentence

_CLOSERS = r"""[\p{Pe}\p{Pf}"']*+"""
_SENTENCE_END = regex.compile(
    rf"(?<!\b(?:\p{{Lu}}\p{{Ll}}?|\d\d?))[.!?]+{_CLOSERS}\s+(?!\p{{Ll}})|[。！？]+{_CLOSERS}\s*"
)
_WEAKER_BREAKS = [
    regex.compile(pattern) for pattern in (r"[;:]\s+|[；：]", r",\s+|[，、]", r"\s+", r"\X")
]


def split(sentence: Sentence, fits: Callable[[str], bool]) -> list[Sentence]:
    """Give the sentence whole if it fits, else in parts that do. Blank text gives no part."""
    if not sentence.text.strip():
        return []
    if fits(sentence.text) or len(sentence.text) == 1:
        return [sentence]
    cuts = _cuts(sentence, _SENTENCE_END) or [_middle_cut(sentence)]
    edges = pairwise([0, *cuts, len(sentence.text)])
    return [part for start, end in edges for part in split(_trimmed(sentence, start, end), fits)]


def _cuts(sentence: Sentence, pattern: regex.Pattern[str]) -> list[int]:
    inside = {at for entity in sentence.entities for at in range(entity.start + 1, entity.end)}
    ends = (match.end() for match in pattern.finditer(sentence.text))
    return [end for end in ends if end not in inside and end < len(sentence.text)]


def _middle_cut(sentence: Sentence) -> int:
    middle = len(sentence.text) // 2
    for pattern in _WEAKER_BREAKS:
        if cuts := _cuts(sentence, pattern):
            return min(cuts, key=lambda cut: abs(cut - middle))
    return middle  # one entity fills the line


def _trimmed(sentence: Sentence, start: int, end: int) -> Sentence:
    return sentence.part(start, start + len(sentence.text[start:end].rstrip()))
