"""Puts a segment's tags into its translation. They nest there as they did in the source."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from neint.files.documents.segments import Mark, Role
from neint.languages.language import Stretch

_DEEPEST = 100
"""Tags that nest deeper are not paired, and just keep their order."""


class Node(NamedTuple):
    """A tag alone, or a pair with all that is between them."""

    first: Mark
    last: Mark | None = None
    children: Sequence[Node] = ()

    @property
    def stretch(self) -> Stretch:
        return self.first.start, (self.last or self.first).start


def nest(tags: Sequence[Mark]) -> list[Node]:
    nodes: list[Node] = []
    opened: list[int] = []
    depths = accumulate((tag.role is Role.OPENS) - (tag.role is Role.CLOSES) for tag in tags)
    if max(depths, default=0) > _DEEPEST:
        return list(map(Node, tags))
    for tag in tags:
        partners = (at for at in reversed(opened) if nodes[at].first.key == tag.key)
        at = next(partners, None) if tag.role is Role.CLOSES else None
        if at is not None:
            nodes[at:] = [Node(nodes[at].first, tag, nodes[at + 1 :])]
            del opened[opened.index(at) :]
            continue
        if tag.role is Role.OPENS:
            opened.append(len(nodes))
        nodes.append(Node(tag))
    return nodes


def flat(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from flat(node.children)


def place(nodes: Sequence[Node], wish: Callable[[Node], Stretch], length: int) -> list[Mark]:
    """Each as near to its wish as the others allow. Pairs may change places, if all are whole."""
    is_fixed = any(
        node.first.keeps_order or (node.first.role in (Role.OPENS, Role.CLOSES) and not node.last)
        for node in flat(nodes)
    )

    def within(siblings: Sequence[Node], cursor: int, limit: int) -> Iterator[Mark]:
        starts, latest = [], 0
        for node in siblings:
            start = wish(node)[0]
            if is_fixed or not node.last:  # as the time stamps of a cue have to stay in order
                start = latest = max(start, latest)
            starts.append(start)
        for start, node in sorted(zip(starts, siblings, strict=True), key=lambda both: both[0]):
            start = min(max(start, cursor), limit)
            cursor = min(max(start, wish(node)[1]), limit)
            yield node.first._replace(start=start, end=start)
            if node.last:
                yield from within(node.children, start, cursor)
                yield node.last._replace(start=cursor, end=cursor)

    return list(within(nodes, 0, length))
