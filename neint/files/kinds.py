"""Tells subtitles and markup from plain lines. Read as lines, they would turn into garbage."""

import re
from collections.abc import Sequence
from pathlib import Path

from neint.files.lines import StrPath, load_lines, name_of
from neint.runtime.errors import UserError

LINES_TO_TELL = 5
_SUFFIXES = {
    "subtitles": (".srt", ".vtt", ".ass", ".ssa", ".sbv", ".ttml"),
    "HTML": (".html", ".htm", ".xhtml"),
    "XLIFF": (".xliff", ".xlf", ".sdlxliff", ".mqxliff"),
    "XML": (".xml", ".sgm", ".tmx", ".tbx"),
    "a gettext catalogue": (".po", ".pot"),
    "a word processor's file": (".docx", ".odt", ".rtf", ".pdf"),
}
_COMPRESSED = re.compile(r"\.(gz|xz|bz2|zst)$")
_OPENINGS = {
    "subtitles": r"WEBVTT(\s|$)|(\d+\s*\n)?[\d:]+[,.]\d+ --> \d",
    "HTML": r"(<\?xml[^>]*>\s*)?(<!doctype html|<html[^>]*>\s*(<|$))",
    "XLIFF": r"(<\?xml[^>]*>\s*)?<xliff\s",
    "XML": r"<\?xml\s+version|<(tmx|tbx|martif)\s",
}


def format_suffix(path: StrPath) -> str:
    """In lower case, and not that of its compression."""
    return Path(_COMPRESSED.sub("", str(path).lower())).suffix


def check_plain(
    name: str,
    first_lines: Sequence[str],
    advice: str = (
        "Give plain text, a sentence or a paragraph a line. translate, check, fix and evaluate "
        "also take files named .srt, .vtt, .xlf or .html."
    ),
) -> None:
    """Refuse a document, by its file's suffix or by how it starts."""
    suffix = format_suffix(name)
    opening = "\n".join(first_lines[:LINES_TO_TELL]).lstrip()
    kinds = [kind for kind, suffixes in _SUFFIXES.items() if suffix in suffixes]
    kinds += [kind for kind, start in _OPENINGS.items() if re.match(start, opening, re.IGNORECASE)]
    if kinds:
        raise UserError(
            f"{name} is {kinds[0]}, which neint does not read here: its markup would be taken for "
            f"words. {advice}"
        )


def load_plain(path: StrPath, encoding: str) -> list[str]:
    check_plain(name_of(path), lines := load_lines(path, encoding))
    return lines
