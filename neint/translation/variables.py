"""Takes a segment's variables, addresses and untranslatable words through a translator as codes."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import regex

from neint.files.documents.segments import Mark

_CODE = "VAR{}"
_WRITTEN = regex.compile(r"(?i)VAR ?(\d+)")


class Masked(NamedTuple):
    text: str
    source: str
    marks: dict[str, Mark]
    """By their codes."""


def mask(source: str, kept: Sequence[Mark]) -> Masked:
    """A code that would touch a letter is set off by a space, so that it stays a word."""
    taken = {_CODE.format(number) for number in _WRITTEN.findall(source)}
    codes = (code for code in map(_CODE.format, count(1)) if code not in taken)
    marks = dict(zip(codes, kept, strict=False)) if kept else {}
    text, position = "", 0
    for code, mark in marks.items():
        text += source[position : mark.start]
        text += " " * text[-1:].isalnum() + code + " " * source[mark.end :][:1].isalnum()
        position = mark.end
    return Masked(text + source[position:], source, marks)


def unmask(output: str, masked: Masked) -> tuple[str, dict[Mark, Mark]]:
    """The translation with each kept thing once, and for each its mark there."""
    for code, mark in masked.marks.items():
        if code not in map(_CODE.format, _WRITTEN.findall(output)):  # only a baseline loses one
            cut = output.rfind(" ", 0, len(output) * mark.start // len(masked.source)) + 1
            output = f"{output[:cut]}{code} {output[cut:]}".rstrip()
    waiting, source = dict(masked.marks), masked.source
    in_order = iter([mark for mark in waiting.values() if mark.keeps_order])
    text, position, placed = "", 0, {}
    for found in _WRITTEN.finditer(output):
        if (code := _CODE.format(found[1])) not in masked.marks:
            continue
        text, position = text + output[position : found.start()], found.end()
        if code not in waiting:
            text = text.removesuffix(" ")
            continue
        mark = waiting.pop(code)
        if source[: mark.start][-1:].isalnum() or _follows_another(mark, masked):
            text = text.removesuffix(" ")
        if source[mark.end :][:1].isalnum() and output.startswith(" ", position):
            position += 1  # past the space that `mask` added
        # A program fills %s and %d in their order, wherever the translator would have them.
        mark = next(in_order) if mark.keeps_order else mark
        own = source[mark.start : mark.end]
        placed[mark] = mark._replace(start=len(text), end=len(text + own))
        text += own
    return text + output[position:], placed


def _follows_another(mark: Mark, masked: Masked) -> bool:
    return any(one.end == mark.start for one in masked.marks.values())
