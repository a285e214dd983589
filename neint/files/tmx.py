"""Translation memories in TMX."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from xml.etree.ElementTree import Element

import regex

from neint.files.limits import CORPUS, MAX_LINE, Limit, line_too_long
from neint.files.variants import Languages, pick_pairs
from neint.files.xml import entries, language_code, name_of_tag
from neint.languages import Language, Pair, find_language
from neint.runtime.errors import UserError
from neint.text.words import SPACED_LETTER

_PAIRED_CODES, _LONE_CODES = {"bpt", "ept", "it"}, {"ph", "ut"}
"""They hold the formatting of the document that the text came from."""
_BREAK = re.compile(r"(x-)?(lb|cb|pb|br|tab)\b|\s*(<(br|cr|tab)\b|\\(line|par|tab|n)\b)", re.I)
_LONE_CODE = "\0"
_BETWEEN_WORDS = regex.compile(rf"(?V1)(?<={SPACED_LETTER}|[.,;:!?])\0+(?={SPACED_LETTER})")


def read_tmx(path: Path, pair: Pair, limit: Limit) -> Iterator[tuple[str, str]]:
    """The units that have both languages."""
    picked = _pairs(path, path.stat().st_mtime_ns if path.exists() else 0, pair, limit)
    for number, unit in enumerate(entries(path, ["tu"], limit), 1):
        variants = _variants(unit)
        if languages := picked.get(tuple(variants)):
            try:
                source, target = (_segment(variants[language]) for language in languages)
            except RecursionError:
                raise UserError(f"{path}, unit {number}: its markup nests too deeply.") from None
            if max(len(source), len(target)) > MAX_LINE:
                raise line_too_long(f"{path}, unit {number}")
            yield source, target


def pair_of_tmx(path: Path) -> Pair | None:
    """If it has just two languages. The one that comes first in its units is the source."""
    counts = _count_languages(path, CORPUS)
    languages = (one for languages, _ in counts.most_common() for one in languages)
    codes = list(dict.fromkeys(map(str, languages)))
    return Pair.parse("-".join(codes)) if len(codes) == len(Pair._fields) else None


@lru_cache
def _pairs(path: Path, _modified: int, pair: Pair, limit: Limit) -> dict[Languages, Pair]:
    """This takes a pass of its own, so it is kept for the other side and for later passes."""
    return pick_pairs(path, pair, _count_languages(path, limit))


def _count_languages(path: Path, limit: Limit) -> Counter[Languages]:
    return Counter(tuple(_variants(unit)) for unit in entries(path, ["tu"], limit))


def _variants(unit: Element) -> dict[Language, Element]:
    variants: dict[Language, Element] = {}
    for variant in unit.findall("{*}tuv"):
        if language := find_language(language_code(variant)):
            variants.setdefault(language, variant)
    return variants


def _segment(variant: Element) -> str:
    whole = "".join(map(_text, variant.findall("{*}seg")))
    whole = _BETWEEN_WORDS.sub(" ", whole).replace(_LONE_CODE, "")
    return " ".join(filter(None, (part.strip() for part in whole.split("\n"))))


def _text(element: Element) -> str:
    if name_of_tag(element) in _PAIRED_CODES:
        return ""
    if name_of_tag(element) in _LONE_CODES:
        is_break = _BREAK.match(element.get("type") or element.text or "")
        return "\n" if is_break else _LONE_CODE
    return (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
