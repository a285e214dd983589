"""Every test line with each system's output and verdicts, for the pages that show sentences."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import BaseModel

from neint.evaluation.causes import Miss
from neint.evaluation.entities import composed, names_of
from neint.evaluation.judge import Verdict, Verdicts
from neint.evaluation.testset import Output, TestData
from neint.text.sentence import Sentence, Span


class Marked(NamedTuple):
    text: str
    spans: list[Span]


class Missed(NamedTuple):
    name: str
    type: str
    why: str
    source: str = ""
    written: str = ""


class Shown(NamedTuple):
    """An output line. Its spans are of a type such as `hit PER`, or else `wrong`."""

    output: Marked
    hits: list[str]
    misses: list[Missed]


class Line(NamedTuple):
    source: Marked | None
    references: list[Marked]
    counterparts: dict[str, str]
    """For the reference's names, the source's, where the two could be linked."""
    systems: list[Shown]


class MissedName(NamedTuple):
    """A row of the table of misses."""

    system: str
    line: int
    """Counted from 1."""
    source: str
    """Blank where there is no source, or nothing shows the name's place in it."""
    reference: str
    type: str
    written: str
    """What the output seems to have in its place, if anything."""


class Details(BaseModel):
    test: str
    systems: list[str]
    lines: list[Line]

    def misses(self) -> list[MissedName]:
        return [
            MissedName(system, number, miss.source, miss.name, miss.type, miss.written)
            for column, system in enumerate(self.systems)
            for number, line in enumerate(self.lines, 1)
            for miss in line.systems[column].misses
        ]

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes())

    def save(self, path: Path) -> None:
        path.write_text(self.model_dump_json(), encoding="utf-8")


class DetailsBuilder:
    def __init__(self, data: TestData) -> None:
        self._test = data.name
        self._systems: list[str] = []
        self._lines = [
            Line(
                _marked(data.source[line]) if data.source else None,
                list(map(_marked, references)),
                {name: c.source for name, c in data.counterparts[line].items()}
                if data.counterparts
                else {},
                [],
            )
            for line, references in enumerate(data.references)
        ]

    def add(
        self,
        name: str,
        output: Output,
        wanted: Verdicts | None,
        own: Verdicts | None,
        misses: Sequence[Sequence[Miss]] | None,
    ) -> None:
        """`wanted` judges the names that the output should have, and `own` those that it has."""
        self._systems.append(name)
        for number, (line, sentence) in enumerate(zip(self._lines, output.sentences, strict=True)):
            text, verdicts = composed(sentence.text), wanted[number] if wanted else []
            spans = [
                Span(one.place.start, one.place.stop, f"hit {one.type}".strip())
                for one in verdicts
                if one.place is not None
            ]
            spans += [Span(*one.written[:2], "wrong") for one in verdicts if one.written]
            if own:
                wrong = {verdict.name for verdict in own[number] if verdict.place is None}
                named = zip(sentence.entities, names_of(sentence), strict=True)
                for entity, (own_name, _) in named:
                    if own_name in wrong:
                        start = len(composed(sentence.text[: entity.start]))
                        spans.append(Span(start, start + len(own_name), "wrong"))
            line.counterparts.update(
                {one.name: one.source.text for one in verdicts if one.source and one.is_sure}
            )
            why = {miss.name: _why(miss) for miss in (misses[number] if misses else [])}
            hits = [verdict.name for verdict in verdicts if verdict.place is not None]
            missed = [_missed(one, why.get(one.name, "")) for one in verdicts if one.place is None]
            line.systems.append(Shown(Marked(text, spans), hits, missed))

    def build(self) -> Details:
        return Details(test=self._test, systems=self._systems, lines=self._lines)


def _marked(sentence: Sentence) -> Marked:
    return Marked(sentence.text, list(sentence.entities))


def _missed(verdict: Verdict, why: str) -> Missed:
    source, written = (place.text if place else "" for place in (verdict.source, verdict.written))
    return Missed(verdict.name, verdict.type, why, source, written)


def _why(miss: Miss) -> str:
    if not miss.source:
        return ""
    return f"{miss.cause}: {miss.source} → {miss.filling}" if miss.filling else miss.cause
