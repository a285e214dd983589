"""Moves the edges of what a translation made of a name, so that just that can be taken out."""

import regex

from ne_translator.names import Name
from neint.languages import Language
from neint.languages.language import Stretch
from neint.names.projecting import units_of

_QUOTED = regex.compile(
    r'''(?|„([^„“”"]+)[“”"]|“([^“”]+)”|«\s*([^«»]+?)\s*»|»([^«»]+)«|"([^"]+)"'''
    r"""|《([^《》]+)》|「([^「」]+)」|『([^『』]+)』|〈([^〈〉]+)〉|\*([^*]+)\*"""
    r"""|(?<!\w)['‘‚]([^'‘’]+)['‘’](?![\p{Latin}\p{Cyrillic}]))"""
)
_END_OF_A_SENTENCE = regex.compile(r"(?r)[\s.,?!。？！؟]*")
_MOST_IN_QUOTES = 3
"""As times the length of the name. A longer quotation says more than a name."""
_BRACKETS = (("(", ")"), ("（", "）"), ("[", "]"))
_JOINERS = ("-", "·", "・", "‧", "＝")
_APOSTROPHES = ("'", "’")
_LONGEST_SMALL_WORD = 3


def whole(found: Stretch, text: str, entry: Name, language: Language, *, is_term: bool) -> Stretch:
    """Words beside the old name go with it, if the new one or the source's has them too."""
    name, both = entry.target, f"{entry.source} {entry.target}"
    if not is_term and (quoted := _quoted(found, text, name)):
        return quoted
    units = units_of(text, language, cuts_compounds=is_term)
    inside = [at for at, (start, end) in enumerate(units) if start < found[1] and found[0] < end]
    if not inside:
        return found
    line = _Line(text, units, language)
    first, last = line.without_grammar(inside[0], inside[-1], is_term=is_term)
    if not is_term:
        first, last = line.joined(first, -1), line.joined(last, 1)
    wanted = {
        _root(both[start:end], language)
        for start, end in units_of(both, language, cuts_compounds=is_term)
    }
    wanted -= {_root(line.word(at), language) for at in range(first, last + 1)}
    first, last = line.repeated(first, -1, wanted), line.repeated(last, 1, wanted)
    return _with_brackets_closed(units[first][0], units[last][1], text)


def is_quoted(stretch: Stretch, text: str) -> bool:
    return any(quote.start(1) == stretch[0] for quote in _QUOTED.finditer(text))


def _quoted(found: Stretch, text: str, name: str) -> Stretch | None:
    """A title in quotes is all of a piece."""
    for quote in _QUOTED.finditer(text):
        start, end = quote.span(1)
        is_short = end - start <= _MOST_IN_QUOTES * max(len(name), found[1] - found[0])
        is_all_the_line = end - start > len(text.strip()) - len('"".')
        if start < found[1] and found[0] < end and is_short and not is_all_the_line:
            # The sentence's own mark may stand inside the quotes.
            closing = _END_OF_A_SENTENCE.match(text, start, end)
            return start, closing.start() if closing and name[-1].isalnum() else end
    return None


def _root(word: str, language: Language) -> str:
    return language.lemma(word) or language.lower(word)


def _with_brackets_closed(start: int, end: int, text: str) -> Stretch:
    for opening, closing in _BRACKETS:
        if text.count(opening, start, end) > text.count(closing, start, end):
            is_next = text.startswith(closing, end)
            end = end + 1 if is_next else len(text[: text.rindex(opening, start, end)].rstrip())
        elif text.count(opening, start, end) < text.count(closing, start, end):
            end = text.index(closing, start, end)
    return start, end


class _Line:
    def __init__(self, text: str, units: list[Stretch], language: Language) -> None:
        self._text, self._units, self._language = text, units, language

    def word(self, at: int) -> str:
        return self._text[slice(*self._units[at])]

    def _gap(self, at: int, step: int) -> str | None:
        """What parts a unit from the next one in a direction. None at the end of the line."""
        first, second = sorted((at, at + step))
        if first < 0 or second >= len(self._units):
            return None
        return self._text[self._units[first][1] : self._units[second][0]]

    def _is_particle(self, at: int) -> bool:
        language, word = self._language, self.word(at)
        if self._gap(at, -1) in _APOSTROPHES:
            return bool(regex.fullmatch(language.after_apostrophe, word))
        is_apart = language.separator and self._gap(at, -1) == self._gap(at, 1) == " "
        return not is_apart and bool(regex.fullmatch(language.particles, word))

    def _is_small(self, at: int) -> bool:
        word = self.word(at)
        is_short = len(word) <= _LONGEST_SMALL_WORD or word in self._language.linking_words
        is_a_part = self._language.separator and self._gap(at, -1) in ("", *_APOSTROPHES)
        return word.islower() and is_short and not is_a_part

    def _is_article(self, at: int) -> bool:
        """One with a capital is a title's own, unless a sentence starts with it."""
        word = self.word(at).lower() if at == 0 else self.word(at)
        return any(word in row.forms.values() for row in self._language.article_forms)

    def without_grammar(self, first: int, last: int, *, is_term: bool) -> tuple[int, int]:
        while first < last and (self._is_particle(last) or (self._is_small(last) and not is_term)):
            last -= 1
        while first < last and (
            self._is_small(first)
            or self._is_article(first)
            or (self._is_particle(first) and self._language.direction == "ltr")
        ):
            first += 1
        return first, last

    def joined(self, at: int, step: int) -> int:
        """Go on over the words that hyphens and dots join to a name."""
        while self._gap(at, step) in _JOINERS or (step > 0 and self._goes_on(at)):
            at += step
        return at

    def _goes_on(self, at: int) -> bool:
        """Past an apostrophe, as Qur'an does."""
        return self._gap(at, 1) in _APOSTROPHES and not self._is_particle(at + 1)

    def repeated(self, at: int, step: int, wanted: set[str]) -> int:
        """Go on to the last neighbour with one of these roots. Small words may stand between."""
        edge = at
        while self._gap(at, step) in ("", " ", *_APOSTROPHES, *_JOINERS):
            at += step
            if self._is_small(at) or self._is_particle(at) or self._is_article(at):
                continue
            if (root := _root(self.word(at), self._language)) not in wanted:
                break
            wanted.remove(root)
            edge = at
        return edge
