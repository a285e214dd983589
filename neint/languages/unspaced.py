"""The defaults for a script that puts no space between words, where a segmenter has to tell."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import accumulate
from typing import ClassVar

from neint.languages.language import Language

UNSPACED_SCRIPTS = {"Hans", "Hant", "Jpan", "Khmr", "Laoo", "Mymr", "Thai"}


class Unspaced(Language):
    separator = ""
    bleu_tokeniser = "char"
    names_inflect = False

    longest_by_chance: ClassVar[int] = 5
    """No longer name is spelled by the end of one word and the start of the next."""

    def segment(self, text: str) -> list[str]:
        from icu4py.breakers import WordBreaker

        return list(WordBreaker(text, self.code))

    def stands_alone(self, text: str, start: int, end: int) -> bool:
        """A segmenter does not know every name, so its words may also cut through a real one."""
        edges = _edges(self, text)
        first, last = bisect_right(edges, start) - 1, bisect_left(edges, end)
        before, after = text[edges[first] : start], text[end : edges[last]]
        if not before and not after:
            return True
        if last == first + 1:  # the name is inside one word
            return self.is_compound(before, after)
        if end - start > self.longest_by_chance:
            return True
        # The reading with fewer words is the likelier one. A rest may join the word beside it.
        first, last = max(first - 1, 0), min(last + 1, len(edges) - 1)
        rests = text[edges[first] : start], text[end : edges[last]]
        return 1 + sum(len(self.segment(rest)) for rest in rests) < last - first

    def is_compound(self, before: str, after: str) -> bool:
        """Whether what a longer word adds to a name, on either side, is a word itself."""
        return all(
            len(rest) > 1 and self.segment(rest) == [rest] for rest in (before, after) if rest
        )


@lru_cache(maxsize=1)
def _edges(language: Language, text: str) -> list[int]:
    """Of all its words. A line is asked about once for each name in it."""
    return [0, *accumulate(map(len, language.segment(text)))]
