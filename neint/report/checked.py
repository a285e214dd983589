"""Checking a translation's names with no reference, and the forms that its findings take."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ne_translator.engine import Progress, no_progress
from neint.checking.checker import Checker
from neint.checking.findings import KINDS, Finding
from neint.checking.texts import read_both_sides
from neint.files.given import Lines, Names, files_among
from neint.files.kinds import format_suffix
from neint.files.lines import StrPath, as_json_line, write_lines
from neint.files.name_lists import write_names
from neint.files.overwriting import check_outputs
from neint.languages import Pair
from neint.names.dictionary import Dictionary
from neint.names.tagging import ToTag, tagging
from neint.ner.choices import choose_taggers
from neint.report import wrong_suffix
from neint.runtime.hardware import DeviceChoice
from neint.translation.name_model import open_for_pair

_TABLES, _JSON = (".csv", ".tsv", ".xlsx"), (".json", ".jsonl")
_COLUMNS = ("line", "kind", "source", "target", "expected", "source line", "translation", "unit")
_LINES_AT_ONCE = 500


@dataclass(frozen=True)
class Checked:
    """What `check` found. Iterating gives the findings, and it is false if there are none."""

    file: str
    """The name of the translation's file."""
    pair: Pair
    lines: int
    findings: Sequence[Finding]
    texts: Mapping[Finding, tuple[str, str]]
    """The source and the translation that each finding is in."""
    inputs: Sequence[Path] = ()

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(finding.kind for finding in self)
        return {kind: found[kind] for kind in KINDS if found[kind]}

    @property
    def summary(self) -> str:
        lines = f"{self.lines:,} line{'s' * (self.lines != 1)}"
        if not self.findings:
            return f"No finding in {lines}."
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in self.counts.items())
        return f"{len(self):,} finding{'s' * (len(self) > 1)} in {lines}: {kinds}."

    def json_lines(self) -> Iterator[str]:
        return (as_json_line(finding.as_dict()) for finding in self)

    def save(self, path: StrPath) -> None:
        """Write a page, a table, or a finding a line in JSON, as the file's suffix says."""
        check_outputs([path], self.inputs)
        if (suffix := check_findings_suffix(path)) in _TABLES:
            write_names(path, _COLUMNS, map(self._row, self))
        elif suffix in _JSON:
            write_lines(path, self.json_lines())
        else:
            from neint.report.templates import render

            write_lines(path, [render("findings.html", checked=self)])

    def _row(self, finding: Finding) -> list[object]:
        names = [place.text if place else "" for place in (finding.source, finding.target)]
        expected = " | ".join(finding.expected)
        return [finding.line, finding.kind, *names, expected, *self.texts[finding], finding.unit]


def check_findings_suffix(path: StrPath) -> str:
    """Unlike the report of an evaluation, findings may be compressed."""
    suffixes = (".html", *_TABLES, *_JSON)
    if (suffix := format_suffix(path)) not in suffixes:
        raise wrong_suffix(path, suffixes)
    return suffix


def check(
    source: Lines,
    translation: Lines | None = None,
    *,
    pair: str | None = None,
    dictionary: Names | None = None,
    names: Names | None = None,
    name_model: StrPath | None = None,
    ner: str | None = None,
    encoding: str = "utf-8",
    device: DeviceChoice = "auto",
    progress: Progress = no_progress,
) -> Checked:
    """Find the names that a translation lacks, changes, adds, leaves or spells in two ways.

    Without `translation`, `source` is XLIFF, TMX or TSV. A `dictionary` has to be
    obeyed, and a list of `names` or a `name_model` only says what is right.
    """
    document, languages, sources, targets, places = read_both_sides(
        source, translation, pair, encoding
    )
    obeyed = Dictionary.read(dictionary, languages, encoding)
    listed = Dictionary.read(names, languages, encoding, is_list=True)
    model = open_for_pair(name_model, languages, device) if name_model else None
    checker = Checker(languages, obeyed, listed, model)
    taggers = choose_taggers(ner, languages)
    texts = [
        ToTag(taggers[language], language, lines)
        for language, lines in zip(languages, (sources, targets), strict=True)
    ]
    with tagging(texts, device=device) as tagged:
        for done in range(0, len(sources), _LINES_AT_ONCE):
            progress(done, len(sources))
            checker.add(*(list(islice(side, _LINES_AT_ONCE)) for side in tagged))
    shown = {}
    for finding in checker.findings():
        at = finding.line - 1
        line, unit = places[at]
        placed = finding._replace(line=line, unit=unit, expected=tuple(finding.expected))
        shown[placed] = sources[at], targets[at]
    inputs = files_among(source, translation, dictionary, names)
    return Checked(document.file.name, languages, len(sources), list(shown), shown, inputs)
