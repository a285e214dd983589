"""HTML. A segment is a run of text and inline elements."""

import html
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from itertools import accumulate
from typing import Literal, NamedTuple

import regex

from neint.files.documents.base import Document, Edit, Unit
from neint.files.documents.segments import OBJECT, Piece, Role, assemble, kept
from neint.files.lines import WholeText
from neint.languages import Pair, find_language

_INLINE = {
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i",
    "ins", "kbd", "mark", "math", "nobr", "q", "rb", "rp", "rt", "ruby", "s", "samp", "small",
    "span", "strike", "strong", "sub", "sup", "svg", "time", "tt", "u", "var",
}  # fmt: skip
_NOT_PROSE = {
    "code", "iframe", "kbd", "math", "noembed", "noframes", "pre", "samp", "script", "style", "svg",
    "textarea", "var", "xmp",
}  # fmt: skip
_INLINE_VOID = {"br": Role.BREAK, "img": Role.KEPT, "input": Role.KEPT, "wbr": Role.ALONE}
_VOID = {*_INLINE_VOID, "area", "base", "col", "embed", "hr", "link", "meta", "source", "track"}
_ENDED_BY_A_SIBLING = {"dd", "dt", "li", "option", "p", "td", "th", "tr"}
_LANG = regex.compile(r"""(?i)\s(?:xml:)?lang\s*=\s*["']?\K[\w-]+""")
_TRANSLATE = {"no": False, "yes": True, "": True}
"""The values of the attribute `translate`."""

_Kind = Literal["start", "end", "void", "text", "comment"]


class _Token(NamedTuple):
    start: int
    kind: _Kind
    name: str = ""
    translate: bool | None = None
    """What an element says about its content, if anything."""


class _Tokens(HTMLParser):
    """Each token reaches to the start of the next."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._lines = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self.found: list[_Token] = []
        self.feed(text)
        self.close()

    def _add(self, kind: _Kind, name: str = "", translate: bool | None = None) -> None:
        line, column = self.getpos()
        self.found.append(_Token(self._lines[line - 1] + column, kind, name, translate))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: (value or "").lower() for name, value in attrs}
        is_barred = tag in _NOT_PROSE or "notranslate" in given.get("class", "").split()
        said = _TRANSLATE.get(given["translate"]) if "translate" in given else None
        self._add("void" if tag in _VOID else "start", tag, False if is_barred else said)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add("void", tag)

    def handle_endtag(self, tag: str) -> None:
        self._add("end", tag)

    def handle_data(self, data: str) -> None:
        self._add("text")

    def handle_comment(self, data: str) -> None:
        self._add("comment")

    def handle_decl(self, decl: str) -> None:
        self._add("void")

    handle_pi = unknown_decl = handle_decl  # type: ignore[assignment]


class _Open(NamedTuple):
    """An element that has started and not yet ended."""

    name: str
    is_prose: bool
    first_piece: int | None
    """Where its pieces start, if it is or is inside an inline element that is kept whole."""


class Html(Document):
    def __init__(self, file: WholeText, pair: Pair | None) -> None:
        super().__init__(file, pair)
        self._tokens = _Tokens(file.text).found
        self._open = [_Open("", is_prose=True, first_piece=None)]
        self._pieces: list[Piece] = []
        runs = ((start, end, assemble(pieces, self.escape)) for start, end, pieces in self._runs())
        with_text = (run for run in runs if run[2].text.strip(f" \xa0{OBJECT}"))
        self.units = [
            Unit(f"passage {number}", start, end, segment, segment)
            for number, (start, end, segment) in enumerate(with_text, 1)
        ]

    @staticmethod
    def escape(text: str) -> str:
        return html.escape(text, quote=False).replace("\xa0", "&nbsp;")

    def language_edits(self, pair: Pair) -> Iterable[Edit]:
        start = next((token.start for token in self._tokens if token.name == "html"), None)
        if start is not None:
            for found in _LANG.finditer(self.file.text, start, self.file.text.find(">", start)):
                if (said := find_language(found[0])) and said.code == pair.source.code:
                    yield Edit(found.start(), found.end(), pair.target.tag)

    def _runs(self) -> Iterator[tuple[int, int, list[Piece]]]:
        text, start = self.file.text, 0
        ends = [*(token.start for token in self._tokens[1:]), len(text)]
        for token, end in zip(self._tokens, ends, strict=False):
            if not self._pieces:
                start = token.start
            if not self._take(token, text[token.start : end]):
                yield start, token.start, self._pieces
                self._pieces = []
        yield start, len(text), self._pieces

    def _take(self, token: _Token, raw: str) -> bool:
        """Whether the token belongs to the run that is being read."""
        was_prose, was_kept = self._open[-1].is_prose, self._is_in_kept()
        closed = self._close(token.name) if token.kind == "end" else []
        is_inline = token.name in _INLINE or token.name in _INLINE_VOID
        if token.kind == "start":
            self._start(token, is_inline=is_inline)
        if was_kept and (self._is_in_kept() or closed[0].first_piece is not None):
            self._pieces.append(self._piece(token, raw, role=Role.ALONE))
            if closed and (first := closed[0].first_piece) is not None:
                self._pieces[first:] = [kept(self._pieces[first:], self.escape)]
            return True
        if was_kept:  # it was left open, and ends with the element around it
            first = next(one.first_piece for one in closed if one.first_piece is not None)
            self._pieces[first:] = [kept(self._pieces[first:], self.escape)]
            was_prose = closed[0].is_prose
        if was_prose and (is_inline or token.kind in ("text", "comment")):
            roles = {"start": Role.OPENS, "end": Role.CLOSES}
            role = _INLINE_VOID.get(token.name) or roles.get(token.kind, Role.ALONE)
            self._pieces.append(self._piece(token, raw, role))
            return True
        return False

    def _piece(self, token: _Token, raw: str, role: Role) -> Piece:
        if token.kind == "text":
            return Piece(html.unescape(raw))
        return Piece(OBJECT if role is Role.KEPT else "", raw, role, token.name)

    def _is_in_kept(self) -> bool:
        return self._open[-1].first_piece is not None

    def _start(self, token: _Token, *, is_inline: bool) -> None:
        parent = self._open[-1]
        if parent.name == token.name and token.name in _ENDED_BY_A_SIBLING:
            parent = self._open[-2]
            self._open.pop()
        is_prose = parent.is_prose if token.translate is None else token.translate
        first = parent.first_piece
        if first is None and is_inline and parent.is_prose and not is_prose:
            first = len(self._pieces)
        self._open.append(_Open(token.name, is_prose and first is None, first))

    def _close(self, name: str) -> list[_Open]:
        """The element that ends, and those in it that were left open."""
        places = (at for at in reversed(range(len(self._open))) if self._open[at].name == name)
        at = next(places, len(self._open))
        closed, self._open = self._open[at:], self._open[:at]
        return closed if not self._is_in_kept() else []
