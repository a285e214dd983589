"""What taggers and name lists call the three entity types, and how they mark their edges."""

import unicodedata
from collections.abc import Iterable

from neint.text.sentence import Span

_LABELS = {
    "PER": "per person persons people pers prs ps persname name nr nep 人名 人物",
    "LOC": "loc location locations place places gpe gpe_loc gpe_org lc placename geogname "
    "city country geo ns nel 地名 地点",
    "ORG": "org organization organisation organizations organisations company og orgname "
    "nt neo 机构 机构名 组织",
}
_OTHER_CLASSES = {
    "-", "art", "cardinal", "date", "drv", "eve", "event", "evt", "fac", "language", "law", "misc",
    "money", "nat", "norp", "o", "ordinal", "oth", "other", "percent", "prod", "product",
    "quantity", "tim", "time", "work_of_art",
}  # fmt: skip
_TYPES = {label: type for type, labels in _LABELS.items() for label in labels.split()}


def entity_type(label: str) -> str | None:
    """PER, LOC or ORG, or None for a label of any other class."""
    return _TYPES.get(_plain(label).removesuffix(".nam"))  # PER.NOM is a noun, and no name


def is_known_label(label: str) -> bool:
    """Whether it is one of the three types, or a class that is known to be none of them."""
    plain = _plain(label)
    is_other = plain in _OTHER_CLASSES or plain.endswith((".nom", "deriv", "part"))
    return is_other or entity_type(label) is not None


def _plain(label: str) -> str:
    return unicodedata.normalize("NFKC", label).lower().strip().rstrip(".")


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
