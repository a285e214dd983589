"""Results for people to read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from neint.evaluation.causes import Miss
from neint.evaluation.details import Details, MissedName
from neint.evaluation.results import Results
from neint.files.lines import StrPath, write_lines
from neint.files.name_lists import write_names
from neint.files.overwriting import check_outputs
from neint.report.formats import csv_report, latex_report, markdown_report
from neint.runtime.errors import UserError

SUFFIXES = (".html", ".md", ".csv", ".tex", ".json")


@dataclass(frozen=True)
class Report:
    results: Results
    details: Sequence[Details]
    """For each test set."""
    missed: Mapping[tuple[str, str], Sequence[tuple[Miss, int]]] = field(default_factory=dict)
    """By test set and system, the names that it missed most."""
    seconds: Sequence[tuple[str, float]] = ()
    """What each step took."""
    inputs: Sequence[Path] = ()
    """The files that were scored, which `save` will not overwrite."""

    @property
    def misses(self) -> list[MissedName]:
        """Every miss of every system, by the leading metric."""
        return [miss for details in self.details for miss in details.misses()]

    def save_misses(self, path: StrPath) -> None:
        """Write them as `.xlsx`, `.csv`, or else with tabs."""
        check_outputs([path], self.inputs)
        write_names(path, MissedName._fields, self.misses)

    def save(self, path: StrPath) -> None:
        """Write a page, Markdown, CSV, LaTeX or JSON, as the file's suffix says."""
        check_outputs([path], self.inputs)
        match check_suffix(path):
            case ".html":
                from neint.report.page import html_report

                write_lines(path, [html_report(self)])
            case ".md":
                write_lines(path, markdown_report(self.results))
            case ".csv":
                write_lines(path, csv_report(self.results))
            case ".tex":
                write_lines(path, latex_report(self.results))
            case _:
                write_lines(path, [self.results.model_dump_json(indent=1)])


def check_suffix(path: StrPath) -> str:
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES:
        raise wrong_suffix(path, SUFFIXES)
    return suffix


def wrong_suffix(path: StrPath, suffixes: Sequence[str]) -> UserError:
    return UserError(f"A report's name must end in {', '.join(suffixes)}, and {path} does not.")
