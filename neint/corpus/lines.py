"""Text files. A line ends at a line feed, and at nothing else in a file that has any."""

import codecs
import json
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

from neint.corpus.limits import CORPUS, MAX_LINE, TEXT, Limit, check_expansion, line_too_long
from neint.errors import UserError

StrPath = str | PathLike[str]
STANDARD_STREAM = "-"
_CHUNK = 1 << 20
_LINE_BREAKS = {ord(char): f"\\u{ord(char):04x}" for char in "\x85\u2028\u2029"}
"""JSON allows these raw, but some readers end a line at them."""


def read_lines(path: StrPath, encoding: str = "utf-8", limit: Limit = CORPUS) -> Iterator[str]:
    """Stream the lines of a user's file, which may be compressed, or of standard input for `-`."""
    name, count, unfinished, end = _name(path), 0, "", ""
    try:
        texts, _ = webencodings.iter_decode(read_bytes(path, limit), _codec(encoding), "strict")
        for text in texts:
            end = end or _line_end(text)
            lines = (text := unfinished + text).split(end)
            if "\0" in text or max(map(len, lines)) > MAX_LINE:
                raise _not_text(name, lines, count)
            unfinished = lines.pop()
            limit.check(name, lines=(count := count + len(lines)))
            yield from map(_clean, lines) if "\r" in text or "\ufeff" in text else lines
    except UnicodeDecodeError as error:
        line = count + 1 + error.object[: error.start].count(b"\n")
        raise UserError(
            f"{name}, line {line}: this is not {error.encoding} text. Unless the file is binary, "
            "name its encoding with --encoding, such as gbk or cp1252."
        ) from error
    except UnicodeError as error:
        raise UserError(f"Cannot read {name} with --encoding {encoding}: {error}.") from error
    if unfinished:
        yield _clean(unfinished)


def load_lines(path: StrPath, encoding: str = "utf-8", limit: Limit = TEXT) -> list[str]:
    """All the lines of a user's file, which must be small enough to hold."""
    return list(read_lines(path, encoding, limit))


def stored_lines(path: Path) -> Iterator[str]:
    """Stream exactly the lines that `write_lines` stored, however long."""
    with path.open(encoding="utf-8", newline="\n") as file:
        yield from (line.removesuffix("\n") for line in file)


def read_bytes(path: StrPath, limit: Limit) -> Iterator[bytes]:
    """A user's file in chunks, unpacked if it is compressed."""
    name, size, is_stdin = _name(path), 0, path == STANDARD_STREAM
    try:
        with nullcontext(sys.stdin.buffer) if is_stdin else Path(path).open("rb") as raw:
            if is_file := not is_stdin and raw.seekable():
                limit.check(name, size=Path(path).stat().st_size)
            unpacked = xopen(raw, "rb", threads=0)
            for chunk in iter(partial(unpacked.read, _CHUNK), b""):
                limit.check(name, size=(size := size + len(chunk)))
                if is_file and unpacked is not raw:
                    check_expansion(name, raw.tell(), size)
                yield chunk
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"Cannot read {name}: {reason}.") from error


def _name(path: StrPath) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)


def _codec(encoding: str) -> webencodings.Encoding:
    try:
        "a".encode(encoding)  # unlike `lookup`, this knows that hex and rot13 are not for text
    except (LookupError, UnicodeError) as error:
        raise UserError(f"Unknown encoding '{encoding}'. Try utf-8, gbk or cp1252.") from error
    return webencodings.Encoding(encoding, codecs.lookup(encoding))


def _line_end(start: str) -> str:
    """Excel for the Mac ends lines with a carriage return. A stray one or two end nothing."""
    return "\r" if "\n" not in start and (start.count("\r") > 2 or start.endswith("\r")) else "\n"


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


def write_lines(path: StrPath, lines: Iterable[str]) -> None:
    """Write UTF-8 lines to a file, compressed if its suffix says so, or to standard output."""
    is_stdout = path == STANDARD_STREAM
    if not is_stdout:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
    with nullcontext(sys.stdout.buffer) if is_stdout else xopen(path, "wb", threads=0) as file:
        file.writelines(f"{line}\n".encode() for line in lines)
        file.flush()
