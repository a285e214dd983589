"""Links as text, and how well links agree with gold ones."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_LINK = re.compile(r"(\d{1,9})([-p?])(\d{1,9})", re.ASCII)

Link = tuple[int, int]


class Gold(NamedTuple):
    sure: set[Link]
    possible: set[Link]
    """The sure links too."""


class Agreement(NamedTuple):
    """Percentages, as Och and Ney (2003) define them."""

    aer: float
    precision: float
    recall: float


def parse_links(line: str) -> Gold:
    """Read `0-0 1p2`, where `p` or `?` marks a link as only possible."""
    found = Gold(set(), set())
    for token in line.split():
        if not (match := _LINK.fullmatch(token)):
            raise ValueError(f"'{token[:40]}' is not a link such as 3-4")
        found.possible.add(link := (int(match[1]), int(match[3])))
        if match[2] == "-":
            found.sure.add(link)
    return found


def agreement(sentences: Iterable[tuple[set[Link], Gold]]) -> Agreement:
    proposed = sure = sure_found = possible_found = 0
    for links, gold in sentences:
        proposed += len(links)
        sure += len(gold.sure)
        sure_found += len(links & gold.sure)
        possible_found += len(links & gold.possible)
    return Agreement(
        aer=100 - 100 * (sure_found + possible_found) / max(proposed + sure, 1),
        precision=100 * possible_found / max(proposed, 1),
        recall=100 * sure_found / max(sure, 1),
    )
