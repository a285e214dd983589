"""A document is a file's own text, and the stretches of it that hold segments.

It is written by putting new segments in those places. All else stays as it was, byte for byte.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from neint.files.documents.segments import Segment
from neint.files.lines import WholeText
from neint.languages import Language, Pair


class Edit(NamedTuple):
    start: int
    end: int
    raw: str


class Unit(NamedTuple):
    """A cue, a paragraph or a unit of translation."""

    label: str
    start: int
    end: int
    """Of the target in the file. For one that is absent, of where it would go."""
    source: Segment
    target: Segment
    """The same as the source, unless the file holds both languages."""
    is_open: bool = True
    """Whether a translator may write its target."""
    around: tuple[str, str] = ("", "")
    """The tags that an absent target needs."""


class Document:
    """A format sets `units`."""

    has_both_sides: ClassVar[bool] = False
    is_markup: ClassVar[bool] = True
    """It names its own encoding, and can write any character in it."""

    def __init__(self, file: WholeText, pair: Pair | None) -> None:
        self.file, self.pair = file, pair
        self.units: Sequence[Unit] = ()
        self.other_language: Language | None = None
        """That of its targets, if it is not the pair's."""

    @staticmethod
    def escape(text: str) -> str:
        return text

    def language_edits(self, pair: Pair) -> Iterable[Edit]:
        """What says that the file is now translated."""
        return ()

    def line_numbers(self) -> list[int]:
        """The line of the file on which each unit's target starts."""
        text, starts = self.file.text, sorted({unit.start for unit in self.units})
        line_end = "\n" if "\n" in text else "\r"
        lines, line, position = {}, 1, 0
        for start in starts:
            lines[start] = line = line + text.count(line_end, position, start)
            position = start
        return [lines[unit.start] for unit in self.units]

    def render(self, unit: Unit, target: Segment) -> str:
        return target.render(self.escape).join(unit.around)

    def rewritten(self, targets: Mapping[int, Segment], more: Iterable[Edit] = ()) -> WholeText:
        """With new targets for some units, which are given by their places."""
        edits = list(more)
        for at, target in targets.items():
            unit = self.units[at]
            edits.append(Edit(unit.start, unit.end, self.render(unit, target)))
        text, pieces, position = self.file.text, [], 0
        for start, end, raw in sorted(edits):
            pieces += [text[position:start], raw]
            position = end
        return self.file._replace(text="".join([*pieces, text[position:]]))

    def encode(self, file: WholeText) -> bytes:
        """In the file's own encoding. Plain text that this cannot hold becomes UTF-8."""
        try:
            errors = "xmlcharrefreplace" if self.is_markup else "strict"
            return (file.byte_order_mark + file.text).encode(file.encoding, errors)
        except UnicodeEncodeError:
            return file.text.encode()
