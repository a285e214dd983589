"""The one way to write a user's file: whole or not at all."""

import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryFile
from typing import IO

from xopen import xopen

from neint.runtime.errors import RunError, Unfinished
from neint.runtime.progress import say

Write = Callable[[Iterable[bytes]], None]
_OPEN_FILE = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/\w+/fd/\d+")


def writing(path: Path) -> AbstractContextManager[Write]:
    """Gives a function that adds to the file, which is compressed if its suffix says so.

    Until the block ends without an error, the file is as it was. A pipe or a device cannot wait
    for that, and gets each write at once.
    """
    is_stream = _OPEN_FILE.fullmatch(path.as_posix()) or (path.exists() and not path.is_file())
    return _streaming(path) if is_stream else _replacing(path)


def write_now(file: IO[bytes], name: object, chunks: Iterable[bytes]) -> None:
    with _naming(name):
        file.writelines(chunks)
        file.flush()


@contextmanager
def _streaming(path: Path) -> Iterator[Write]:
    with _naming(path):
        file = xopen(path.open("ab"), "ab", threads=0)
    with _closing(file):
        yield partial(write_now, file, path)


@contextmanager
def _replacing(path: Path) -> Iterator[Write]:
    real = path.resolve()  # a link stays a link
    with _naming(path):
        real.parent.mkdir(parents=True, exist_ok=True)
        draft = TemporaryFile(dir=real.parent)  # noqa: SIM115  (nameless, so a kill leaves nothing)
    with _closing(draft):
        try:
            yield partial(write_now, draft, path)
        except Unfinished:
            _keep_beside(draft, real, path.suffix)
            raise
        with _naming(path):
            _put_in_place(draft, real, path.suffix)


def _keep_beside(draft: IO[bytes], real: Path, suffix: str) -> None:
    """The lines that a translator finished before it failed."""
    names = (f"{real.stem}.partial{number or ''}{real.suffix}" for number in count())
    free = next(path for path in map(real.with_name, names) if not path.exists())
    with _naming(free):
        _put_in_place(draft, free, suffix)
    say(f"The finished lines are in {free}")


def _put_in_place(draft: IO[bytes], real: Path, suffix: str) -> None:
    draft.seek(0)
    new = real.with_name(f".neint-{token_hex(8)}{suffix}")
    try:
        new.touch(exist_ok=False)
        if real.exists():
            shutil.copymode(real, new)
        with xopen(new, "wb", threads=0) as file:
            shutil.copyfileobj(draft, file)
        with new.open("ab") as file:
            os.fsync(file.fileno())
        new.replace(real)
    finally:
        new.unlink(missing_ok=True)


@contextmanager
def _closing(file: IO[bytes]) -> Iterator[None]:
    try:
        yield
    finally:
        with suppress(OSError):  # closing tries a failed write again, whose error is on its way
            file.close()


@contextmanager
def _naming(name: object) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # the reader has had enough, which is no error
        raise
    except OSError as error:
        raise RunError(f"Cannot write {name}: {error.strerror or error}.") from error
