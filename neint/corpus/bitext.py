"""Parallel text in any form: a file for each side, TSV, TMX, or a public corpus by its id."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, iterparse

from xopen import xopen

from neint.corpus.lines import read_lines
from neint.corpus.names import find_columns
from neint.corpus.public import PREFIX, fetch_corpus
from neint.corpus.tables import unquoted
from neint.errors import UserError
from neint.text.languages import Pair, parse_language

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_FORMATTING_CODES = {"bpt", "ept", "it", "ph", "ut"}


class Side(NamedTuple):
    """One language's lines, wherever they are kept."""

    path: Path
    encoding: str
    pair: Pair | None = None
    """Given if the file holds both languages."""
    column: int = 0

    def __str__(self) -> str:
        return f"{self.path} ({self.pair[self.column]})" if self.pair else str(self.path)

    def lines(self) -> Iterator[str]:
        if self.pair is None:
            return read_lines(self.path, self.encoding)
        is_tmx = ".tmx" in self.path.name.lower()
        rows = _tmx(self.path, self.pair) if is_tmx else _tsv(self.path, self.pair, self.encoding)
        return (row[self.column] for row in rows)


def holds_both_sides(path: Path) -> bool:
    return str(path).startswith(PREFIX) or not {".tsv", ".tmx"}.isdisjoint(
        map(str.lower, path.suffixes)
    )


def sides(files: Sequence[Path], pair: Pair, encoding: str) -> list[Side]:
    """The source, then each target."""
    if len(files) > 1:
        return [Side(path.absolute(), encoding) for path in files]
    if str(files[0]).startswith(PREFIX):
        return [Side(path, "utf-8") for path in fetch_corpus(str(files[0]), pair)]
    return [Side(files[0].absolute(), encoding, pair, index) for index in range(2)]


def _tsv(path: Path, pair: Pair, encoding: str) -> Iterator[tuple[str, str]]:
    columns, width = (0, 1), 0
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        # A whole sentence may stand in quotes. Only doubled ones show that a spreadsheet put them.
        cells = [unquoted(cell) if '""' in cell else cell for cell in line.split("\t")]
        if not width:
            width = max(2, len(cells))
            if header := find_columns(cells, pair):
                columns = header.source, header.target
                continue
        if len(cells) != width:
            raise UserError(
                f"{path}, line {number}: {len(cells)} tab-separated columns where {width} were "
                "expected. Give source<TAB>target lines, or a file for each language."
            )
        yield cells[columns[0]], cells[columns[1]]


def _tmx(path: Path, pair: Pair) -> Iterator[tuple[str, str]]:
    """The units that have both languages. XML names its own encoding."""
    seen: set[str] = set()
    try:
        with xopen(path, "rb", threads=0) as file:
            for _, unit in iterparse(file):
                if unit.tag.rpartition("}")[2] == "tu":
                    texts = {
                        _language(variant): variant for variant in unit.findall("{*}tuv")[::-1]
                    }
                    seen.update(texts)
                    if texts.keys() >= set(pair):
                        source, target = (_segment(texts[language]) for language in pair)
                        yield source, target
                    unit.clear()
    except (OSError, EOFError, ParseError, ValueError) as error:
        raise UserError(f"Cannot read {path} as TMX: {error}.") from error
    if not seen >= set(pair):
        raise UserError(
            f"{path} has the languages {', '.join(sorted(seen))}, but the pair is {pair}."
        )


def _language(variant: Element) -> str:
    code = variant.get(_LANGUAGE) or variant.get("lang") or ""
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
