"""The names in CC-CEDICT, which marks a proper noun by the capital in its pinyin."""

import re
from collections.abc import Iterator

from ne_translator.names import Name

_ENTRY = re.compile(r"(\S+) (\S+) \[([^\]]*)\] /(.+)/\s*$")
_REMARK = re.compile(r"\([^)]*\)")
_SURNAME = re.compile(r"(?:two-character )?surname ")
_LINKING_WORDS = {"of", "the", "and", "for", "de", "da", "del", "van", "von", "la", "on", "in"}


def is_cedict(lines: list[str]) -> bool:
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    return _ENTRY.match(first) is not None


def cedict_names(lines: list[str]) -> Iterator[Name]:
    """Chinese to English, under both the simplified and the traditional form."""
    for entry in filter(None, map(_ENTRY.match, lines)):
        traditional, simplified, pinyin, glosses = entry.groups()
        if not pinyin[:1].isupper():
            continue
        for gloss in glosses.split("/"):
            name, surnames = _SURNAME.subn("", _REMARK.sub("", gloss))
            words = re.split(r"[,;]| or ", name)[0].split()
            if words and all(word[0].isupper() or word in _LINKING_WORDS for word in words):
                for source in dict.fromkeys([simplified, traditional]):
                    yield Name(source, " ".join(words), "PER" if surnames else None)
