"""XC-Translate's JSON Lines (SemEval-2025 task 2): references with mentions, and predictions."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from neint.runtime.errors import UserError
from neint.runtime.progress import warn

_ID = re.compile(r"Q\d+_\d")


class Target(BaseModel):
    translation: str
    mention: str = ""


class Record(BaseModel):
    id: str


class Reference(Record):
    source: str = ""
    targets: list[Target]
    source_locale: str = ""
    target_locale: str = ""


class Prediction(Record):
    prediction: str | None


Kind = TypeVar("Kind", bound=Record)


class EntityTestSet(NamedTuple):
    references: list[Reference]
    """Those that have targets, in the file's order."""
    ids_by_line: list[str]

    def outputs(self, name: object, lines: Sequence[str]) -> list[str]:
        """Predictions, or plain lines beside the file's, in the order of `references`."""
        if has_key(lines, "prediction"):
            found = {one.id: one.prediction or "" for one in _records(name, lines, Prediction)}
            if found.keys().isdisjoint(self.ids_by_line):
                raise UserError(f"No id in {name} is among the reference's.")
            if missing := sum(reference.id not in found for reference in self.references):
                warn(
                    f"{name} has no prediction for {missing:,} of the {len(self.references):,} "
                    "references. Each counts as wrong."
                )
        elif len(lines) == len(self.ids_by_line):
            found = dict(zip(self.ids_by_line, lines, strict=True))
        else:
            raise UserError(
                f"{name} has {len(lines):,} lines but the reference has {len(self.ids_by_line):,}."
            )
        return [found.get(reference.id, "") for reference in self.references]


def has_key(lines: Iterable[str], key: str) -> bool:
    """Whether the lines are JSON objects with this key, going by the first."""
    try:
        first: Any = json.loads(next(filter(str.strip, lines), ""))
    except (ValueError, RecursionError):
        return False
    return isinstance(first, dict) and key in first


def parse_test_set(name: object, lines: Sequence[str]) -> EntityTestSet:
    records = list(_records(name, lines, Reference))
    distinct = {record.id: record for record in records if record.targets}
    if not distinct:
        raise UserError(f"No reference in {name} has targets.")
    return EntityTestSet(list(distinct.values()), [record.id for record in records])


def _records(name: object, lines: Sequence[str], kind: type[Kind]) -> Iterator[Kind]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                record = kind.model_validate_json(line)
            except ValidationError as error:
                first = error.errors()[0]
                place = "".join(f"{part}: " for part in first["loc"])
                raise UserError(f"{name}, line {number}: {place}{first['msg']}.") from error
            record.id = match[0] if (match := _ID.match(record.id)) else record.id
            yield record
