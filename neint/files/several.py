"""An argument that takes several texts, each as a path or as lines."""

import re
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from os.path import isfile

from neint.files.given import Lines, as_file, is_path
from neint.files.lines import StrPath
from neint.files.public import PREFIX

Several = Lines | Iterable[Lines] | Mapping[str, Lines]
_LIKE_A_PATH = re.compile(r"(?s).*[^.\s]\.[A-Za-z][A-Za-z0-9-]{0,7}|(?a:[\w/\\~-]+)")
"""It has a suffix, or is one word."""


def are_paths(strings: Sequence[str]) -> bool:
    """Whether these are paths, and not the lines of one text. At least half must look so."""
    paths = sum(
        isinstance(one, PathLike)
        or one.startswith(PREFIX)
        or bool(_LIKE_A_PATH.fullmatch(one))
        or isfile(one)  # noqa: PTH113  (Path.is_file raises on a long string)
        for one in strings
    )
    return paths >= len(strings) / 2


def as_files(given: Several, name: str) -> list[StrPath]:
    """`name` stands for lines in messages, unless a mapping names them."""
    if isinstance(given, str | PathLike):
        return [given]
    if isinstance(given, Mapping):
        return [as_file(lines, key) for key, lines in given.items()]
    items = list(given)
    strings = [item for item in items if isinstance(item, str)]
    if len(strings) == len(items) and not are_paths(strings):
        return [as_file(strings, name)]
    if len(items) == 1 or all(map(is_path, items)):
        return [as_file(item, name) for item in items]
    return [as_file(item, f"{name} {number}") for number, item in enumerate(items, 1)]
