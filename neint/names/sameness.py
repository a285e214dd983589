"""Whether a translation has a reference's name, in any form that a reader would take for it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

import regex
from anyascii import anyascii

from ne_translator.chinese import place_stem, simplified
from ne_translator.names import PART
from neint.languages import Language
from neint.languages.language import Stretch
from neint.names.gazetteer import cities
from neint.names.likeness import are_forms, sound
from neint.names.locating import abbreviation_in, are_other_countries, parts_of, territory_in
from neint.names.readings import SPACED_WORD, Reading, Word
from neint.text.sentence import Place, Span
from neint.text.words import find_whole

_LETTER = regex.compile(r"[\p{L}\p{N}\p{M}]")
_WORDS_TO_REMEMBER = 200_000
_SHORTEST_IN_A_COMPOUND = 5
_LEAST_SHARE_OF_A_DESCRIPTION = 0.6
"""Of its words, as Foreign Ministry has of Ministry of Foreign Affairs."""


def find_same(name: Span, reference: Reading, output: Reading, source: str) -> Stretch | None:
    """Where the output has the name. `source` is the line that both translate."""
    found = _find(name, reference, output, source)
    if found is None or name.type != "LOC" or output.territory_of(*found):
        return found
    # A place that is left as the source has it, as Rome for Rom, only looks like another form.
    text, wanted = output.text[slice(*found)], reference.name(name)
    may_be_a_form = output.language.declines_names and not reference.territory_of(*name[:2])
    is_left = text[0].isupper() and find_whole(text, source) and text not in wanted
    return None if is_left and not find_whole(wanted, source) and not may_be_a_form else found


def _find(name: Span, reference: Reading, output: Reading, source: str) -> Stretch | None:
    if reference.territory_of(name.start, name.end):
        return territory_in(name, reference, output)
    is_copied = reference.name(name) in source
    return (
        _as_written(name, reference, output)
        or _by_words(name, reference, output, is_copied)
        or abbreviation_in(reference.name(name), output)
        or (None if is_copied else _other_name_of_a_city(name, reference, output, source))
    )


@lru_cache(_WORDS_TO_REMEMBER)
def _plain(text: str, language: Language) -> str:
    """Without case, accents, spaces and punctuation."""
    letters = language.lower(language.fold("".join(_LETTER.findall(text))))
    return anyascii(letters) if language.script == "Latn" else simplified(letters)


def _as_written(name: Span, reference: Reading, output: Reading) -> Stretch | None:
    """The same letters, from the start of a word to the end of one."""
    language = output.language
    if not language.separator:
        return _among_characters(_plain(reference.name(name), language), output)
    wanted, words = _plain(reference.name(name), language), output.plain_words
    for at, first in enumerate(words):
        letters = ""
        for last in words[at:]:
            letters += _plain(last.text, language)
            if letters == wanted and not _is_a_small_word(first, last):
                return first.start, last.end
            if not wanted.startswith(letters):
                break
    return None


def _is_a_small_word(first: Place, last: Place) -> bool:
    """As who is, which is not the WHO."""
    return first is last and first.text.islower() and len(first.text) < _SHORTEST_IN_A_COMPOUND


def _among_characters(wanted: str, output: Reading) -> Stretch | None:
    letters, ends = _plain_characters(output.text, output.language)
    if not wanted or (at := letters.find(wanted)) < 0:
        return None
    start, last = bisect_right(ends, at), bisect_left(ends, at + len(wanted))
    end = last + 1 if ends[last] == at + len(wanted) else len(ends)
    is_in_a_country = output.territory_of(start, end)  # as 罗马 is in 罗马尼亚
    return None if is_in_a_country else (start, end)


@lru_cache(maxsize=1)
def _plain_characters(line: str, language: Language) -> tuple[str, list[int]]:
    """The line's plain letters, and the offset among them at which each character ends.

    It is cached because each of a line's names asks for it.
    """
    pieces = [_plain(char, language) for char in line]
    return "".join(pieces), list(accumulate(map(len, pieces)))


def _by_words(name: Span, reference: Reading, output: Reading, is_copied: bool) -> Stretch | None:
    if not output.language.separator:
        return _by_parts(name, reference, output)
    words = parts_of(name, reference)
    is_person = name.type == "PER"
    twins = [
        _form_of(word, reference, output, is_person, is_copied) or _country(word, reference, output)
        for word in words
    ]
    found = [twin for twin in twins if twin]
    if not found:
        return None
    if is_person:
        is_there = _has_the_person(words, twins, reference, output)
    else:
        both = list(zip(words, twins, strict=True))
        rare = [twin for word, twin in both if reference.is_telling(word)]
        countries = [twin for word, twin in both if reference.territory_of(word.start, word.end)]
        has_most = len(found) >= _LEAST_SHARE_OF_A_DESCRIPTION * len(words)
        is_there = all(countries) and (all(rare) if rare else has_most)
    return _extent(found, output) if is_there else None


def _has_the_person(
    words: Sequence[Word], twins: Sequence[Word | None], reference: Reading, output: Reading
) -> bool:
    """A surname will do, at whichever end it stands, unless another name is beside it."""
    if all(twins):
        return True
    if not (surname := twins[-1] or twins[0]):
        return False
    whole = output.whole_name(Span(surname.start, surname.end, "PER"))
    others = [word for word in parts_of(whole, output) if word not in twins]
    lost = [word.text for word, twin in zip(words, twins, strict=True) if not twin]

    def is_short_for_one(word: Word) -> bool:
        return any(one.startswith(word.text) or word.text.startswith(one) for one in lost)

    return all(is_short_for_one(word) or output.is_ordinary(word.text) for word in others)


def _form_of(
    word: Word, reference: Reading, output: Reading, is_person: bool, is_copied: bool
) -> Word | None:
    """A name that had to be transliterated may be spelled in any way that sounds the same."""
    language, wanted = output.language, _plain(word.text, output.language)
    shortest_in_lower_case = _SHORTEST_IN_A_COMPOUND - reference.is_ordinary(word.text)
    may_be_in_lower_case = not is_person and len(wanted) >= shortest_in_lower_case
    may_be_in_a_compound = (
        language.capitalises_nouns and not is_person and len(wanted) >= _SHORTEST_IN_A_COMPOUND
    )

    def is_form(one: Word) -> bool:
        own = _plain(one.text, language)
        if own == wanted or (one.sound == word.sound and not is_copied):
            return True
        starts_alike = own[:2] == wanted[:2] and len(wanted) > 2
        if starts_alike and are_forms(word.text, one.text, language, is_person=is_person):
            return not cities().are_different(word.text, one.text)
        return may_be_in_a_compound and wanted in own

    words = (one for one in output.words if may_be_in_lower_case or not one.text.islower())
    forms = filter(is_form, words)
    return next(
        (one for one in forms if not are_other_countries(word, reference, one, output)), None
    )


def _country(word: Word, reference: Reading, output: Reading) -> Word | None:
    """As US is for the first words of United States Supreme Court."""
    found = territory_in(Span(word.start, word.end, "LOC"), reference, output)
    return output.word(*found) if found else None


def _extent(found: Sequence[Word], output: Reading) -> Stretch:
    """From the first word to the last if they stand together, or else the longest."""
    start, end = min(word.start for word in found), max(word.end for word in found)
    if len(SPACED_WORD.findall(output.text, start, end)) <= 2 * len(found):
        return start, end
    longest = max(found, key=lambda word: len(word.text))
    return longest.start, longest.end


def _by_parts(name: Span, reference: Reading, output: Reading) -> Stretch | None:
    """Without spaces: a surname, a place's stem, or the same sounds in other letters."""
    language, text = output.language, reference.name(name)
    parts = PART.findall(text)
    forms = [place_stem(text), *(parts[-1:] if name.type == "PER" else [])]
    for form in (form for form in dict.fromkeys(forms) if len(form) > 1):
        if found := _among_characters(_plain(form, language), output):
            return found
        heard = sound(form, language)
        for word in output.words:
            if word.sound == heard and not output.territory_of(word.start, word.end):
                return word.start, word.end
    return None


def _other_name_of_a_city(
    name: Span, reference: Reading, output: Reading, source: str
) -> Stretch | None:
    """As Kiev is of Kyiv. The source's own name for it, left untranslated, is none."""
    known = set(cities().other_names(reference.name(name))) if name.type == "LOC" else set()
    return next(_names_among(known, output, source), None)


def _names_among(known: set[str], output: Reading, source: str) -> Iterator[Stretch]:
    for span in output.names if known else ():
        if output.name(span) in known and output.name(span) not in source:
            yield span.start, span.end
