"""What taggers and name lists call the three entity types."""

_LABELS = {
    "PER": "per person persons people pers prs ps persname nr 人名 人物",
    "LOC": "loc location locations place places gpe gpe_loc gpe_org lc placename geogname "
    "city country ns 地名 地点",
    "ORG": "org organization organisation organizations organisations company og orgname "
    "nt 机构 机构名 组织",
}
_TYPES = {label: type for type, labels in _LABELS.items() for label in labels.split()}


def entity_type(label: str) -> str | None:
    """PER, LOC or ORG, or None for a label of any other class."""
    return _TYPES.get(label.lower())
