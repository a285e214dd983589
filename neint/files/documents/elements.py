"""The elements of an XML file, each with its place in the file's text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from neint.files.lines import WholeText
from neint.runtime.errors import UserError

_DEEPEST = 200


@dataclass(slots=True)
class Element:
    tag: str
    """With its prefix."""
    attributes: dict[str, str]
    start: int
    content_start: int = -1
    content_end: int = -1
    end: int = -1
    children: list[Element | str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.tag.rpartition(":")[2]

    @property
    def is_empty_tag(self) -> bool:
        """As `<target/>` is."""
        return self.content_end == self.end

    def elements(self, *names: str) -> Iterator[Element]:
        return (one for one in self.children if isinstance(one, Element) and one.name in names)

    def first(self, name: str) -> Element | None:
        return next(self.elements(name), None)


def parse(file: WholeText) -> Element:
    try:
        return _Reader(file).root
    except expat.ExpatError as error:
        raise UserError(f"Cannot read {file.name} as XML: {error}.") from error


class _Reader:
    """expat tells where each event starts, and so where the one before it ended."""

    def __init__(self, file: WholeText) -> None:
        self._name, self._bytes = file.name, file.text.encode()
        self._byte = self._character = 0
        self._open = [Element("", {}, 0)]
        self._ended: Element | None = None
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.DefaultHandler = lambda _: self._advance()
        parser.EntityDeclHandler = lambda *_: self._refuse("declares entities")
        parser.SkippedEntityHandler = lambda name, _: self._refuse(f"has the unknown &{name};")
        parser.Parse(self._bytes, True)
        (self.root,) = (one for one in self._open[0].children if isinstance(one, Element))
        self.root.end = len(file.text)

    def _refuse(self, reason: str) -> NoReturn:
        raise UserError(f"Cannot read {self._name} as XML: it {reason}.")

    def _advance(self) -> int:
        byte = self._parser.CurrentByteIndex
        self._character += len(self._bytes[self._byte : byte].decode())
        self._byte = byte
        if self._ended:
            self._ended.end, self._ended = self._character, None
        if self._open[-1].content_start < 0:
            self._open[-1].content_start = self._character
        return self._character

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag, attributes, self._advance())
        self._open[-1].children.append(element)
        self._open.append(element)
        if len(self._open) > _DEEPEST:
            self._refuse("nests too deeply")

    def _end(self, _: str) -> None:
        position = self._advance()
        self._ended = self._open.pop()
        self._ended.content_end = position

    def _text(self, text: str) -> None:
        self._advance()
        self._open[-1].children.append(text)
