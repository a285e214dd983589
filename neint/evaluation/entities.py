"""Where a text has a sentence's names, by the thesis's rule and by the strict one."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from neint.languages import Language
from neint.names.matching import Match, Matcher
from neint.names.obedience import place_apart
from neint.names.tokens import Strictness
from neint.text.sentence import Sentence

TypedName = tuple[str, str]
Forms = Sequence[str]
"""A name, and any variants of it that count as well."""
Rule = Callable[[Sequence[Forms], str], list[range | None]]
"""Gives each name's place in a text, or None. Names and text are in NFC."""


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def names_of(sentence: Sentence) -> list[TypedName]:
    return [(composed(sentence.name(entity)), entity.type) for entity in sentence.entities]


def anywhere(names: Sequence[Forms], text: str) -> list[range | None]:
    """The thesis's algorithm 3: the name's string occurs in the text."""
    return [next(filter(None, (_clearest(form, text) for form in forms)), None) for forms in names]


def _clearest(name: str, text: str) -> range | None:
    """Its first place as a word of its own, or else its first."""
    first = at = text.find(name)
    while at >= 0 and (text[at - 1 : at].isalnum() or text[at + len(name) :][:1].isalnum()):
        at = text.find(name, at + 1)
    start = first if at < 0 else at
    return range(start, start + len(name)) if start >= 0 else None


class Strictly:
    """A name must stand on word boundaries, in a stretch of the text that serves no other name.

    Longer names are placed first. A leading article and a possessive are no part of a name.
    """

    def __init__(self, names: Iterable[str], language: Language) -> None:
        """`names` are all that it will be asked for."""
        bare = ((language.bare(name), name) for name in set(names))
        self._matcher = Matcher.of_values(bare, language, Strictness.EXACT)

    def __call__(self, names: Sequence[Forms], text: str) -> list[range | None]:
        found: dict[str, list[Match]] = defaultdict(list)
        for match in self._matcher.find_all(text) if names else ():
            for name in match.values:
                found[name].append(match)
        placed = place_apart(
            [[match for form in forms for match in found[form]] for forms in names]
        )
        return [match and range(match.start, match.end) for match in placed]
