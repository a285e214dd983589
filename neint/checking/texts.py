"""Reads a source and its translation."""

from pathlib import Path
from typing import NamedTuple

from neint.files.bitext import holds_both_sides, pair_of_files, sides
from neint.files.checks import check_direction, check_lengths, survey
from neint.files.documents import check_plain
from neint.files.limits import TEXT
from neint.files.lines import STANDARD_STREAM, StrPath, load_lines, name_of
from neint.languages import Pair
from neint.runtime.errors import UserError


class BothSides(NamedTuple):
    file: str
    """The one that holds the translation."""
    pair: Pair
    sources: list[str]
    targets: list[str]


def read_both_sides(
    source: StrPath, translation: StrPath | None, pair: str | None, encoding: str
) -> BothSides:
    """From two files, or from one TMX or TSV. Without `pair`, the files have to tell it."""
    paths = [path for path in (source, translation) if path is not None]
    if translation is None and not holds_both_sides(Path(source)):
        raise UserError(f"{source} is one side. Give its translation too, or a .tmx or .tsv.")
    if paths.count(STANDARD_STREAM) > 1:
        raise UserError("Only one side can come from standard input.")
    languages = Pair.parse(pair) if pair else pair_of_files(list(map(Path, paths)))
    if translation is None:
        both = sides([Path(source)], languages, encoding, TEXT)
        names, texts = list(map(str, both)), [list(side.lines()) for side in both]
    else:
        names, texts = list(map(name_of, paths)), [load_lines(path, encoding) for path in paths]
    first, second = surveys = list(map(survey, names, texts))
    for one in surveys if translation else ():
        check_plain(one.name, one.opening)
    check_lengths(first, second)
    check_direction(first, second, languages)
    return BothSides(name_of(paths[-1]), languages, *texts)
