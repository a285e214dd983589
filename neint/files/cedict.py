"""The names in CC-CEDICT, which marks a proper noun by the capital in its pinyin."""

import re
from collections.abc import Iterator

from ne_translator.names import Name
from neint.languages import Pair
from neint.runtime.errors import UserError

_LANGUAGES = {"zh", "en"}
_ENTRY = re.compile(r"(\S+) (\S+) \[([^\]]*)\] /(.+)/\s*$")
_REMARK = re.compile(r"\([^)]*\)")
_SURNAME = re.compile(r"(?:two-character )?surname ")
_LINKING_WORDS = {"of", "the", "and", "for", "de", "da", "del", "van", "von", "la", "on", "in"}


def is_cedict(lines: list[str]) -> bool:
    return _ENTRY.match(next(filter(_is_entry, lines), "")) is not None


def _is_entry(line: str) -> bool:
    return bool(line.strip()) and not line.startswith("#")


def read_cedict(path: object, lines: list[str], pair: Pair) -> Iterator[Name]:
    if set(pair.codes) != _LANGUAGES:
        raise UserError(f"{path} is CC-CEDICT, which serves zh-en and en-zh but not {pair}.")
    names = _names(path, lines)
    return (
        names if pair.source.has_chinese_names else (Name(en, zh, type) for zh, en, type in names)
    )


def _names(path: object, lines: list[str]) -> Iterator[Name]:
    """Chinese to English, under both the simplified and the traditional form."""
    for number, line in enumerate(lines, 1):
        if not _is_entry(line):
            continue
        if not (entry := _ENTRY.match(line)):
            raise UserError(f"{path}, line {number}: not a CC-CEDICT entry, as the first one is.")
        traditional, simplified, pinyin, glosses = entry.groups()
        if not pinyin[:1].isupper():
            continue
        for gloss in glosses.split("/"):
            name, surnames = _SURNAME.subn("", _REMARK.sub("", gloss))
            words = re.split(r"[,;]| or ", name)[0].split()
            if words and all(word[0].isupper() or word in _LINKING_WORDS for word in words):
                for source in dict.fromkeys([simplified, traditional]):
                    yield Name(source, " ".join(words), "PER" if surnames else None)
