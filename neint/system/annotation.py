"""Tagged text in the formats that other tools read."""

import json
from collections.abc import Callable, Iterable, Iterator

from neint.errors import unknown
from neint.methods.factors import IOB, SourceFactors
from neint.methods.inline import enclose
from neint.ner import choose_taggers, load_tagger
from neint.text.languages import parse_language
from neint.text.sentence import Sentence, Stretch
from neint.text.words import WORD

_LINE_BREAKS = {ord(char): f"\\u{ord(char):04x}" for char in "\x85\u2028\u2029"}
"""JSON allows these raw, but some readers end a line at them."""


def annotate(lines: Iterable[str], *, lang: str, ner: str | None = None) -> Iterator[Sentence]:
    """Find the people, places and organisations in each line."""
    language = parse_language(lang)
    return load_tagger(choose_taggers(ner, [language])[language]).tag(lines)


def render(sentence: Sentence, format: str) -> str:
    """A sentence as `jsonl`, `conll`, `factors` or `inline` text."""
    if format == "jsonl":
        entities = [entity._asdict() for entity in sentence.entities]
        line = json.dumps({"text": sentence.text, "entities": entities}, ensure_ascii=False)
        return line.translate(_LINE_BREAKS)
    if format not in TOKEN_FORMATS:
        raise unknown("format", format, ["jsonl", *TOKEN_FORMATS])
    return TOKEN_FORMATS[format](sentence.stretches(WORD.findall))


def _conll(stretches: list[Stretch[str]]) -> str:
    return "".join(
        f"{word}\t{'I' if index else 'B'}-{entity.type}\n" if entity else f"{word}\tO\n"
        for words, entity in stretches
        for index, word in enumerate(words)
    )


def _factors(stretches: list[Stretch[str]]) -> str:
    classes, iob = SourceFactors().streams(stretches)
    words = [word for words, _ in stretches for word in words]
    return "\t".join(map(" ".join, (words, map(str, classes), [IOB[value] for value in iob])))


def _inline(stretches: list[Stretch[str]]) -> str:
    return " ".join(enclose(stretches, str))


TOKEN_FORMATS: dict[str, Callable[[list[Stretch[str]]], str]] = {
    "conll": _conll,
    "factors": _factors,
    "inline": _inline,
}
