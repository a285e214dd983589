"""Reads a source and its translation."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from neint.files.bitext import pair_of_files
from neint.files.checks import check_direction, check_lengths, survey
from neint.files.documents import holds_translation, is_document, read_document
from neint.files.documents.base import Document
from neint.files.given import Lines, as_file
from neint.files.kinds import check_plain
from neint.files.lines import STANDARD_STREAM
from neint.languages import Pair
from neint.runtime.errors import UserError


class Where(NamedTuple):
    line: int
    unit: str
    """As `cue 3`. A plain line has none."""


class BothSides(NamedTuple):
    document: Document
    """The one that holds the translation."""
    pair: Pair
    sources: list[str]
    targets: list[str]
    places: Sequence[Where]


def read_both_sides(
    source: Lines, translation: Lines | None, pair: str | None, encoding: str
) -> BothSides:
    """From two files, or from one that holds both. Without `pair`, the files have to tell it."""
    source = as_file(source, "source")
    translation = None if translation is None else as_file(translation, "translation")
    paths = [path for path in (source, translation) if path is not None]
    if translation is None and not holds_translation(source):
        raise UserError(f"{source} is one side. Give its translation too, or XLIFF, TMX or TSV.")
    if paths.count(STANDARD_STREAM) > 1:
        raise UserError("Only one side can come from standard input.")
    languages = Pair.parse(pair) if pair else None
    if not (languages or is_document(paths[-1])):
        languages = pair_of_files(list(map(Path, paths)))
    documents = [
        read_document(path, languages, encoding, is_alone=not translation) for path in paths
    ]
    first, last = documents[0], documents[-1]
    languages = last.pair or pair_of_files([Path(path).with_suffix("") for path in paths])
    if last.other_language:
        raise UserError(f"{paths[-1]} is translated into {last.other_language.full_name}.")
    sources = [unit.source.text for unit in first.units]
    targets = [unit.target.text for unit in last.units]
    ours, theirs = survey(first.file.name, sources), survey(last.file.name, targets)
    for path, one in zip(paths, (ours, theirs), strict=False):
        if translation and not is_document(path):
            check_plain(one.name, one.opening)
    check_lengths(ours, theirs, "segments" if any(map(is_document, paths)) else "lines")
    check_direction(ours, theirs, languages)
    if is_document(paths[-1]) and last.has_both_sides:  # some units may be yet to translate
        sources = [text if target else "" for text, target in zip(sources, targets, strict=True)]
    labels = (unit.label for unit in last.units)
    return BothSides(
        last, languages, sources, targets, list(map(Where, last.line_numbers(), labels))
    )
