"""What taggers and name lists call the three entity types, and how they mark their edges."""

import unicodedata
from collections.abc import Iterable

from neint.text.sentence import Span

_LABELS = {
    "PER": "per person persons people pers prs ps persname nr 人名 人物",
    "LOC": "loc location locations place places gpe gpe_loc gpe_org lc placename geogname "
    "city country geo ns 地名 地点",
    "ORG": "org organization organisation organizations organisations company og orgname "
    "nt 机构 机构名 组织",
}
_TYPES = {label: type for type, labels in _LABELS.items() for label in labels.split()}


def entity_type(label: str) -> str | None:
    """PER, LOC or ORG, or None for a label of any other class."""
    return _TYPES.get(unicodedata.normalize("NFKC", label).lower().strip().rstrip("."))


def spans_from_tags(places: Iterable[tuple[int, int]], tags: Iterable[str]) -> list[Span]:
    """Spans from each token's start, end and tag, which may be in IOB1, IOB2 or BILOU."""
    spans: list[Span] = []
    is_open = False
    for (start, end), tag in zip(places, tags, strict=True):
        prefix, label = tag[0], entity_type(tag[2:]) or tag[2:]
        if prefix in "IMEL" and is_open and spans[-1].type == label:
            spans[-1] = spans[-1]._replace(end=end)
        elif prefix != "O":
            spans.append(Span(start, end, label))
        is_open = prefix in "BIM"
    return spans
