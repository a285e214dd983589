"""Lines and names that a Python caller holds in memory, in the place of a file."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from ne_translator.names import FORBIDDEN, Name, normalise
from neint.runtime.errors import UserError, unknown
from neint.text.labels import entity_type
from neint.text.sentence import ENTITY_TYPES

Lines = str | PathLike[str] | Iterable[str]
"""A path, or the lines themselves."""
Names = str | PathLike[str] | Mapping[str, Any] | Iterable[tuple[str, ...]]
"""A path; each source with its target or targets; or rows of a source, a target and a type."""


class GivenLines(PathLike[str]):
    """They go wherever a path goes, and the readers of files take them as they are."""

    def __init__(self, name: str, lines: Iterable[str]) -> None:
        self.name, self.lines = name, list(lines)
        for number, line in enumerate(self.lines, 1):
            if not isinstance(line, str):
                raise UserError(f"{name}, line {number}: a {type(line).__name__} is no string.")
            self.lines[number - 1] = line = line.removesuffix("\n").removesuffix("\r")
            if "\n" in line:
                raise UserError(f"{name}, line {number}: a line cannot hold a line break.")

    def __fspath__(self) -> str:
        return f"<{self.name}>"

    def __str__(self) -> str:
        return self.__fspath__()

    def __repr__(self) -> str:
        return self.__fspath__()


def short_name(path: str | PathLike[str]) -> str:
    return path.name if isinstance(path, GivenLines) else Path(path).name


def is_path(given: object) -> bool:
    return isinstance(given, str | PathLike)


def as_file(given: Lines, name: str) -> str | PathLike[str]:
    """`name` stands for lines in messages."""
    return given if isinstance(given, str | PathLike) else GivenLines(name, given)


def given_names(given: Any, *, is_dictionary: bool) -> list[Name]:
    """In a dictionary, a target of None means "do not translate"."""
    names = []
    for row in _rows(given):
        is_whole = not isinstance(row, str) and len(row) in (2, 3)
        if not is_whole or not all(isinstance(cell, str | None) for cell in row):
            raise UserError(
                f"A name is a source, a target and perhaps a type. This is not: {row!r}"
            )
        source, target, label = (normalise(cell or "") for cell in (*row, None)[:3])
        if not source or not (target or is_dictionary):
            raise UserError(f"A name lacks its source or its target: {row!r}")
        type = FORBIDDEN if label.upper() == FORBIDDEN else entity_type(label)
        if label and not type:
            raise unknown("type", label, [*ENTITY_TYPES, FORBIDDEN])
        if is_dictionary or type != FORBIDDEN:
            names.append(Name(source, target or source, type))
    return names


def _rows(given: Any) -> Iterator[Any]:
    if not isinstance(given, Mapping):
        yield from given
        return
    for source, targets in given.items():
        is_several = isinstance(targets, list | tuple)
        yield from ((source, target) for target in (targets if is_several else [targets]))


def files_among(*given: object) -> list[Path]:
    """Those that are on the disk, for an output to keep clear of."""
    paths = (one for one in given if isinstance(one, str | PathLike))
    return [Path(path).absolute() for path in paths if not isinstance(path, GivenLines)]
