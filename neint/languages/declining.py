"""What Russian and Ukrainian share: pymorphy declines their names, known or not."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import regex

from neint.languages.language import Language, Likeness
from neint.languages.morphology import analyses

_WORD = regex.compile(r"\p{Cyrillic}[\p{Cyrillic}'’]*(?:-\p{Cyrillic}+)*")
_PROPER = {"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"}


class Declining(Language):
    def knows(self, word: str) -> bool:
        return any(one.is_known for one in analyses(self.code, word))

    def likeness(self, word: str, base: str) -> Likeness:
        """A name keeps its number and gender. So Иванов is no form of Иван."""
        readings = analyses(self.code, base)
        nominatives = [one for one in readings if one.tag.case == "nomn"]
        for reading in readings if base.islower() else nominatives or readings:
            for form in reading.lexeme:
                is_allowed = base.islower() or _agree(form.tag, reading.tag)
                if is_allowed and self.fold(form.word) == word.lower():
                    return Likeness.FORM
        if base.islower():
            return super().likeness(word, base)
        # An unknown name's forms are guessed from its end, which may go better from the form.
        guesses = (one for one in analyses(self.code, word) if not one.is_known)
        singulars = (one for one in guesses if one.tag.number != "plur")
        is_form = any(one.normal_form == base.lower() for one in singulars)
        return Likeness.FORM if is_form else Likeness.NONE

    def possible_bases(self, word: str) -> list[str]:
        nouns = (one for one in analyses(self.code, word) if one.tag.POS == "NOUN")
        listed = (_in_nominative(word, one.normalized) for one in nouns)
        return [*super().possible_bases(word), *listed]

    def base_forms(self, names: Iterable[tuple[str, str]], lines: Sequence[str]) -> Iterator[str]:
        for name, type in names:
            words = _WORD.findall(name)
            if len(words) == 1 and type != "PER" and self._is_adjective(words[0]):
                yield ""
                continue
            changed = iter(self._of_person(words) if type == "PER" else self._of_phrase(words))
            yield _WORD.sub(lambda _: next(changed), name)  # noqa: B023  (it is used at once)

    def _is_adjective(self, word: str) -> bool:
        """Such as Иркутской, of which a tagger has left out the noun."""
        readings = analyses(self.code, word)
        may_be_one = any(one.tag.POS == "ADJF" for one in readings[:2])
        return may_be_one and not any(map(_is_place, readings))

    def _of_person(self, words: list[str]) -> list[str]:
        """All the words of a person's name are in one case and gender, if they decline at all."""
        options = [self._singulars(word) for word in words]

        def support(tag: Any) -> tuple[float, bool]:
            scores = (
                max((_weight(one) for one in readings if _concord(one.tag, tag)), default=0)
                for readings in options
            )
            return sum(scores), tag.case == "nomn"

        best = max((one.tag for readings in options for one in readings), key=support, default=None)
        agreeing = ([one for one in readings if _concord(one.tag, best)] for readings in options)
        return [
            _in_nominative(word, max(readings, key=_weight)) if readings else word
            for word, readings in zip(words, agreeing, strict=True)
        ]

    def _singulars(self, word: str) -> list[Any]:
        readings = analyses(self.code, word)
        return [one for one in readings if one.tag.case and one.tag.number != "plur"]

    def _of_phrase(self, words: list[str]) -> list[str]:
        """The first noun and the adjectives before it change. What follows depends on the noun."""
        readings = [analyses(self.code, word) for word in words]
        changed = list(words)
        for head, options in enumerate(readings):
            is_last = head == len(words) - 1
            if not is_last and any(one.tag.POS in ("ADJF", "PRTF") for one in options):
                continue
            nouns = [one for one in options if one.tag.POS == "NOUN"]
            for noun in sorted(nouns, key=_rank_as_a_head, reverse=True):
                adjectives = [
                    next((one for one in before if _concord(one.tag, noun.tag)), None)
                    for before in readings[:head]
                ]
                if all(adjectives):
                    changed[: head + 1] = map(_in_nominative, words, [*adjectives, noun])
                    break
            break
        return changed


def _agree(first: Any, second: Any) -> bool:
    """In number, and in gender where both have one."""
    genders = {first.gender, second.gender} - {None}
    is_plural = first.number == "plur"
    return is_plural == (second.number == "plur") and (is_plural or len(genders) < 2)


def _concord(first: Any, second: Any) -> bool:
    return first.case == second.case and _agree(first, second)


def _is_place(reading: Any) -> bool:
    return reading.is_known and "Geox" in reading.tag.grammemes


def _rank_as_a_head(reading: Any) -> tuple[bool, bool, float, bool]:
    """In the name of a place or an organisation."""
    is_thing = "anim" not in reading.tag.grammemes
    return _is_place(reading), is_thing, _weight(reading), reading.tag.case == "nomn"


def _weight(reading: Any) -> float:
    """A reading as a known name beats any other. Of those, the nominative is the safest guess."""
    is_name = reading.is_known and not _PROPER.isdisjoint(reading.tag.grammemes)
    is_listed_so = reading.tag.case == "nomn" and reading.tag.number != "plur"
    return 2 + is_listed_so if is_name else reading.score


def _in_nominative(word: str, reading: Any) -> str:
    """With the word's own capitals and its own spelling, as far as the two forms agree."""
    nominative = reading.inflect({"nomn"})
    if nominative is None or word.isupper():
        return word
    changed = nominative.word if "ё" in word.lower() else nominative.word.replace("ё", "е")
    if word.count("-") == changed.count("-") == 1:  # the first half stays, as in Абу-Даби
        changed = f"{word.partition('-')[0]}-{changed.partition('-')[2]}"
    cases = word.ljust(len(changed))
    return "".join(new.upper() if old.isupper() else new for new, old in zip(changed, cases))  # noqa: B905
