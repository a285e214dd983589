"""SubRip and WebVTT. A cue's text is the lines between its time codes and the next blank line."""

import html
from collections.abc import Iterator
from typing import ClassVar

import regex

from neint.files.documents.base import Document, Unit
from neint.files.documents.segments import Piece, Role, assemble
from neint.files.lines import WholeText
from neint.languages import Pair
from neint.runtime.errors import UserError

_END = r"(?>\r\n|\n|\r)"
_TIMES = r"[ \t]*\d+:[\d:]+(?:[,.]\d+)?[ \t]*-->[^\r\n]*"
_NEXT_CUE = rf"(?:\d+[ \t]*{_END})?{_TIMES}"
_LINE = rf"(?!{_NEXT_CUE})[^\r\n]+"
_CUE = regex.compile(rf"(?<![^\r\n]){_TIMES}(?:{_END}({_LINE}(?:{_END}{_LINE})*))?")
_TAG = (
    r"<(?P<slash>/?)(?P<name>[A-Za-z][\w-]*|\d+:[\d:.]+)[^<>\r\n]*>"
    r"|\{\\[^{}]*\}|\{[A-Za-z]:[^{}]*\}"
)
r"""As `<i>`, a time within a cue, `{\an8}` or `{Y:i}`."""
_NEW_SPEAKER = rf"[ \t]*{_END}[ \t]*(?=(?:<[^<>]*>)*[-–—]|<v[ .])"
_AFTER_A_SENTENCE = (
    rf"(?<=(?:[!?。！？]|(?<!\b\p{{Lu}}\p{{L}}{{0,3}}|\.)\.)(?:<[^<>]*>)*)[ \t]*{_END}"
)
"""A line break after a sentence's end, but not after an abbreviation such as St."""
_DASH = r"(?<=(?:^|[\r\n])(?:<[^<>]*>)*)[-–—] ?"
_MARKUP = regex.compile(
    rf"(?P<tag>{_TAG})|(?P<BREAK>{_NEW_SPEAKER}|{_AFTER_A_SENTENCE})"
    rf"|(?P<WRAP>[ \t]*(?:{_END}|\\N)[ \t]*)|(?P<ALONE>{_DASH})|(?P<LAYOUT>(?:\\h)+)"
)
"""A group in capitals is named after its `Role`."""


class SubRip(Document):
    """SubRip has no way to escape a character, so its text is written as it is."""

    is_markup = False
    opening: ClassVar[str] = ""

    def __init__(self, file: WholeText, pair: Pair | None) -> None:
        super().__init__(file, pair)
        cues = list(_CUE.finditer(file.text))
        is_empty = not file.text.strip() or (self.opening and file.text.startswith(self.opening))
        if not cues and not is_empty:
            raise UserError(f"{file.name} has no subtitles: no line has time codes with -->.")
        self.units = [self._unit(number, cue) for number, cue in enumerate(cues, 1)]

    @staticmethod
    def unescape(raw: str) -> str:
        return raw

    def _unit(self, number: int, cue: regex.Match[str]) -> Unit:
        segment = assemble(self._pieces(cue[1] or ""), self.escape)
        start, end = cue.span(1) if cue[1] else (cue.end(), cue.end())
        return Unit(f"cue {number}", start, end, segment, segment)

    def _pieces(self, raw: str) -> Iterator[Piece]:
        position = 0
        for found in _MARKUP.finditer(raw):
            yield Piece(self.unescape(raw[position : found.start()]))
            position = found.end()
            yield Piece(raw=found[0], role=_role(found), key=(found["name"] or "").lower())
        yield Piece(self.unescape(raw[position:]))


def _role(markup: regex.Match[str]) -> Role:
    if not markup["tag"]:
        return Role[markup.lastgroup or ""]
    if markup["slash"]:
        return Role.CLOSES
    is_element = markup["name"] and markup["name"][0].isalpha()
    return Role.OPENS if is_element else Role.ALONE


class WebVtt(SubRip):
    opening = "WEBVTT"

    @staticmethod
    def escape(text: str) -> str:
        return html.escape(text, quote=False)

    @staticmethod
    def unescape(raw: str) -> str:
        return html.unescape(raw)
