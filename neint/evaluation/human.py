"""The thesis's human evaluation (6.4): a person judges each source entity in each output, blind.

Every action is a line in a journal, filed under the texts that it is about. So it outlasts a rerun,
and a system added later needs verdicts only where its output is new.
"""

import secrets
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from ne_translator.names import lookup_key
from neint.evaluation.details import Details, Line, Shown
from neint.evaluation.journal import Event, append_event, read_events
from neint.evaluation.judge import Verdict
from neint.evaluation.metrics import by_type
from neint.evaluation.results import ByType
from neint.evaluation.subsets import random300
from neint.text.sentence import EntityType, Sentence, Span

_SECRET_DIGITS = 32


class Action(BaseModel):
    """What the page sends. `output` is the place of an output in its sentence's shuffled list."""

    kind: Literal["right", "wrong", "skip", "add", "reject", "undo"]
    sentence: int = 0
    start: int = 0
    end: int = 0
    type: EntityType = "PER"
    output: int = 0
    revision: int | None = None
    """Of the review, as the page last saw it."""


class Stale(ValueError):
    """The page has not seen all that has been done."""


class HumanScores(NamedTuple):
    """Over the entities that have been judged for every system."""

    name: str
    entities: int
    ne_match: ByType
    automatic: float | None
    """The leading automatic score on the same sentences. There is none without a reference."""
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
        self._tagged = {sentence.text: set(sentence.entities) for sentence in sources}
        self._journal, self._salt = journal, ""
        self._done: list[Event] = []
        """All that has not been undone."""
        self.revision = 0
        for event in read_events(journal):
            self._note(event)
        self._replay()

    def secret(self, purpose: str) -> str:
        """Hexadecimal digits that are the same in each session of this review."""
        if not self._salt:
            self._write({"kind": "begin", "format": 1, "salt": secrets.token_hex()})
        return sha256(f"{purpose} {self._salt}".encode()).hexdigest()[:_SECRET_DIGITS]

    def _outputs(self, line: Line) -> list[str]:
        """The distinct outputs, in an order that is fixed but tells nothing."""
        texts = {line.systems[column].output.text for column in self._columns.values()}
        return sorted(texts, key=self.secret)

    def view(self, sentence: int) -> dict[str, Any]:
        """All that the reviewer may see of a sentence."""
        line = self._lines[sentence]
        source, outputs = _source(line), self._outputs(line)
        entities = []
        for span in sorted(self._entities[source]):
            keys = [(source, span.start, span.end, text) for text in outputs]
            verdicts = list(map(self._verdicts.get, keys))
            skipped = [key in self._skipped and key not in self._verdicts for key in keys]
            entities.append(span._asdict() | {"verdicts": verdicts, "skipped": skipped})
        references = [reference.text for reference in line.references]
        return {
            "source": source,
            "references": references,
            "outputs": outputs,
            "entities": entities,
        }

    def __len__(self) -> int:
        return len(self._lines)

    def verdicts_left(self) -> int:
        entities = (one for sentence in range(len(self)) for one in self.view(sentence)["entities"])
        return sum(one["verdicts"].count(None) for one in entities)

    def last_place(self) -> dict[str, int] | None:
        """Where the reviewer stopped."""
        return next(filter(None, map(self._place, reversed(self._done))), None)

    def _place(self, event: Event) -> dict[str, int] | None:
        """None if the event is about a text that is not under review now."""
        for sentence, line in enumerate(self._lines):
            if _source(line) == event["source"]:
                outputs = self._outputs(line)
                if (output := event.get("output", outputs[0])) in outputs:
                    at = outputs.index(output)
                    return {"sentence": sentence, "start": event["start"], "output": at}
        return None

    def act(self, action: Action) -> dict[str, int]:
        """Record an action, and give its place. It is on the disk when this returns."""
        if action.revision not in (None, self.revision):
            raise Stale("This review went on in another tab. This one is now up to date.")
        if action.kind == "undo":
            return self._undo()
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
        return {"sentence": action.sentence, "start": span.start, "output": action.output}

    def _undo(self) -> dict[str, int]:
        for event in reversed(self._done):
            if place := self._place(event):
                self._write({"kind": "undo", "event": event})
                return place
        raise ValueError("There is nothing to undo.")

    def _write(self, event: Event) -> None:
        append_event(self._journal, event)
        self._note(event)
        self._replay()

    def _note(self, event: Event) -> None:
        self.revision += 1
        if event["kind"] == "begin":
            self._salt = event["salt"]
        elif event["kind"] != "undo":
            self._done.append(event)
        elif event["event"] in self._done:
            del self._done[-1 - self._done[::-1].index(event["event"])]

    def _replay(self) -> None:
        self._entities = dict(self._tagged)
        self._verdicts: dict[tuple[str, int, int, str], bool] = {}
        self._skipped: set[tuple[str, int, int, str]] = set()
        for event in self._done:
            kind, source = event["kind"], event["source"]
            span = Span(event["start"], event["end"], event.get("type", ""))
            if kind == "skip":
                self._skipped.add((source, span.start, span.end, event["output"]))
            elif kind in ("right", "wrong"):
                self._verdicts[source, span.start, span.end, event["output"]] = kind == "right"
            elif source in self._entities:  # an added entity replaces any that it overlaps
                kept = {entity for entity in self._entities[source] if not entity.overlaps(span)}
                self._entities[source] = kept | ({span} if kind == "add" else set())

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
        texts = (line.systems[column].output.text for column in self._columns.values())
        return all((_source(line), *span[:2], text) in self._verdicts for text in texts)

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
