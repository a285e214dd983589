"""Text that is worked on as it comes, so that a pipe is answered and a large file is never held."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from neint.files.checks import ENOUGH_TO_JUDGE, Survey, check_language, doubt_language, survey
from neint.files.kinds import check_plain
from neint.files.lines import STANDARD_STREAM, StrPath, name_of, read_batches, read_lines
from neint.languages import Pair


class Incoming(NamedTuple):
    batches: Iterator[list[str]]
    lines: int | None
    """How many there are. None for a pipe."""


def read_source(path: StrPath, pair: Pair, encoding: str) -> Incoming:
    """A file is checked whole before its first line is given. A pipe is judged by how it starts."""
    batches = read_batches(path, encoding)
    if path == STANDARD_STREAM or not Path(path).is_file():
        return Incoming(_checking_the_start(batches, name_of(path), pair), None)
    _check(whole := survey(path, read_lines(path, encoding)), pair)
    return Incoming(batches, whole.lines)


def _checking_the_start(batches: Iterator[list[str]], name: str, pair: Pair) -> Iterator[list[str]]:
    start: list[str] = []
    for batch in batches:
        if len(start) < ENOUGH_TO_JUDGE:
            start += filter(str.strip, batch)
            _check(survey(name, start), pair)
        yield batch


def _check(text: Survey, pair: Pair) -> None:
    check_plain(text.name, text.opening)
    check_language(text, pair.source)
    # Between different scripts, the check above has told the source from the target already.
    if not set(pair.source.scripts).isdisjoint(pair.target.scripts):
        doubt_language(text, pair.source)
