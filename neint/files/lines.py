"""Text files. A line ends at a line feed, and at nothing else in a file that has any."""

import codecs
import io
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import webencodings
from xopen import xopen

from neint.files.given import GivenLines
from neint.files.limits import CORPUS, MAX_LINE, TEXT, Limit, check_expansion, line_too_long
from neint.files.outputs import Write, write_now, writing
from neint.runtime.errors import UserError

StrPath = str | PathLike[str]
STANDARD_STREAM = "-"
_CHUNK = 1 << 20
_CHUNKS_THAT_SHOW_A_BOMB = 64
"""Enough to see whether compressed input unpacks to far more than real text does."""
_MOST_STRAY_RETURNS = 2
"""With more carriage returns than this before any line feed, they are what ends the lines."""
_PIPE = 1 << 16
"""What a pipe holds, and so the most that can be read from one at once."""
_LINE_BREAKS = {ord(char): f"\\u{ord(char):04x}" for char in "\x85\u2028\u2029"}
"""JSON allows these raw, but some readers end a line at them."""


def read_lines(path: StrPath, encoding: str = "utf-8", limit: Limit = CORPUS) -> Iterator[str]:
    """Stream the lines of a user's file, which may be compressed, or of standard input for `-`."""
    return chain.from_iterable(read_batches(path, encoding, limit))


def read_batches(
    path: StrPath, encoding: str = "utf-8", limit: Limit = CORPUS
) -> Iterator[list[str]]:
    """The same lines, about a megabyte at a time. From a pipe, as many as have come."""
    name, count, unfinished, end = name_of(path), 0, "", ""
    if isinstance(path, GivenLines):
        yield from filter(None, [_checked_given(path, limit)])
        return
    try:
        for text in _decode(read_bytes(path, limit), encoding):
            text = unfinished + text
            end = end or _line_end(text)
            lines = text.split(end) if end else [text]
            if "\0" in text or max(map(len, lines)) > MAX_LINE:
                raise _not_text(name, lines, count)
            unfinished = lines.pop()
            limit.check(name, lines=(count := count + len(lines)))
            if lines:
                yield list(map(_clean, lines)) if "\r" in text or "\ufeff" in text else lines
    except UnicodeDecodeError as error:
        raise _wrong_encoding(name, error, count) from error
    except UnicodeError as error:
        raise UserError(f"Cannot read {name} with --encoding {encoding}: {error}.") from error
    if not end and unfinished.endswith("\r"):  # a Mac's file of one or two lines
        yield list(map(_clean, unfinished.split("\r")[:-1]))
    elif unfinished:
        yield [_clean(unfinished)]


def _checked_given(given: GivenLines, limit: Limit) -> list[str]:
    limit.check(given, lines=len(given.lines))
    if any("\0" in line or len(line) > MAX_LINE for line in given.lines):
        raise _not_text(str(given), given.lines, 0)
    return list(map(_clean, given.lines))


def _decode(chunks: Iterator[bytes], encoding: str) -> Iterator[str]:
    codec, first = _codec(encoding), next(chunks, b"")
    if len(first) < len(codecs.BOM_UTF8) and b"\n" in first:
        # webencodings would hold this line back, waiting for the rest of a byte order mark.
        return codecs.iterdecode(chain([first], chunks), encoding)
    return webencodings.iter_decode(chain([first], chunks), codec, "strict")[0]


def load_lines(path: StrPath, encoding: str = "utf-8", limit: Limit = TEXT) -> list[str]:
    """All the lines of a user's file, which must be small enough to hold."""
    return list(read_lines(path, encoding, limit))


class WholeText(NamedTuple):
    name: str
    text: str
    encoding: str
    byte_order_mark: str


def read_whole(
    path: StrPath, encoding: str, limit: Limit, declaration: re.Pattern[bytes] | None = None
) -> WholeText:
    """A file as it is, to be written again. `declaration` finds the encoding that it names."""
    if isinstance(path, GivenLines):
        lines = _checked_given(path, limit)
        return WholeText(str(path), "".join(f"{line}\n" for line in lines), "utf-8", "")
    name, content = name_of(path), b"".join(read_bytes(path, limit))
    named = _declared_encoding(content, declaration) if declaration else None
    try:
        text, used = webencodings.decode(content, named or _codec(encoding), "strict")
    except UnicodeDecodeError as error:
        raise _wrong_encoding(name, error, 0) from error
    if "\0" in text:
        raise _not_text(name, text.split("\n"), 0)
    has_mark = content.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return WholeText(name, text, used.codec_info.name, "\ufeff" if has_mark else "")


def _declared_encoding(
    content: bytes, declaration: re.Pattern[bytes]
) -> webencodings.Encoding | None:
    """A declaration that can be read as ASCII is wrong if it says UTF-16."""
    declared = declaration.search(content)
    if not declared or declared[1].lower().startswith(b"utf-16"):
        return None
    return webencodings.lookup(declared[1].decode())


def _wrong_encoding(name: str, error: UnicodeDecodeError, lines_before: int) -> UserError:
    line = lines_before + 1 + error.object[: error.start].count(b"\n")
    return UserError(
        f"{name}, line {line}: this is not {error.encoding} text. Unless the file is binary, "
        "name its encoding with --encoding, such as gbk or cp1252."
    )


def store_lines(path: Path, lines: Iterable[str]) -> None:
    """Write one of neint's own files, in a folder that counts only once it is finished."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def stored_lines(path: Path) -> Iterator[str]:
    """Stream exactly the lines that neint stored, however long."""
    with path.open(encoding="utf-8", newline="\n") as file:
        yield from (line.removesuffix("\n") for line in file)


class _Counted(io.RawIOBase):
    """Counts the bytes that are read, since a pipe has no size or position to ask for."""

    def __init__(self, source: Any, name: str) -> None:
        self._source, self.name, self.count = source, name, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.count += (size := self._source.readinto1(buffer))
        return size


def read_bytes(path: StrPath, limit: Limit) -> Iterator[bytes]:
    """A user's file in chunks, unpacked if it is compressed."""
    name, is_stdin = name_of(path), path == STANDARD_STREAM
    try:
        with nullcontext(sys.stdin.buffer) if is_stdin else Path(path).open("rb") as source:
            if not is_stdin:
                limit.check(name, size=Path(path).stat().st_size)
            raw = io.BufferedReader(packed := _Counted(source, name), _PIPE)
            unpacked = xopen(raw, "rb", threads=0)
            if unpacked is raw:
                chunks = iter(partial(raw.read1, _CHUNK), b"")  # `read1` waits for no more
            else:
                chunks = iter(partial(unpacked.read, _CHUNK), b"")
            checked = _checked(chunks, packed, name, limit)
            if unpacked is not raw and not Path(path).is_file():
                # A bomb in a pipe is found out before any work is spent on its first lines.
                yield from list(islice(checked, _CHUNKS_THAT_SHOW_A_BOMB))
            yield from checked
    except Exception as error:  # each kind of compression has errors of its own
        if isinstance(error, UserError | MemoryError):
            raise
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"Cannot read {name}: {reason}.") from error


def _checked(chunks: Iterator[bytes], packed: _Counted, name: str, limit: Limit) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        limit.check(name, size=(size := size + len(chunk)))
        check_expansion(name, packed.count, size)
        yield chunk


def name_of(path: StrPath) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)


def _codec(encoding: str) -> webencodings.Encoding:
    try:
        "a".encode(encoding)  # unlike `lookup`, this knows that hex and rot13 are not for text
    except (LookupError, UnicodeError) as error:
        raise UserError(f"Unknown encoding '{encoding}'. Try utf-8, gbk or cp1252.") from error
    return webencodings.Encoding(encoding, codecs.lookup(encoding))


def _line_end(start: str) -> str:
    """Excel for the Mac ends lines with a carriage return. Empty while it is too early to tell."""
    if "\n" in start:
        return "\n"
    return "\r" if start.count("\r") > _MOST_STRAY_RETURNS else ""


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
    return line_too_long(f"{name}, line {number}")


def as_json_line(value: object) -> str:
    """Readable JSON that is one line to any reader."""
    return json.dumps(value, ensure_ascii=False).translate(_LINE_BREAKS)


@contextmanager
def line_writer(path: StrPath) -> Iterator[Callable[[Iterable[str]], None]]:
    """Gives a function that adds UTF-8 lines to a user's file, or to standard output for `-`.

    The file is replaced when the block ends, whole or not at all.
    """
    with _byte_writer(path) as write:
        yield lambda lines: write(f"{line}\n".encode() for line in lines)


def _byte_writer(path: StrPath) -> AbstractContextManager[Write]:
    if path == STANDARD_STREAM:
        return nullcontext(partial(write_now, sys.stdout.buffer, "standard output"))
    return writing(Path(path))


def write_bytes(path: StrPath, content: bytes) -> None:
    with _byte_writer(path) as write:
        write([content])


def write_lines(path: StrPath, lines: Iterable[str]) -> None:
    with line_writer(path) as write:
        write(lines)
