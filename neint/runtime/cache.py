"""Where fetched taggers and corpora, and installed engines, are kept."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("NEINT_CACHE") or user_cache_path("neint")).absolute()


def make_once(folder: Path, make: Callable[[Path], Path]) -> None:
    """Make a folder of the cache, whole or not at all, unless it is there.

    `make` works in an empty folder, and returns the path of what it made.
    """
    if folder.exists():
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = folder.with_name(f".{folder.name}.partial")
    with FileLock(folder.with_name(f"{folder.name}.lock")):
        if folder.exists():
            return
        shutil.rmtree(scratch, ignore_errors=True)  # what a killed attempt left
        scratch.mkdir()
        try:
            make(scratch).rename(folder)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
