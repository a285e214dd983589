"""The header of a table of names or sentences, and the columns that it names."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from babel import Locale

from neint.files.variants import check_alike, pick_variant
from neint.languages import Language, Pair, find_language
from neint.runtime.errors import UserError
from neint.text.labels import entity_type

ROWS_ABOVE_HEADER = 10
SHORT_CODE = 2
"""The letters of a code such as `en`. Too many words happen to be codes of three."""
_LONGEST_SUBTAG = 4
"""A script's, such as `Hans`."""
_ROLES = {
    "source": "source|src|name|term|original|from|entity|原文|名称",
    "target": "target|tgt|trg|translation|to|译文|译名",
    "type": "type|label|class|category|tag|kind|typ|类型|类别",
    "source_language": "source (language|lang|locale)( code)?",
    "target_language": "target (language|lang|locale)( code)?",
    "forbidden": "(is )?(forbidden|deprecated|blacklisted)",
    "status": "(usage )?status|usage",
}
"""Patterns for the words of a heading."""
_FILLER = {"name", "names", "text", "term", "entity"}
_ROLE_WORDS = {"source", "src", "target", "tgt", "trg", "translation", "language", "lang"}
_NO_LANGUAGES = {"id", "no", "to", "tag"}
"""They are the codes of languages, but seldom in a header."""
_WORD = re.compile(r"[A-Z]?[a-z]+(?![^\W\d_A-Z])|[A-Z]+(?![^\W\d_])|[^\W_]+")


class Columns(NamedTuple):
    source: int = 0
    target: int = 1
    type: int | None = 2
    source_language: int | None = None
    target_language: int | None = None
    forbidden: int | None = None
    status: int | None = None


class Header(NamedTuple):
    row: int
    columns: Columns
    has_other_languages: bool


class _Heading(NamedTuple):
    role: str | None
    language: Language | None
    word_count: int


def find_header(name: object, rows: Iterable[Sequence[str]], pair: Pair) -> Header | None:
    """The header among a table's first rows. What stands above it is a title."""
    for index, cells in enumerate(islice(rows, ROWS_ABOVE_HEADER)):
        headings = [_heading(cell, pair) for cell in cells]
        languages = {one.language for one in headings if one.language}
        if columns := _columns(name, headings, pair):
            return Header(index, columns, len(languages) > len(pair))
        if any(map(entity_type, cells[2:3])):  # an entry, which is not to be dropped as a title
            break
        _refuse_another_pair(name, cells, headings, pair)
    return None


def _columns(name: object, headings: Sequence[_Heading], pair: Pair) -> Columns | None:
    def by_role(role: str) -> int | None:
        """`Source` goes before `Source name`. A heading with a language is that language's."""
        found = [at for at, one in enumerate(headings) if one.role == role and not one.language]
        return min(found, key=lambda at: headings[at].word_count, default=None)

    offered = [one.language for one in headings]

    def side(wanted: Language, role: str) -> int | None:
        picked = pick_variant(name, wanted, list(filter(None, offered)))
        if picked is None:
            return by_role(role)
        check_alike(name, wanted, [picked])
        return offered.index(picked)

    source, target = side(pair.source, "source"), side(pair.target, "target")
    if source is not None and target is not None and source != target:
        return Columns(source, target, *map(by_role, Columns._fields[2:]))
    if by_role("type") != Columns().type:
        return None
    # The third column is headed as the type's, so the first two are the names, in some order.
    is_reversed = source == 1 or target == 0
    return Columns(source=1, target=0) if is_reversed else Columns()


def _refuse_another_pair(
    name: object, cells: Sequence[str], headings: Sequence[_Heading], pair: Pair
) -> None:
    """Refuse a header of other languages. A capitalised code, as Li or Su, counts as a name."""
    named = {
        one.language.tag: cell
        for cell, one in zip(cells, headings, strict=True)
        if one.language and not (cell.istitle() and find_language(cell))
    }
    has_role = any(one.role == "source" and not one.language for one in headings)
    if len(named) > 1 or (named and has_role and not any(code in named for code in pair.codes)):
        raise UserError(
            f"{name} has the columns {' and '.join(named.values())}, but the pair is {pair.tag}."
        )


def _heading(cell: str, pair: Pair) -> _Heading:
    """The role and the language in a cell like `SourceTerm`, `zh-CN` or `German (Germany)`."""
    words = [word.lower() for word in _WORD.findall(cell)]
    telling = " ".join([word for word in words if word not in _FILLER] or words[:1])
    role = next((role for role, heads in _ROLES.items() if re.fullmatch(heads, telling)), None)
    rest = [word for word in words if word not in _FILLER | _ROLE_WORDS]
    is_unlikely = telling in _NO_LANGUAGES and telling not in pair.codes
    language = _language(rest, pair) if rest and not is_unlikely else None
    return _Heading(role, language, len(words))


def _language(words: list[str], pair: Pair) -> Language | None:
    """By its code, or by its name with that of a region or script after it."""
    languages, qualifiers = _names_in_cldr(pair)
    for cut in range(len(words), 0, -1):
        name, qualifier = " ".join(words[:cut]), " ".join(words[cut:])
        if code := languages.get(name):
            if qualifier not in qualifiers:
                return None
            return find_language("-".join(filter(None, [code, qualifiers[qualifier]])))
    found = find_language("-".join(words))
    is_usual = found and (len(found.code) == SHORT_CODE or found.code in pair.codes)
    return found if is_usual and all(len(word) <= _LONGEST_SUBTAG for word in words) else None


@cache
def _names_in_cldr(pair: Pair) -> tuple[dict[str, str], dict[str, str]]:
    """The codes of languages, and those of regions and scripts, by their names.

    The names are in English and in the pair's languages.
    """

    def by_name(names: Iterable[tuple[str, str]]) -> dict[str, str]:
        return {" ".join(_WORD.findall(name)).lower(): code for code, name in names}

    readers = [pair.source.locale, pair.target.locale, Locale("en")]
    languages = by_name(
        (code, name)
        for reader in readers
        for code, name in reader.languages.items()
        if len(code.partition("_")[0]) == SHORT_CODE or code in pair.codes
    )
    languages |= by_name((one.code, name) for one in pair for name in one.other_names)
    qualifiers = {"": "", "uk": "GB", "prc": "CN"}
    for reader in readers:
        for names in (reader.territories, reader.scripts):
            qualifiers |= by_name(names.items()) | by_name((str(code), str(code)) for code in names)
    return languages, qualifiers
