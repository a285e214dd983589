"""The thesis's two subsets of a test set, and names by how often training showed them."""

import random
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from neint.languages import Language
from neint.names.matching import Matcher
from neint.text.sentence import ENTITY_TYPES, Sentence

OFTEN = 10
FREQUENCY_BANDS = ("never", "rarely", "often")
_LINES_A_TYPE = 100
_SEED = 300


def non_ne(source: Sequence[Sentence]) -> list[int]:
    """The lines in which the tagger finds nothing of any class."""
    return [line for line, one in enumerate(source) if not one.entities and not one.others]


def random300(source: Sequence[Sentence]) -> list[int]:
    """For each type, 100 random lines that have it, or all there are. No line is drawn twice.

    The same lines are drawn in whatever order they come.
    """
    chance = random.Random(_SEED)
    by_text = sorted(range(len(source)), key=lambda line: source[line].text)
    having = [
        [line for line in by_text if any(e.type == type for e in source[line].entities)]
        for type in ENTITY_TYPES
    ]
    drawn: set[int] = set()
    for lines in sorted(having, key=len):
        left = [line for line in lines if line not in drawn]
        drawn.update(chance.sample(left, min(_LINES_A_TYPE, len(left))))
    return sorted(drawn)


def frequency_band(times: int) -> str:
    never, rarely, often = FREQUENCY_BANDS
    if times >= OFTEN:
        return often
    return rarely if times else never


def count_names(names: Collection[str], lines: Iterable[str], language: Language) -> dict[str, int]:
    """How often each name stands in the lines, as it is."""
    find_all = Matcher.of(names, language).find_all
    matches = (match for line in lines for match in find_all(line)) if names else ()
    return Counter(name for match in matches for name in match.values)
