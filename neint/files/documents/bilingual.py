"""XLIFF 1.2 and 2, and TMX: XML that holds each segment in two languages."""

import html
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import regex

from neint.files.documents.base import Document, Edit, Unit
from neint.files.documents.elements import Element, parse
from neint.files.documents.segments import OBJECT, Piece, Role, Segment, assemble, kept
from neint.files.lines import WholeText
from neint.files.variants import pick_pairs
from neint.files.xml import without_controls
from neint.languages import Language, Pair, find_language
from neint.runtime.errors import UserError
from neint.runtime.progress import warn

_AROUND_TEXT = {"g", "hi", "mrk", "pc"}
_CODES = {
    **dict.fromkeys(["bpt", "bx", "sc", "sm"], Role.OPENS),
    **dict.fromkeys(["ec", "em", "ept", "ex"], Role.CLOSES),
    **dict.fromkeys(["cp", "it"], Role.ALONE),
}
"""Any other element stands for something, as a variable does."""
_PAIRED_BY = ("startRef", "rid", "i", "id")
_LINE_BREAKS = ("lb", "x-br", "xlf:lb")
_NEWLINES = {"preserve": Role.BREAK, "default": Role.LAYOUT}
"""What a line break means, by `xml:space`."""
_TO_DO = ("new", "needs-translation")
_LANGUAGE = regex.compile(r"""\s(?:trgLang|target-language)\s*=\s*["']\K[^"']*""")
_INDENT = regex.compile(r"(?r)(?:\r?\n[ \t]*)?")
_NOTHING = Segment("")


class _Scope(NamedTuple):
    """A stretch of text that is, or is not, to be translated."""

    is_translated: bool
    key: str = ""
    """The id of the `<sm>` that opened it, by which an `<em>` ends it, even in a later segment."""


class _Bilingual(Document):
    has_both_sides = True

    def __init__(self, file: WholeText, pair: Pair | None) -> None:
        super().__init__(file._replace(text=without_controls(file.text)), pair)
        self._root = parse(self.file)

    @staticmethod
    def escape(text: str) -> str:
        return html.escape(without_controls(text), quote=False)

    def _segment(self, element: Element, scopes: list[_Scope], newline: Role) -> Segment:
        """`scopes` are those that are open, the innermost last. Reading updates the list."""
        return assemble(self._pieces(element, scopes), self.escape, newline=newline)

    def _pieces(self, element: Element, scopes: list[_Scope]) -> Iterator[Piece]:
        for child in element.children:
            if isinstance(child, Element):
                yield from self._inline(child, scopes)
            elif scopes[-1].is_translated or not child.strip():
                yield Piece(child)
            else:
                yield kept([Piece(child)], self.escape)

    def _inline(self, element: Element, scopes: list[_Scope]) -> list[Piece]:
        text, given, name = self.file.text, element.attributes, element.name
        is_fixed = given.get("canReorder", "yes") != "yes"
        key = next((given[one] for one in _PAIRED_BY if one in given), "")
        said = False if given.get("mtype") == "protected" else _translate(element)
        raw = text[element.start : element.end]
        if name in _AROUND_TEXT and not element.is_empty_tag:
            if said is False or (said is None and not scopes[-1].is_translated):
                inner = assemble(self._pieces(element, [_Scope(is_translated=True)]), self.escape)
                return [Piece(inner.text or OBJECT, raw, Role.KEPT, keeps_order=is_fixed)]
            start, end = element.content_start, element.content_end
            pieces = [
                Piece("", text[element.start : start], Role.OPENS, name, is_fixed),
                *self._pieces(element, [_Scope(is_translated=True)] if said else scopes),
                Piece("", text[end : element.end], Role.CLOSES, name, is_fixed),
            ]
            if given.get("mtype") == "seg":
                pieces.append(Piece(role=Role.BREAK))
            return pieces
        if name == "sm" and said is not None:
            scopes.append(_Scope(said, key))
        elif name == "em":
            scopes[1:] = [scope for scope in scopes[1:] if scope.key != key]
        if (given.get("ctype") or given.get("subType") or given.get("type")) in _LINE_BREAKS:
            return [Piece(raw=raw, role=Role.BREAK)]
        role = Role.ALONE if name in _AROUND_TEXT else _CODES.get(name, Role.KEPT)
        return [Piece(OBJECT if role is Role.KEPT else "", raw, role, f"code {key}", is_fixed)]


class Xliff(_Bilingual):
    def __init__(self, file: WholeText, pair: Pair | None) -> None:
        super().__init__(file, pair)
        if self._root.name != "xliff":
            raise UserError(f"{file.name} is no XLIFF: it starts with <{self._root.tag}>.")
        # XLIFF 2 names its languages once, and XLIFF 1 for each of its files.
        is_version_2 = "srcLang" in self._root.attributes
        self._heads = [self._root] if is_version_2 else list(self._root.elements("file"))
        self._attribute = "trgLang" if is_version_2 else "target-language"
        sources = self._languages("srcLang" if is_version_2 else "source-language")
        targets = self._languages(self._attribute)
        if pair is None and sources and len(set(targets)) == 1:
            self.pair = Pair(sources[0], targets[0])
        if pair and sources and not any(one.is_written_as(pair.source) for one in sources):
            warn(f"{file.name} says that its source is {sources[0].name}, not {pair.source.name}.")
        self.other_language = next(
            (one for one in targets if pair and not one.is_written_as(pair.target)), None
        )
        self.units = list(self._units(self._root, is_open=True, newline=Role.LAYOUT))

    def _languages(self, attribute: str) -> list[Language]:
        codes = (head.attributes.get(attribute, "") for head in self._heads)
        return list(filter(None, map(find_language, codes)))

    def language_edits(self, pair: Pair) -> Iterable[Edit]:
        for head in self._heads:
            if not (found := _LANGUAGE.search(self.file.text, head.start, head.content_start)):
                end = head.start + len(f"<{head.tag}")
                yield Edit(end, end, f' {self._attribute}="{pair.target.tag}"')
            elif self.other_language or not found[0]:
                yield Edit(found.start(), found.end(), pair.target.tag)

    def _units(self, parent: Element, *, is_open: bool, newline: Role) -> Iterator[Unit]:
        for element in parent.elements("file", "body", "group", "bin-unit", "trans-unit", "unit"):
            said = _translate(element)
            is_open_here = is_open if said is None else said
            newline_here = _NEWLINES.get(element.attributes.get("xml:space", ""), newline)
            read = self._segments if element.name in ("trans-unit", "unit") else self._units
            yield from read(element, is_open=is_open_here, newline=newline_here)

    def _segments(self, unit: Element, *, is_open: bool, newline: Role) -> Iterator[Unit]:
        parts = list(unit.elements("segment", "ignorable")) or [unit]
        ours, theirs = [_Scope(is_open)], [_Scope(is_open)]
        name = f"unit {unit.attributes.get('id', '')}"
        for number, part in enumerate(parts, 1):
            if not (source := part.first("seg-source") or part.first("source")):
                continue
            own, target = self._segment(source, ours, newline), part.first("target")
            translation = self._segment(target, theirs, newline) if target else _NOTHING
            if part.name == "ignorable":
                continue
            label = name
            if len(parts) > 1:
                label += f", segment {part.attributes.get('id', number)}"
            state = (target.attributes.get("state") if target else None) or ""
            is_copy = part.attributes.get("state") == "initial" and translation.text == own.text
            is_due = not translation.text or state in _TO_DO or is_copy or self.other_language
            start, end, around = self._place(source, target)
            is_empty = not own.text and not own.marks
            is_wanted = bool(is_due) and (is_open or own.has_words) and not is_empty
            yield Unit(label, start, end, own, translation, is_wanted, around)

    def _place(self, source: Element, target: Element | None) -> tuple[int, int, tuple[str, str]]:
        """The stretch of the file that a new target replaces, and the tags that it then needs."""
        text = self.file.text
        if target and not target.is_empty_tag:
            return target.content_start, target.content_end, ("", "")
        if target:
            return target.end - len("/>"), target.end, (">", f"</{target.tag}>")
        tag = source.tag.removesuffix(source.name) + "target"
        indent = _INDENT.match(text, 0, source.start)
        opening = f"{indent[0] if indent else ''}<{tag}"
        if source.attributes.get("xml:space") == "preserve":
            opening += ' xml:space="preserve"'
        return source.end, source.end, (f"{opening}>", f"</{tag}>")


class Tmx(_Bilingual):
    def __init__(self, file: WholeText, pair: Pair | None) -> None:
        super().__init__(file, pair)
        assert pair
        units = [
            _variants(one) for body in self._root.elements("body") for one in body.elements("tu")
        ]
        picked = pick_pairs(Path(file.name), pair, Counter(map(tuple, units)))
        self.units = [
            self._unit(number, *(variants[language] for language in picked[tuple(variants)]))
            for number, variants in enumerate(units, 1)
            if tuple(variants) in picked
        ]

    def _unit(self, number: int, source: Element, target: Element) -> Unit:
        ours, theirs = (
            self._segment(one, [_Scope(is_translated=True)], Role.LAYOUT)
            for one in (source, target)
        )
        return Unit(f"unit {number}", target.content_start, target.content_end, ours, theirs)


def _variants(unit: Element) -> dict[Language, Element]:
    variants: dict[Language, Element] = {}
    for variant in unit.elements("tuv"):
        code = variant.attributes.get("xml:lang") or variant.attributes.get("lang", "")
        if (language := find_language(code)) and (segment := variant.first("seg")):
            variants.setdefault(language, segment)
    return variants


def _translate(element: Element) -> bool | None:
    """What its attribute `translate` says, if anything."""
    return {"yes": True, "no": False}.get(element.attributes.get("translate", ""))
