"""The thesis's human evaluation (6.4): a person judges each source entity in each output, blind.

Every action is a line in a journal, filed under the texts that it is about. So it outlasts a rerun,
and a system added later needs verdicts only where its output is new.
"""

import json
import os
import secrets
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, TypeAdapter, ValidationError

from ne_translator.names import lookup_key
from neint.evaluation.details import Details, Line, Shown
from neint.evaluation.judge import Verdict
from neint.evaluation.metrics import by_type
from neint.evaluation.results import ByType
from neint.evaluation.subsets import random300
from neint.runtime.progress import warn
from neint.text.sentence import EntityType, Sentence, Span


class Action(BaseModel):
    """What the page sends. `output` is the place of an output in its sentence's shuffled list."""

    kind: Literal["right", "wrong", "add", "reject"]
    sentence: int
    start: int
    end: int
    type: EntityType = "PER"
    output: int = 0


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
    kind: Literal["right", "wrong"]
    output: str


_EVENT = TypeAdapter[Any](_Begun | _Rejected | _Added | _Judged)
"""A line of the journal."""


class HumanScores(NamedTuple):
    """Over the entities that have been judged for every system."""

    name: str
    entities: int
    ne_match: ByType
    automatic: float | None
    """The automatic `ne_match` on the same sentences."""
    compared: int
    """The entities that are linked to a name of the reference, and so have both verdicts."""
    agreement: float | None
    kappa: float | None


class Review:
    def __init__(self, details: Details, systems: Sequence[str], journal: Path) -> None:
        self._columns = {name: details.systems.index(name) for name in systems}
        sources = [
            Sentence(line.source.text, tuple(line.source.spans))
            for line in details.lines
            if line.source
        ]
        self._lines = [details.lines[number] for number in random300(sources)]
        self._entities = {sentence.text: set(sentence.entities) for sentence in sources}
        self._verdicts: dict[tuple[str, int, int, str], bool] = {}
        self._journal, self._salt = journal, ""
        for event in _read_journal(journal):
            self._apply(event)
        if not self._salt:
            self._write({"kind": "begin", "format": 1, "salt": secrets.token_hex()})

    def _outputs(self, line: Line) -> list[str]:
        """The distinct outputs, in an order that is fixed but tells nothing."""
        texts = {line.systems[column].output.text for column in self._columns.values()}
        return sorted(texts, key=lambda text: sha256(f"{self._salt}{text}".encode()).digest())

    def view(self, sentence: int) -> dict[str, Any]:
        """All that the reviewer may see of a sentence."""
        line = self._lines[sentence]
        source, outputs = _source(line), self._outputs(line)
        entities = [
            span._asdict()
            | {"verdicts": [self._verdicts.get((source, *span[:2], text)) for text in outputs]}
            for span in sorted(self._entities[source])
        ]
        references = [reference.text for reference in line.references]
        return {
            "source": source,
            "references": references,
            "outputs": outputs,
            "entities": entities,
        }

    def __len__(self) -> int:
        return len(self._lines)

    def act(self, action: Action) -> None:
        """Record an action. It is on the disk when this returns."""
        if not 0 <= action.sentence < len(self):
            raise ValueError("There is no such sentence.")
        line = self._lines[action.sentence]
        source, outputs, span = (
            _source(line),
            self._outputs(line),
            Span(action.start, action.end, action.type),
        )
        event = {"kind": action.kind, "source": source, "start": span.start, "end": span.end}
        if action.kind == "add":
            if not 0 <= span.start < span.end <= len(source):
                raise ValueError("Select some of the source first.")
            event["type"] = span.type
        elif all(span[:2] != known[:2] for known in self._entities[source]):
            raise ValueError("There is no such entity.")
        elif action.kind != "reject":
            if not 0 <= action.output < len(outputs):
                raise ValueError("There is no such output.")
            event["output"] = outputs[action.output]
        self._write(event)

    def _write(self, event: dict[str, Any]) -> None:
        with self._journal.open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps(event))  # a line that a crash cut short spoils no other
            file.flush()
            os.fsync(file.fileno())
        self._apply(event)

    def _apply(self, event: dict[str, Any]) -> None:
        if event["kind"] == "begin":
            self._salt = event["salt"]
            return
        source, span = event["source"], Span(event["start"], event["end"], event.get("type", ""))
        if event["kind"] in ("right", "wrong"):
            self._verdicts[source, span.start, span.end, event["output"]] = event["kind"] == "right"
        elif source in self._entities:  # an added entity replaces any that it overlaps
            kept = {entity for entity in self._entities[source] if not entity.overlaps(span)}
            self._entities[source] = kept | ({span} if event["kind"] == "add" else set())

    def scores(self) -> list[HumanScores]:
        judged = [
            (line, spans)
            for line in self._lines
            if (
                spans := [
                    span
                    for span in sorted(self._entities[_source(line)])
                    if self._is_judged(line, span)
                ]
            )
        ]
        return [self._score(name, column, judged) for name, column in self._columns.items()]

    def _is_judged(self, line: Line, span: Span) -> bool:
        return all(
            (_source(line), *span[:2], text) in self._verdicts for text in self._outputs(line)
        )

    def _score(
        self, name: str, column: int, judged: Sequence[tuple[Line, list[Span]]]
    ) -> HumanScores:
        human: list[Verdict] = []
        both: list[tuple[bool, bool]] = []
        for line, spans in judged:
            source, shown = _source(line), line.systems[column]
            for start, end, type in spans:
                is_right = self._verdicts[source, start, end, shown.output.text]
                human.append(Verdict(source[start:end], type, range(0) if is_right else None))
                if (is_hit := _automatic(line, shown, source[start:end])) is not None:
                    both.append((is_right, is_hit))
        hits = sum(len(line.systems[column].hits) for line, _ in judged)
        misses = sum(len(line.systems[column].misses) for line, _ in judged)
        automatic = 100 * hits / (hits + misses) if hits + misses else None
        return HumanScores(
            name, len(human), by_type([human]), automatic, len(both), *_agreement(both)
        )


def _source(line: Line) -> str:
    return line.source.text if line.source else ""


def _automatic(line: Line, shown: Shown, source_name: str) -> bool | None:
    names = {
        name
        for name, source in line.counterparts.items()
        if lookup_key(source) == lookup_key(source_name)
    }
    if not names.isdisjoint(shown.hits):
        return True
    return False if any(miss.name in names for miss in shown.misses) else None


def _agreement(both: Sequence[tuple[bool, bool]]) -> tuple[float | None, float | None]:
    """The percentage of equal verdicts, and Cohen's kappa."""
    if not both:
        return None, None
    observed = sum(first == second for first, second in both) / len(both)
    first, second = (sum(side) / len(both) for side in zip(*both, strict=True))
    by_chance = first * second + (1 - first) * (1 - second)
    return 100 * observed, (observed - by_chance) / (1 - by_chance) if by_chance < 1 else None


def _read_journal(path: Path) -> Iterator[dict[str, Any]]:
    """A line that a crash cut short was never confirmed to the reviewer, and is passed over."""
    for number, line in enumerate(path.read_bytes().split(b"\n") if path.exists() else [], 1):
        try:
            _EVENT.validate_json(line)
        except ValidationError:
            if line.endswith(b"}"):
                warn(f"{path}, line {number} is damaged. What it recorded will be asked again.")
        else:
            yield json.loads(line)
