"""Text files. A line ends at a line feed and nowhere else."""

import codecs
import lzma
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from os import PathLike
from pathlib import Path

import webencodings
from xopen import xopen

from neint.errors import UserError

StrPath = str | PathLike[str]
STANDARD_STREAM = "-"
MAX_LINE = 100_000
"""Characters. A longer line is no sentence or paragraph, and is refused."""


def read_lines(path: StrPath, encoding: str = "utf-8") -> Iterator[str]:
    """Stream the lines of a file, which may be compressed, or of standard input for `-`."""
    name = "standard input" if path == STANDARD_STREAM else str(path)
    count, unfinished = 0, ""
    try:
        for text in _decode(path, encoding):
            lines = (unfinished + text).split("\n")
            if "\0" in text or max(map(len, lines)) > MAX_LINE:
                raise _not_text(name, lines, count)
            unfinished = lines.pop()
            count += len(lines)
            yield from map(_clean, lines)
    except UnicodeDecodeError as error:
        line = count + 1 + error.object[: error.start].count(b"\n")
        raise UserError(
            f"{name}, line {line}: this is not {error.encoding} text. If it is text, name its "
            "encoding with --encoding, such as gbk or latin-1."
        ) from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"Cannot read {name}: {reason}.") from error
    if unfinished:
        yield _clean(unfinished)


def _decode(path: StrPath, encoding: str) -> Iterator[str]:
    try:
        codec = webencodings.Encoding(encoding, codecs.lookup(encoding))
    except LookupError as error:
        raise UserError(f"Unknown encoding '{encoding}'. Try utf-8, gbk or latin-1.") from error
    is_stdin = path == STANDARD_STREAM
    with nullcontext(sys.stdin.buffer) if is_stdin else xopen(path, "rb", threads=0) as file:
        chunks = iter(partial(file.read, 1 << 20), b"")
        yield from webencodings.iter_decode(chunks, codec, errors="strict")[0]


def _clean(line: str) -> str:
    return line.rstrip("\r").lstrip("\ufeff")  # joined files keep their byte order marks


def _not_text(name: str, lines: list[str], before: int) -> UserError:
    number, line = next(
        (number, line)
        for number, line in enumerate(lines, before + 1)
        if "\0" in line or len(line) > MAX_LINE
    )
    if "\0" in line:
        return UserError(
            f"{name}, line {number}: a NUL character. The file is binary, or is UTF-16 without a "
            "byte order mark and needs --encoding utf-16-le."
        )
    return UserError(f"{name}, line {number}: longer than the limit of {MAX_LINE:,} characters.")


def write_lines(path: StrPath, lines: Iterable[str]) -> None:
    """Write UTF-8 lines to a file, compressed if its suffix says so, or to standard output."""
    is_stdout = path == STANDARD_STREAM
    if not is_stdout:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
    with nullcontext(sys.stdout.buffer) if is_stdout else xopen(path, "wb", threads=0) as file:
        file.writelines(f"{line}\n".encode() for line in lines)
        file.flush()
