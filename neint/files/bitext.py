"""Parallel text in any form: a file for each side, TSV, TMX, or a public corpus by its id."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from neint.files.cells import unquoted
from neint.files.headers import ROWS_ABOVE_HEADER, Columns, find_header
from neint.files.kinds import format_suffix
from neint.files.limits import CORPUS, Limit
from neint.files.lines import StrPath, read_lines
from neint.files.public import PREFIX, fetch_corpus
from neint.files.tmx import pair_of_tmx, read_tmx
from neint.languages import Pair, find_language
from neint.runtime.errors import UserError

_AFTER_THE_LANGUAGE = re.compile(r"(\.(gz|xz|bz2|zst|txt))+$")


class Side(NamedTuple):
    """One language's lines, wherever they are kept."""

    path: StrPath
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
        if format_suffix(self.path) == ".tmx":
            return (unit[self.column] for unit in read_tmx(Path(self.path), self.pair, self.limit))
        rows = read_tsv(self.path, self.pair, read_lines(self.path, self.encoding, self.limit))
        return (row.target if self.column else row.source for row in rows)


def holds_both_sides(path: Path) -> bool:
    return str(path).startswith(PREFIX) or format_suffix(path) in (".tsv", ".tmx")


def pair_of_files(files: Sequence[Path]) -> Pair:
    """As a TMX says, or the names of two files such as `train.en.gz`."""
    if len(set(files)) == 1 and format_suffix(files[0]) == ".tmx":
        if pair := pair_of_tmx(files[0]):
            return pair
    elif len(files) == len(Pair._fields):
        codes = (_AFTER_THE_LANGUAGE.sub("", file.name).rpartition(".")[2] for file in files)
        source, target = map(find_language, codes)
        if source and target:
            return Pair(source, target)
    raise UserError("Say which languages these are, as in --pair en-de.")


def sides(files: Sequence[Path], pair: Pair, encoding: str, limit: Limit = CORPUS) -> list[Side]:
    """The source, then each target."""
    if len(set(files)) > 1 or not holds_both_sides(files[0]):
        return [Side(path.absolute(), encoding, limit) for path in files]
    if str(files[0]).startswith(PREFIX):
        return [Side(path, "utf-8", limit) for path in fetch_corpus(str(files[0]), pair)]
    return [Side(files[0].absolute(), encoding, limit, pair, index) for index in range(2)]


class Row(NamedTuple):
    source: str
    target: str
    line: int
    column: int
    """The target's."""


def read_tsv(path: StrPath, pair: Pair, lines: Iterator[str]) -> Iterator[Row]:
    rows = ((number, line.split("\t")) for number, line in enumerate(lines, 1) if line.strip())
    if not (first := list(islice(rows, ROWS_ABOVE_HEADER))):
        return
    header = find_header(path, (cells for _, cells in first), pair)
    source, target, *_ = header.columns if header else Columns()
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
            yield Row(texts[source], texts[target], number, target)
