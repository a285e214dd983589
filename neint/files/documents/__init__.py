"""Subtitles, XLIFF and HTML: files whose text is read, and replaced, among their markup."""

import re
from pathlib import Path

from neint.files.documents.base import Document
from neint.files.documents.bilingual import Tmx, Xliff
from neint.files.documents.pages import Html
from neint.files.documents.plain import Lines, Tsv
from neint.files.documents.subtitles import SubRip, WebVtt
from neint.files.kinds import format_suffix
from neint.files.limits import DOCUMENT, MAX_LINE, TEXT, line_too_long
from neint.files.lines import StrPath, read_whole
from neint.languages import Pair

FORMATS: dict[str, type[Document]] = {
    ".srt": SubRip,
    ".vtt": WebVtt,
    ".xlf": Xliff,
    ".xliff": Xliff,
    ".htm": Html,
    ".html": Html,
    ".xhtml": Html,
}
_CORPORA: dict[str, type[Document]] = {".tmx": Tmx, ".tsv": Tsv}
"""These are documents only where their targets are checked or corrected."""
_DECLARED = re.compile(rb"""(?i)<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*["']?([\w-]+)""")


def is_document(path: StrPath) -> bool:
    return format_suffix(path) in FORMATS


def holds_translation(path: StrPath) -> bool:
    return (FORMATS | _CORPORA).get(format_suffix(path), Lines).has_both_sides


def read_document(
    path: StrPath, pair: Pair | None, encoding: str = "utf-8", *, is_alone: bool = False
) -> Document:
    """By its suffix. With `is_alone`, a TMX or a TSV is read as both sides."""
    kind = (FORMATS | _CORPORA if is_alone else FORMATS).get(format_suffix(path), Lines)
    limit = TEXT if kind in (Lines, Tsv) else DOCUMENT
    document = kind(read_whole(path, encoding, limit, _DECLARED if kind.is_markup else None), pair)
    limit.check(path, lines=len(document.units))
    for number, unit in enumerate(document.units, 1):
        if max(len(unit.source.text), len(unit.target.text)) > MAX_LINE:
            raise line_too_long(f"{Path(path)}, {unit.label or f'line {number}'}")
    return document
