"""The file in which a review keeps all that the reviewer has done, an event a line."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

from neint.runtime.progress import warn
from neint.text.sentence import EntityType

Event = dict[str, Any]
_ONLY_THE_USER = 0o600


class _Begun(BaseModel, strict=True):
    kind: Literal["begin"]
    salt: str


class _AboutEntity(BaseModel, strict=True):
    source: str
    start: int
    end: int


class _Rejected(_AboutEntity):
    kind: Literal["reject"]


class _Added(_AboutEntity):
    kind: Literal["add"]
    type: EntityType


class _Judged(_AboutEntity):
    kind: Literal["right", "wrong", "skip"]
    output: str


class _Undone(BaseModel, strict=True):
    kind: Literal["undo"]
    event: _Rejected | _Added | _Judged


_EVENT = TypeAdapter[Any](_Begun | _Rejected | _Added | _Judged | _Undone)


def read_events(path: Path) -> Iterator[Event]:
    """A line that a crash cut short was never confirmed to the reviewer, and is passed over."""
    for number, line in enumerate(path.read_bytes().split(b"\n") if path.exists() else [], 1):
        try:
            _EVENT.validate_json(line)
        except ValidationError:
            if line.endswith(b"}"):
                warn(f"{path}, line {number} is damaged. What it recorded will be asked again.")
        else:
            yield json.loads(line)


def append_event(path: Path, event: Event) -> None:
    """It is on the disk when this returns."""
    path.touch(_ONLY_THE_USER)  # its salt gives the page's secret address
    with path.open("a", encoding="utf-8") as file:
        file.write("\n" + json.dumps(event))  # a line that a crash cut short spoils no other
        file.flush()
        os.fsync(file.fileno())
