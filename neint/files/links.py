"""Users' word links, in Pharaoh format."""

from collections.abc import Iterable, Iterator

from aligner.pharaoh import Gold, parse_links
from neint.files.lines import StrPath, load_lines
from neint.runtime.errors import UserError


def parse_lines(name: object, lines: Iterable[str]) -> Iterator[Gold]:
    for number, line in enumerate(lines, 1):
        try:
            yield parse_links(line)
        except ValueError as error:
            raise UserError(f"{name}, line {number}: {error}.") from error


def read_gold(path: StrPath, encoding: str = "utf-8") -> list[Gold]:
    """Gold links, counted from 0. A file with no 0 anywhere counts from 1, as most gold sets do."""
    gold = list(parse_lines(path, load_lines(path, encoding)))
    lowest = min((min(link) for line in gold for link in line.possible), default=0)
    base = 1 if lowest > 0 else 0

    def from_zero(links: Iterable[tuple[int, int]]) -> set[tuple[int, int]]:
        return {(source - base, target - base) for source, target in links}

    return [Gold(from_zero(line.sure), from_zero(line.possible)) for line in gold]
