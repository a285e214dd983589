"""Finds where another line has a name, by what is known and by its spelling. It needs no model."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ne_translator.chinese import conventional_place, place_stem, simplified, surname_of
from ne_translator.names import PART
from neint.languages import Language
from neint.languages.language import Stretch
from neint.names.gazetteer import cities, territories_in
from neint.names.likeness import (
    AS_A_FORM,
    by_consonants,
    by_letters,
    faint_likeness,
    skeleton,
    sound,
)
from neint.names.readings import SPACED_WORD, Reading, Word
from neint.text.sentence import Span

_LEAST_ALIKE = 0.7
_LONG, _LEAST_ALIKE_IF_LONG = 8, 0.6
_LEAST_ALIKE_IF_LEFT_OVER = 0.8
_LEAST_ALIKE_IF_ORDINARY = 0.85
"""Where either word may well be no name."""
_LEAST_LETTERS_BESIDE_CONSONANTS = 0.4
_LONGEST_BY_CHANCE = 3
"""In sounds. Words as short are the same or not, and nothing between."""
_NAMES_TO_REMEMBER = 20_000


class Twins(NamedTuple):
    """A word of a name, and the word that spells it in the other line."""

    own: Word
    other: Word
    likeness: float


def locate(name: Span, own: Reading, other: Reading) -> Span | None:
    """The stretch of `other` that has the name, or the word that tells it from other names."""
    found = (
        territory_in(name, own, other)
        or _spelled(name, own, other)
        or _city(own.name(name), own, other)
        or abbreviation_in(own.name(name), other)
    )
    return Span(*found, name.type) if found else None


def twin_of(word: Word, own: Reading, other: Reading) -> Twins | None:
    """The likest word of the other line, if any is alike enough to be the same name."""
    twins = [
        Twins(word, one, likeness)
        for one in other.words_like(word)
        if (likeness := _likeness(word, own, one, other))
    ]
    ranked = sorted(
        twins, key=lambda one: (-one.likeness, -one.other.is_name_like, -len(one.other.text))
    )
    return next((one for one in ranked if not _are_other_places(one, own, other)), None)


def faintly_like(name: Span, own: Reading, other: Reading, taken: Sequence[Span]) -> Span | None:
    """A name-like word that no other name has taken, and that may be this one in another script.

    So many words are as alike as Shaw and Шоу that this serves only when others are ruled out.
    """
    if own.language.scripts == other.language.scripts or own.territory_of(name.start, name.end):
        return None
    free = [
        word
        for word in other.words
        if other.looks_foreign(word)
        and not any(map(Span(word.start, word.end, "").overlaps, taken))
    ]
    pairs = [
        (word, twin) for word in _telling_words(name, own) for twin in free if word.is_name_like
    ]
    scored = [
        (faint_likeness(word.sound, twin.sound), twin.start, twin.end) for word, twin in pairs
    ]
    likeness, start, end = max(scored, default=(0, 0, 0))
    return Span(start, end, name.type) if likeness >= _LEAST_ALIKE_IF_LEFT_OVER else None


def parts_of(name: Span, own: Reading) -> list[Word]:
    """The words of a name. In a script without spaces, what stands between its dots."""
    if own.language.separator:
        words = SPACED_WORD.finditer(own.text, name.start, name.end)
        return [own.word(*word.span()) for word in words if not word[0].islower()]
    return [own.word(*part.span()) for part in PART.finditer(own.text, name.start, name.end)]


def _spelled(name: Span, own: Reading, other: Reading) -> Stretch | None:
    text = own.name(name)
    is_one_word = SPACED_WORD.fullmatch(text)  # it might be found inside another
    if not is_one_word and (at := other.text.find(text)) >= 0:
        return at, at + len(text)
    words = _telling_words(name, own)
    if own.language.separator and not other.language.separator:  # there it may be one word
        words = [*words, own.word(name.start, name.end)]
    twins = (twin_of(word, own, other) for word in words)
    return next(((one.other.start, one.other.end) for one in twins if one), None)


def _telling_words(name: Span, own: Reading) -> list[Word]:
    """Any one of these shows that a line has the name. A first name does not, nor does Bank."""
    parts = parts_of(name, own)
    if not own.language.separator:
        return [*parts[::-1], *_inner_words(name, own)]
    if len(parts) < 2:
        return parts
    telling = list(filter(own.is_telling, parts))
    if name.type == "PER":
        return [parts[-1], *(word for word in telling if word is not parts[0])]
    return telling


def _inner_words(name: Span, own: Reading) -> Iterator[Word]:
    """Of a name without spaces: its stem, a person's two halves, and words that spell a sound."""
    text = own.name(name)
    yield own.word(name.start, name.start + len(place_stem(text)))
    if name.type == "PER" and own.language.has_chinese_names and (surname := surname_of(text)):
        yield own.word(name.start, name.start + len(surname))
    for word in own.words:
        is_inside = name.start <= word.start and word.end <= name.end and len(word.text) > 1
        if is_inside and not own.territory_of(word.start, word.end):
            yield word._replace(is_name_like=own.spells_a_sound(word.text))


def _likeness(word: Word, own: Reading, twin: Word, other: Reading) -> float:
    """0 unless they are alike enough to be one name."""
    letters = by_letters(word.sound, twin.sound)
    are_name_like = word.is_name_like and twin.is_name_like
    if not are_name_like and letters < _LEAST_ALIKE_IF_ORDINARY:
        return 0
    is_short = min(len(word.sound), len(twin.sound)) <= _LONGEST_BY_CHANCE
    if letters == 1:
        return 0 if is_short and not twin.is_name_like and len(twin.text) != 2 else 1
    if not are_name_like:
        return 0 if is_short else letters
    if word.text.isupper() and twin.text.isupper():  # the GDPR is the RGPD in French
        return _LEAST_ALIKE if sorted(word.sound) == sorted(twin.sound) else 0
    if own.language.scripts == other.language.scripts:
        return letters if letters >= _LEAST_ALIKE else 0
    ours, theirs = skeleton(word.text, own.language), skeleton(twin.text, other.language)
    starts_alike = ours[:1] == theirs[:1] or word.sound[0] == twin.sound[0]
    if not starts_alike or letters < _LEAST_LETTERS_BESIDE_CONSONANTS:
        return 0
    alike = max(letters, by_consonants(ours, theirs))
    is_long = min(len(word.sound), len(twin.sound)) >= _LONG
    return alike if alike >= (_LEAST_ALIKE_IF_LONG if is_long else _LEAST_ALIKE) else 0


def _are_other_places(twins: Twins, own: Reading, other: Reading) -> bool:
    if are_other_countries(twins.own, own, twins.other, other):
        return True
    is_doubtful = twins.likeness < 1 and twins.own.is_name_like and twins.other.is_name_like
    return is_doubtful and cities().are_different(twins.own.text, twins.other.text)


def are_other_countries(
    ours: Span | Word, own: Reading, theirs: Span | Word, other: Reading
) -> bool:
    """As Niger and Nigeria are, or North Korea and South Korea. Regions overlap, and never are."""
    first = own.territory_of(ours.start, ours.end)
    second = other.territory_of(theirs.start, theirs.end)
    has_a_country = any(code.isalpha() for code in first | second)
    return bool(first and second) and has_a_country and first.isdisjoint(second)


def territory_in(name: Span, own: Reading, other: Reading) -> Stretch | None:
    if not (codes := own.territory_of(name.start, name.end)):
        return None
    for one in other.territories:
        if not codes.isdisjoint(one.codes):
            return one.start, one.end
    known = territories_in(other.language)
    names = [
        name for code in sorted(codes) for name in (*known.names(code), *known.adjectives(code))
    ]
    return next((at for at in _places_of(names, other) if not other.territory_of(*at)), None)


def _city(name: str, own: Reading, other: Reading) -> Stretch | None:
    names = _names_of_city(name, own.language)
    places = _places_of(filter(other.language.is_script_of, names), other)
    return next((at for at in places if not other.text[at[0]].islower()), None)


@lru_cache(_NAMES_TO_REMEMBER)
def _names_of_city(name: str, language: Language) -> list[str]:
    """All its names in any language, or none if no city is called so. The name may be inflected."""
    names = cities().other_names(name)
    if not names:
        bases = [language.lemma(name) or name, *language.possible_bases(name)]
        names = next(filter(None, map(cities().other_names, bases)), [])
    return [*filter(None, [conventional_place(simplified(name))]), *names]


def _places_of(names: Iterable[str], other: Reading) -> Iterator[Stretch]:
    """Where the line has one of the names, with any ending."""
    is_unspaced = not other.language.separator
    for name in names:
        if is_unspaced or " " in name:
            if (at := other.text.find(name)) >= 0:
                yield at, at + len(name)
        elif not name.isupper() and (wanted := sound(name, other.language)):
            for word in other.words:
                if word.sound[:2] == wanted[:2] and by_letters(wanted, word.sound) >= AS_A_FORM:
                    yield word.start, word.end


def abbreviation_in(name: str, other: Reading) -> Stretch | None:
    for one in other.names:
        if abbreviates(name, other.name(one)) or abbreviates(other.name(one), name):
            return one.start, one.end
    return None


def abbreviates(short: str, full: str) -> bool:
    """Whether one is the other's initials, with or without those of its small words."""
    letters = short.replace(".", "")
    if not letters.isupper() or len(words := SPACED_WORD.findall(full)) < 2:
        return False
    initials = "".join(word[0] for word in words)
    return letters in (initials.upper(), "".join(filter(str.isupper, initials)))
