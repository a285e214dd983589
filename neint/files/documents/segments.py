"""A segment is plain text with marks, which say what its file has there besides the words."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

import regex

from neint.text.words import UNSPACED

OBJECT = "\N{OBJECT REPLACEMENT CHARACTER}"
"""Stands in the text for what has no text, such as a picture."""
_VARIABLE = regex.compile(
    r"""(?x)
      (?:https?://|www\.)[^\s<>"]*[\w/=]
    | (?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+
    | \{\{[^{}]*\}\} | [$%\#]?\{[\w.:!$-]*\}
    | %\w+% | %%
    | %(?:\d+\$|\(\w+\))?[-+0\#]?\d*(?:\.\d+)?(?:l{0,2}[diuxf]|[s@])(?![a-z])
    | </?[A-Za-z][^<>]*>
    """,
    regex.ASCII,
)
"""An address, a variable of a program, or a tag that is written as text."""
_FILLED_IN_ORDER = regex.compile(r"\{\}|%[^$(%{]+|</?[A-Za-z].*")
"""Those of them that may not change places, as `%s` and `{}`."""
_LAYOUT = regex.compile(r"([ \t\r\n]*[\t\r\n][ \t\r\n]*| {2,})")
_UNSPACED = regex.compile(rf"[{UNSPACED}ー・·\u3000-\u303f\uff00-\uff65]")

Escape = Callable[[str], str]


class Role(Enum):
    OPENS = auto()
    CLOSES = auto()
    ALONE = auto()
    """These three are tags, and take no room in the text."""
    KEPT = auto()
    """It has the place of a word, and is never translated."""
    BREAK = auto()
    """What follows it is translated apart."""
    WRAP = auto()
    """A subtitle's line is full."""
    LAYOUT = auto()
    """White space that means no more than a space."""


TAGS = (Role.OPENS, Role.CLOSES, Role.ALONE)
SPACES = (Role.BREAK, Role.WRAP, Role.LAYOUT)


class Mark(NamedTuple):
    start: int
    end: int
    raw: str
    """What the file has for these characters."""
    role: Role
    key: str = ""
    """The same for the two tags of a pair."""
    keeps_order: bool = False

    @property
    def stretch(self) -> tuple[int, int]:
        return self.start, self.end


class Segment(NamedTuple):
    text: str
    marks: Sequence[Mark] = ()
    """In the order of the file."""

    def stretches(self, role: Role) -> list[tuple[int, int]]:
        return [mark.stretch for mark in self.marks if mark.role is role]

    @property
    def has_words(self) -> bool:
        """Outside of what is kept."""
        kept = {at for stretch in self.stretches(Role.KEPT) for at in range(*stretch)}
        return any(char.isalpha() and at not in kept for at, char in enumerate(self.text))

    def replaced(self, start: int, end: int, new: str) -> "Segment":
        """With new text for one stretch.

        A mark inside it stands after as many words of the new text as it did of the old.
        """
        text, moved = self.text[:start] + new + self.text[end:], len(new) - (end - start)
        spaces = [start + at for at, char in enumerate(new) if char == " "]
        starts, ends = [start, *(at + 1 for at in spaces)], [*spaces, end + moved]
        marks: list[Mark] = []
        latest = 0
        for mark in self.marks:
            word = min(self.text.count(" ", start, mark.start), len(spaces))
            if mark.start >= end:
                mark = mark._replace(start=mark.start + moved, end=mark.end + moved)
            elif mark.end > start and mark.role in TAGS:
                latest = max(latest, starts[word] if mark.role is Role.OPENS else ends[word])
                mark = mark._replace(start=latest, end=latest)
            elif mark.end > start:
                mark = mark._replace(start=ends[word], end=ends[word] + 1)
                if text[mark.start : mark.end] != " ":
                    continue
            if mark.start == mark.end or all(mark.stretch != one.stretch for one in marks):
                marks.append(mark)
        return Segment(text, sorted(marks, key=lambda mark: mark.stretch))

    def render(self, escape: Escape) -> str:
        pieces, position = [], 0
        for mark in self.marks:
            pieces += [escape(self.text[position : mark.start]), mark.raw]
            position = max(position, mark.end)
        return "".join([*pieces, escape(self.text[position:])])


class Piece(NamedTuple):
    """Some text with no role, or a mark that does not know its place yet."""

    text: str = ""
    raw: str = ""
    role: Role | None = None
    key: str = ""
    keeps_order: bool = False


def kept(pieces: Iterable[Piece], escape: Escape, *, keeps_order: bool = False) -> Piece:
    """All of these as one thing that is not translated."""
    whole = assemble(pieces, escape)
    return Piece(whole.text or OBJECT, whole.render(escape), Role.KEPT, keeps_order=keeps_order)


def assemble(pieces: Iterable[Piece], escape: Escape, *, newline: Role = Role.LAYOUT) -> Segment:
    """White space of any kind reads as one space, and as none at an end or inside Chinese."""
    parts = [part for piece in _joined(pieces) for part in _divided(piece, escape, newline)]
    text, marks = "", []
    for part, following in zip(parts, _following_characters(parts), strict=True):
        own = part.text
        if part.role in SPACES:
            is_inside_words = _UNSPACED.match(text[-1:]) and _UNSPACED.match(following)
            is_needless = not text[-1:].strip() or not following
            own = "" if is_needless or (is_inside_words and part.role is not Role.BREAK) else " "
        if part.role:
            start, end = len(text), len(text + own)
            marks.append(Mark(start, end, part.raw, part.role, part.key, part.keeps_order))
        text += own
    return Segment(text, marks)


def _following_characters(parts: Sequence[Piece]) -> list[str]:
    """For each part, the first character after it that is no space. Empty at the end."""
    following, found = "", []
    for part in reversed(parts):
        found.append(following)
        if part.role not in SPACES:
            following = part.text.lstrip(" ")[:1] or following
    return found[::-1]


def of_line(line: str) -> Segment:
    """A plain line, with its addresses and variables."""
    found = _VARIABLE.finditer(line)
    return Segment(line, [Mark(one.start(), one.end(), one[0], Role.KEPT) for one in found])


def _joined(pieces: Iterable[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for piece in pieces:
        if piece.role is None and joined and joined[-1].role is None:
            piece = Piece(joined.pop().text + piece.text)
        joined.append(piece)
    return joined


def _divided(piece: Piece, escape: Escape, newline: Role) -> Iterable[Piece]:
    """Text in its words, its variables and its white space."""
    if piece.role:
        yield piece
        return
    for at, part in enumerate(_LAYOUT.split(piece.text)):
        if at % 2:  # `split` gives text and white space by turns
            yield Piece(raw=escape(part), role=newline if "\n" in part else Role.LAYOUT)
            continue
        words = part.strip(" ")
        space = Piece(raw=" ", role=Role.LAYOUT)
        if part.startswith(" "):
            yield space
        position = 0
        for found in _VARIABLE.finditer(words):
            yield Piece(words[position : found.start()])
            is_in_order = bool(_FILLED_IN_ORDER.fullmatch(found[0]))
            yield Piece(found[0], escape(found[0]), Role.KEPT, keeps_order=is_in_order)
            position = found.end()
        yield Piece(words[position:])
        if words and part.endswith(" "):
            yield space
