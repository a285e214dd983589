"""Corrects a finished translation so that it obeys a dictionary."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ne_translator.engine import Progress, no_progress
from neint.checking.texts import BothSides, read_both_sides
from neint.files.documents.segments import Role, Segment
from neint.files.given import Lines, Names, files_among
from neint.files.lines import StrPath, as_json_line, write_bytes
from neint.files.overwriting import check_outputs
from neint.names.correcting import Corrected, Line, correct
from neint.names.dictionary import Dictionary
from neint.names.spotting.claims import typed_by_tagger
from neint.names.tagging import ToTag, tagging
from neint.ner.choices import choose_taggers
from neint.runtime.hardware import DeviceChoice
from neint.text.sentence import Sentence

_LINES_AT_ONCE = 500


class Change(NamedTuple):
    """A name that the translation had wrong."""

    line: int
    unit: str
    source: str
    expected: Sequence[str]
    old: str | None = None
    new: str | None = None
    """With the words beside it that had to agree. None if the name was left as it is."""


@dataclass(frozen=True)
class Fixed:
    file: str
    """The translation's."""
    content: bytes = field(repr=False)
    """All of that file, corrected."""
    lines: Sequence[str] = field(repr=False)
    """The plain text of each of its lines, cues or units."""
    corrections: Sequence[Change]
    unsure: Sequence[Change]
    inputs: Sequence[Path] = ()

    @property
    def summary(self) -> str:
        names = f"{len(self.corrections):,} name{'s' * (len(self.corrections) != 1)}"
        left = f" Left {len(self.unsure):,} to you." if self.unsure else ""
        return f"Corrected {names}.{left}"

    def changes(self) -> list[Change]:
        return sorted([*self.corrections, *self.unsure], key=lambda change: change.line)

    def json_lines(self) -> Iterator[str]:
        return (as_json_line(change._asdict()) for change in self.changes())

    def save(self, path: StrPath) -> None:
        check_outputs([path], self.inputs)
        write_bytes(path, self.content)


def fix(
    source: Lines,
    translation: Lines | None = None,
    *,
    dictionary: Names,
    pair: str | None = None,
    ner: str | None = None,
    encoding: str = "utf-8",
    device: DeviceChoice = "auto",
    progress: Progress = no_progress,
) -> Fixed:
    """Replace what a translation made of the dictionary's names, and touch nothing else.

    Without `translation`, `source` is XLIFF, TMX or TSV. No file is changed: `save` writes one.
    """
    both = read_both_sides(source, translation, pair, encoding)
    obeyed, language = Dictionary.read(dictionary, both.pair, encoding), both.pair.source
    tagger = choose_taggers(ner, [language])[language]
    segments = [unit.target for unit in both.document.units]
    with tagging([ToTag(tagger, language, both.sources)], device=device) as (tagged,):
        lines = [_line(*one, obeyed) for one in zip(tagged, segments, strict=True)]
    results: list[Corrected] = []
    for done in range(0, len(lines), _LINES_AT_ONCE):
        progress(done, len(lines))
        results += correct(lines[done : done + _LINES_AT_ONCE], both.pair.target)
    targets = {at: _edited(segments[at], one) for at, one in enumerate(results) if one.corrections}
    changes = list(_changes(both, lines, results))
    return Fixed(
        file=both.document.file.name,
        content=both.document.encode(both.document.rewritten(targets)),
        lines=[one.text for one in results],
        corrections=[change for change in changes if change.new],
        unsure=[change for change in changes if not change.new],
        inputs=files_among(source, translation, dictionary),
    )


def _line(source: Sentence, target: Segment, dictionary: Dictionary) -> Line:
    found = dictionary.find(source.text, source.entities)
    names = [(typed_by_tagger(start, end, source), entries) for start, end, entries in found]
    untouchable = [*target.stretches(Role.KEPT), *target.stretches(Role.BREAK)]
    return Line(source.text, target.text, names, untouchable)


def _edited(segment: Segment, result: Corrected) -> Segment:
    for correction in result.corrections:
        segment = segment.replaced(correction.start, correction.end, correction.new)
    return segment


def _changes(
    both: BothSides, lines: Sequence[Line], results: Sequence[Corrected]
) -> Iterator[Change]:
    for place, line, result in zip(both.places, lines, results, strict=True):
        about = [
            Change(
                *place, line.source[span.start : span.end], [one.target for one in entries.allowed]
            )
            for span, entries in line.names
        ]
        yield from (
            about[one.name]._replace(old=one.old, new=one.new) for one in result.corrections
        )
        yield from (about[at] for at in result.unsure)
