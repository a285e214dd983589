"""Parallel text in any form: a file for each side, TSV, TMX, or a public corpus by its id."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from neint.files.headers import ROWS_ABOVE_HEADER, Columns, find_header
from neint.files.limits import CORPUS, MAX_LINE, Limit, line_too_long
from neint.files.lines import read_bytes, read_lines
from neint.files.public import PREFIX, fetch_corpus
from neint.files.tables import unquoted
from neint.languages import Pair, parse_language
from neint.runtime.errors import UserError

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_FORMATTING_CODES = {"bpt", "ept", "it", "ph", "ut"}
_BYTES_A_UNIT = 100 * MAX_LINE
"""Room for a TMX unit in many languages. One that never ends is not read to its end."""


class Side(NamedTuple):
    """One language's lines, wherever they are kept."""

    path: Path
    encoding: str
    limit: Limit
    pair: Pair | None = None
    """Given if the file holds both languages."""
    column: int = 0

    def __str__(self) -> str:
        return f"{self.path} ({self.pair[self.column]})" if self.pair else str(self.path)

    def lines(self) -> Iterator[str]:
        if self.pair is None:
            return read_lines(self.path, self.encoding, self.limit)
        if ".tmx" in self.path.name.lower():
            rows = _tmx(self.path, self.pair, self.limit)
        else:
            rows = _tsv(self.path, self.pair, read_lines(self.path, self.encoding, self.limit))
        return (row[self.column] for row in rows)


def holds_both_sides(path: Path) -> bool:
    return str(path).startswith(PREFIX) or not {".tsv", ".tmx"}.isdisjoint(
        map(str.lower, path.suffixes)
    )


def sides(files: Sequence[Path], pair: Pair, encoding: str, limit: Limit = CORPUS) -> list[Side]:
    """The source, then each target."""
    if len(files) > 1:
        return [Side(path.absolute(), encoding, limit) for path in files]
    if str(files[0]).startswith(PREFIX):
        return [Side(path, "utf-8", limit) for path in fetch_corpus(str(files[0]), pair)]
    return [Side(files[0].absolute(), encoding, limit, pair, index) for index in range(2)]


def _tsv(path: Path, pair: Pair, lines: Iterator[str]) -> Iterator[tuple[str, str]]:
    rows = ((number, line.split("\t")) for number, line in enumerate(lines, 1) if line.strip())
    if not (first := list(islice(rows, ROWS_ABOVE_HEADER))):
        return
    header = find_header(path, (cells for _, cells in first), pair)
    source, target, _ = header.columns if header else Columns()
    heading = first[header.row][1] if header else None
    width = max(2, len(heading or first[0][1]))
    first = first[header.row + 1 :] if header else first
    # A sentence may stand in quotes. A spreadsheet put them if it doubled some, or quoted all.
    is_all_quoted = all(unquoted(cell) != cell for _, cells in first for cell in cells)
    for number, cells in chain(first, rows):
        if len(cells) != width:
            raise UserError(
                f"{path}, line {number}: {len(cells)} tab-separated columns where {width} were "
                "expected. Give source<TAB>target lines, or a file for each language."
            )
        if cells != heading:
            texts = [unquoted(cell) if is_all_quoted or '""' in cell else cell for cell in cells]
            yield texts[source], texts[target]


def _tmx(path: Path, pair: Pair, limit: Limit) -> Iterator[tuple[str, str]]:
    """The units that have both languages. XML names its own encoding."""
    seen: set[str] = set()
    try:
        for number, unit in enumerate(_units(path, limit), 1):
            limit.check(path, lines=number)
            texts = {
                _language(variant.get(_LANGUAGE) or variant.get("lang") or ""): variant
                for variant in unit.findall("{*}tuv")[::-1]
            }
            seen.update(texts)
            if texts.keys() >= set(pair):
                source, target = (_segment(texts[language]) for language in pair)
                if max(len(source), len(target)) > MAX_LINE:
                    raise line_too_long(f"{path}, unit {number}")
                yield source, target
    except (ParseError, LookupError, RecursionError, ValueError) as error:
        raise UserError(f"Cannot read {path} as TMX: {error}.") from error
    if not seen >= set(pair):
        raise UserError(
            f"{path} has the languages {', '.join(sorted(seen))}, but the pair is {pair}."
        )


def _units(path: Path, limit: Limit) -> Iterator[Element]:
    parser: Any = XMLPullParser(("start", "end"))
    body, units, unfinished = Element("body"), 0, 0
    for chunk in read_bytes(path, limit):
        if (unfinished := unfinished + len(chunk)) > _BYTES_A_UNIT:
            raise line_too_long(f"{path}, unit {units + 1}")
        parser.feed(chunk)
        for event, element in parser.read_events():
            match event, element.tag.rpartition("}")[2]:
                case "start", "body":
                    body = element
                case "end", "tu":
                    units, unfinished = units + 1, 0
                    yield element
        body.clear()  # the parser would keep every unit
    parser.close()


@cache
def _language(code: str) -> str:
    try:
        return parse_language(code)
    except UserError:
        return code


def _segment(variant: Element) -> str:
    def text(element: Element) -> str:
        if element.tag.rpartition("}")[2] in _FORMATTING_CODES:
            return ""
        return (element.text or "") + "".join(text(child) + (child.tail or "") for child in element)

    whole = "".join(map(text, variant.findall("{*}seg")))
    return " ".join(filter(None, (part.strip() for part in whole.split("\n"))))
