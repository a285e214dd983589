"""The tokens of pretrained models that stand for no text."""

import re

END = "</s>"
UNKNOWN = "<unk>"

# Each family's tokens for languages. The group is the language's code.
NLLB = re.compile(r"([a-z]{3}_[A-Z][a-z]{3})")
M2M = re.compile(r"__([a-z]{2,3})__")
MBART = re.compile(r"([a-z]{2})_[A-Z]{2}")
"""Its regions, such as XX, mean nothing."""
MARIAN = re.compile(r">>(\w+)<<")
MADLAD = re.compile(r"<2(\w+)>")

_LANGUAGE = "|".join(one.pattern for one in (NLLB, M2M, MBART, MARIAN, MADLAD))
CONTROL = re.compile(rf"</?s>|<pad>|<mask>|<extra_id_\d+>|{_LANGUAGE}")


def is_control(piece: str) -> bool:
    return CONTROL.fullmatch(piece) is not None
