"""Splits a line that is too long for a model, where it hurts least and never inside an entity."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import regex

from neint.text.sentence import Sentence, Span

_CLOSERS = r"""[\p{Pe}\p{Pf}"']*+"""
# Without (*SKIP), a run of dots that no space follows would be read again from each of its dots.
_SENTENCE_END = regex.compile(
    rf"(?<!\b(?:\p{{Lu}}\p{{Ll}}?|\d\d?))[.!?]++{_CLOSERS}(*SKIP)\s+(?!\p{{Ll}})"
    rf"|[。！？]+{_CLOSERS}\s*"
    rf"|[^\P{{Sentence_Terminal}}.!?．]++{_CLOSERS}\s*"  # those of all other scripts
)
_CLAUSE_ENDS = regex.compile(r"[;:؛]\s+|[；：]"), regex.compile(r"[,،]\s+|，")
_WEAKER_BREAKS = regex.compile("、"), regex.compile(r"\s+"), regex.compile(r"\X")
_CLINGS = regex.compile(r"[,.;:!?)]")
_MAYBE_ABBREVIATED = regex.compile(r"(?r)\b(?:\p{Lu}\p{L}{0,3}|\p{L}\.\p{L}|vs|v|etc)\.\s*")
"""As Sen. and p.m. are. A sentence that ends in Rome. is left with the next."""


def split(sentence: Sentence, fits: Callable[[Sentence], bool]) -> list[Sentence]:
    """Give the sentence whole if it fits, else in parts that do. Blank text gives no part."""
    if not sentence.text.strip():
        return []
    if fits(sentence) or len(sentence.text) == 1 or sentence.is_one_required_name:
        return [sentence]
    cuts = _cuts(sentence, _SENTENCE_END) or [
        # With no cut at all, one entity fills the line.
        _nearest_cut(sentence, (*_CLAUSE_ENDS, *_WEAKER_BREAKS)) or len(sentence.text) // 2
    ]
    return [smaller for part in _parts(sentence, cuts) for smaller in split(part, fits)]


def sentences(line: Sentence) -> list[Sentence]:
    """The line cut wherever a sentence surely ends."""
    cuts = _cuts(line, _SENTENCE_END)
    return _parts(line, [at for at in cuts if not _MAYBE_ABBREVIATED.match(line.text, 0, at)])


def count_sentences(text: str) -> int:
    return 1 + len(_cuts(Sentence(text), _SENTENCE_END))


def ends_a_sentence(text: str) -> bool:
    return len(sentences(Sentence(f"{text} X"))[-1].text) == 1


def smaller(sentence: Sentence, lost: Sequence[Span]) -> list[Sentence]:
    """A sentence that was not translated whole, in its clauses or else around a lost name.

    There are no parts if it has neither.
    """
    parts = clauses(sentence)
    if len(parts) == 1 and lost:
        parts = around(sentence, lost[0])
    return parts if parts != [sentence] else []


def clauses(sentence: Sentence) -> list[Sentence]:
    """The sentence in two, at the strongest punctuation nearest its middle. Whole with none."""
    cut = _nearest_cut(sentence, (_SENTENCE_END, *_CLAUSE_ENDS))
    return _parts(sentence, [cut] if cut else [])


def around(sentence: Sentence, entity: Span) -> list[Sentence]:
    """What comes before an entity, the entity, and what comes after."""
    return _parts(sentence, [entity.start, entity.end])


def rejoin(parts: Sequence[tuple[str, str]], separator: str, names: tuple[str, ...]) -> str:
    """One line of its parts' sources and translations.

    A full stop goes if the source went on there, unless it ends one of the `names`, as in Ltd.
    """
    line = ""
    for number, (source, text) in enumerate(parts, 1):
        if number < len(parts) and source[-1].isalnum() and not text.endswith(names):
            text = text.rstrip(".。")
        line += separator * bool(line and text and not _CLINGS.match(text)) + text
    return line


def _cuts(sentence: Sentence, pattern: regex.Pattern[str]) -> list[int]:
    inside = {at for entity in sentence.entities for at in range(entity.start + 1, entity.end)}
    ends = (match.end() for match in pattern.finditer(sentence.text))
    return [end for end in ends if end not in inside and end < len(sentence.text)]


def _nearest_cut(sentence: Sentence, patterns: Sequence[regex.Pattern[str]]) -> int | None:
    cuts = next(filter(None, (_cuts(sentence, pattern) for pattern in patterns)), [])
    return min(cuts, key=lambda cut: abs(cut - len(sentence.text) // 2), default=None)


def _parts(sentence: Sentence, cuts: Sequence[int]) -> list[Sentence]:
    if not cuts:
        return [sentence]
    parts = []
    for start, end in pairwise([0, *cuts, len(sentence.text)]):
        if text := sentence.text[start:end].lstrip():
            parts.append(sentence.part(end - len(text), end - len(text) + len(text.rstrip())))
    return parts
