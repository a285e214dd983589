"""The defaults for a script that puts no space between words, where a segmenter has to tell."""

from itertools import accumulate
from typing import ClassVar

from neint.languages.language import Language

UNSPACED_SCRIPTS = {"Hans", "Hant", "Jpan", "Khmr", "Laoo", "Mymr", "Thai"}


class Unspaced(Language):
    separator = ""
    bleu_tokeniser = "char"
    names_inflect = False

    longest_word: ClassVar[int] = 20
    """So many characters on each side of a name are enough to segment."""
    longest_by_chance: ClassVar[int] = 5
    """No longer name is spelled by the end of one word and the start of the next."""

    def segment(self, text: str) -> list[str]:
        from icu4py.breakers import WordBreaker

        return list(WordBreaker(text, self.code))

    def stands_alone(self, text: str, start: int, end: int) -> bool:
        """A segmenter does not know every name, so its words may also cut through a real one."""
        before = text[max(0, start - self.longest_word) : start]
        after = text[end : end + self.longest_word]
        window = before + text[start:end] + after
        left, right = len(before), len(window) - len(after)

        words = self.segment(window)
        edges = [0, *accumulate(map(len, words))]
        if left in edges and right in edges:
            return True
        first = max(edge for edge in edges if edge <= left)
        last = min(edge for edge in edges if edge >= right)
        if edges.index(last) == edges.index(first) + 1:  # the name is inside one word
            return self.is_compound(window[first:left], window[right:last])
        if end - start > self.longest_by_chance:
            return True
        # The reading with fewer words is the likelier one.
        return len(self.segment(before)) + 1 + len(self.segment(after)) < len(words)

    def is_compound(self, before: str, after: str) -> bool:
        """Whether what a longer word adds to a name, on either side, is a word itself."""
        return all(
            len(rest) > 1 and self.segment(rest) == [rest] for rest in (before, after) if rest
        )
