"""Keeps the indexes of the large dictionaries that were used last, in the user's cache."""

import os
import shutil
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from neint.runtime.cache import cache_folder, make_once
from neint.runtime.parts import Parts, find_damage, hash_of, list_parts

_BYTES_WORTH_AN_INDEX = 200_000
_MOST_INDEXES = 5
_CODE = ("files", "languages", "names")
"""The packages that decide what an index holds."""
_ONLY_THE_USER = 0o700
_PARTS, _LIST = "parts.json", TypeAdapter(Parts)


def cached_index(file: Path, settings: Sequence[str], save: Callable[[Path], None]) -> Path | None:
    """The folder that `save` fills for a file's content. None if that is not worth it, or fails."""

    def make(scratch: Path) -> Path:
        (index := scratch / "index").mkdir()
        save(index)
        (index / _PARTS).write_bytes(_LIST.dump_json(list_parts(index)))
        return index

    if not file.is_file() or file.stat().st_size < _BYTES_WORTH_AN_INDEX:
        return None
    indexes = cache_folder() / "dictionaries"
    try:
        indexes.mkdir(_ONLY_THE_USER, parents=True, exist_ok=True)
        folder = indexes / _key(file, settings)
        if folder.exists() and not _is_whole(folder):
            shutil.rmtree(folder)
        make_once(folder, make)
        os.utime(folder)
        by_use = sorted(filter(Path.is_dir, indexes.glob("[!.]*")), key=os.path.getmtime)
        for unused in by_use[:-_MOST_INDEXES]:
            shutil.rmtree(unused)
    except OSError:  # such as a cache that is full or read-only
        return None
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        return not find_damage(folder, _LIST.validate_json((folder / _PARTS).read_bytes()))
    except (FileNotFoundError, ValidationError):
        return False


def _key(file: Path, settings: Sequence[str]) -> str:
    package = Path(__file__).parents[1]
    code = [path.read_bytes() for name in _CODE for path in sorted((package / name).rglob("*.py"))]
    return sha256(repr([hash_of(file), file.suffixes, settings, code]).encode()).hexdigest()[:32]
