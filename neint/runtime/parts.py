"""The files of a folder, with their sizes and hashes, so that damage to any of them shows."""

from collections.abc import Mapping
from hashlib import file_digest
from pathlib import Path, PureWindowsPath
from typing import Annotated

from pydantic import AfterValidator, BaseModel


def is_inside(name: str) -> bool:
    """Whether a path stays within the folder that it is joined to, on any system."""
    path = PureWindowsPath(name)  # it knows both kinds of slash
    return bool(path.parts) and not path.anchor and ".." not in path.parts and "\0" not in name


def _inside(name: str) -> str:
    if not is_inside(name):
        raise ValueError(f"{name!r} is outside the folder")
    return name


class Part(BaseModel):
    size: int
    sha256: str


Parts = dict[Annotated[str, AfterValidator(_inside)], Part]
"""By their paths within the folder."""


def list_parts(folder: Path, *, without: str = "") -> Parts:
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {
        name: Part(size=path.stat().st_size, sha256=hash_of(path))
        for name, path in sorted(files.items())
        if path.is_file() and name != without
    }


def find_damage(folder: Path, parts: Mapping[str, Part]) -> str | None:
    """A sentence on the first part that is not as it was listed, or None if all are."""
    for name, part in parts.items():
        path = folder / name
        if not path.is_file():
            return f"{path} is missing."
        if (size := path.stat().st_size) != part.size:
            return f"{path} has {size:,} bytes, and should have {part.size:,}."
        if hash_of(path) != part.sha256:
            return f"{path} has changed since it was written."
    return None


def hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
