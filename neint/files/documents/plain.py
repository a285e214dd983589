"""Lines and TSV as documents, so that a correction leaves the rest of their bytes alone."""

import re
from collections.abc import Iterator

from neint.files.bitext import read_tsv
from neint.files.documents.base import Document, Unit
from neint.files.documents.segments import Segment, of_line
from neint.files.lines import WholeText
from neint.languages import Pair


class Lines(Document):
    is_markup = False

    def __init__(self, file: WholeText, pair: Pair | None) -> None:
        super().__init__(file, pair)
        segments = ((start, of_line(line)) for start, line in _lines(file.text))
        self.units = [Unit("", at, at + len(one.text), one, one) for at, one in segments]


class Tsv(Document):
    has_both_sides = True
    is_markup = False

    def __init__(self, file: WholeText, pair: Pair | None) -> None:
        super().__init__(file, pair)
        assert pair
        lines, units = list(_lines(file.text)), []
        for row in read_tsv(file.name, pair, (line for _, line in lines)):
            start, line = lines[row.line - 1]
            cells = line.split("\t")
            start += sum(len(cell) + 1 for cell in cells[: row.column])
            cell = cells[row.column]
            quotes = ("", "") if cell == row.target else ('"', '"')
            source, target = Segment(row.source), of_line(row.target)
            units.append(Unit("", start, start + len(cell), source, target, around=quotes))
        self.units = units

    def render(self, unit: Unit, target: Segment) -> str:
        text = target.text.replace('"', '""') if any(unit.around) else target.text
        return text.join(unit.around)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each with where it starts."""
    end = "\n" if "\n" in text else "\r"
    for line in re.finditer(f"\ufeff*([^{end}]*)(?:{end}|\\Z)", text):
        if line[0]:
            yield line.start(1), line[1].rstrip("\r")
