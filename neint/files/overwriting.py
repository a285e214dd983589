"""Refuses, before any work, to write a file that is also read or written under any other name."""

import os
import stat
import sys
from collections.abc import Hashable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from neint.files.lines import STANDARD_STREAM, StrPath, name_of
from neint.runtime.errors import UserError


def check_outputs(outputs: Iterable[StrPath], inputs: Iterable[StrPath]) -> None:
    """An input that is a folder, such as a model, stands for each file in it."""
    read = {
        _identity(file, sys.stdin): name_of(file)
        for path in inputs
        for file in (Path(path).rglob("*") if Path(path).is_dir() else [path])
    }
    written: dict[Hashable, object] = {}
    for path in outputs:
        identity = _identity(path, sys.stdout)
        if identity is None:
            continue
        name = "Standard output" if path == STANDARD_STREAM else f"The output {path}"
        if identity in read:
            raise UserError(f"{name} would overwrite {read[identity]}, which is read. Rename it.")
        is_printed_twice = path == STANDARD_STREAM == written.get(identity)
        if identity in written and not is_printed_twice:
            raise UserError(f"{name} is the same file as the output {written[identity]}.")
        written[identity] = path


def _identity(path: StrPath, standard: TextIO) -> Hashable | None:
    """The same for all the names and links of one file. A pipe or a terminal has none."""
    with suppress(OSError, ValueError):
        found = os.fstat(standard.fileno()) if path == STANDARD_STREAM else Path(path).stat()
        return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None
    if path == STANDARD_STREAM:
        return None
    real = Path(os.path.realpath(path))  # `missing/../f` is f, once `missing` has been made
    return _identity(real, standard) if real.exists() else os.path.normcase(real)
