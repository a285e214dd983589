"""What Russian and Ukrainian share: pymorphy declines their names, known or not."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from typing import Any, ClassVar

import regex

from neint.languages.language import Language, Likeness
from neint.languages.morphology import analyses
from neint.languages.slots import Slot

_WORD = regex.compile(r"\p{Cyrillic}[\p{Cyrillic}'’]*(?:-\p{Cyrillic}+)*")
_PROPER = {"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"}
_NOMINATIVE = frozenset({"nomn"})
_VERBS = {"INFN", "VERB", "GRND", "PRTF", "PRTS"}
_ADJECTIVES = {"ADJF", "PRTF"}
_LAST_WORDS = regex.compile(rf"(?r)(?:({_WORD.pattern}) +){{0,3}}")
_IF_GOVERNED = 20
"""How much likelier a case is if the word before asks for it."""
_SAME_CASE = {"loc2": "loct", "gen2": "gent", "acc2": "accs"}
_WORDS_TO_REMEMBER = 20_000


class Declining(Language):
    prepositions: ClassVar[Mapping[str, str]] = {}
    """For each case, those that take it. One that takes several is first under the likeliest."""

    def knows(self, word: str) -> bool:
        return any(one.is_known for one in analyses(self.code, word))

    def likeness(self, word: str, base: str) -> Likeness:
        """A name keeps its number and gender. So Иванов is no form of Иван."""
        if word.lower() in _forms(base, self):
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
        listed = (_in_form(word, one.normalized) for one in nouns)
        return [*super().possible_bases(word), *listed]

    def base_forms(self, names: Iterable[tuple[str, str]], lines: Sequence[str]) -> Iterator[str]:
        for name, type in names:
            words = _WORD.findall(name)
            if len(words) == 1 and type != "PER" and self.is_adjective(words[0]):
                yield ""
                continue
            changed = iter(self._of_person(words) if type == "PER" else self._of_phrase(words))
            yield _WORD.sub(lambda _: next(changed), name)  # noqa: B023  (it is used at once)

    def fit(self, name: str, slot: Slot, *, is_person: bool, is_term: bool) -> Slot | None:
        words, old = _WORD.findall(name), _WORD.findall(slot.name)
        if not words:
            return slot._replace(name=name)
        first = analyses(self.code, words[0])[0]
        if name.islower() and first.tag.POS == "INFN":
            verbs = (one for word in old for one in analyses(self.code, word)[:2])
            model = next((one for one in verbs if one.tag.POS in _VERBS), None)
            verb = model and _conjugated(first, model.tag)
            return slot._replace(name=name.replace(words[0], verb, 1)) if verb else None
        earlier = list(_LAST_WORDS.match(slot.before).spans(1))
        nearest = [slot.before[start:end] for start, end in earlier]
        model = self._model(old, nearest)
        was_a_verb = old and analyses(self.code, old[0])[0].tag.POS in _VERBS - _ADJECTIVES
        was_an_adjective = model and model.tag.POS in _ADJECTIVES
        if name.islower() and (was_a_verb or (was_an_adjective and first.tag.POS == "NOUN")):
            return None
        case = model.tag.case if model else self._governed(nearest)[0]
        form = {_SAME_CASE.get(case, case)}
        # A term has the number of its place, unless it is listed in the plural. A name has its own.
        if model and is_term and first.tag.number != "plur":
            form |= {model.tag.number} - {None}
        if model and len(words) == 1 and first.tag.POS == model.tag.POS == "ADJF":
            changed = [_in_form(words[0], first, form | ({model.tag.gender} - {None}))]
        else:
            changed = (self._of_person if is_person else self._of_phrase)(words, form)
        before = self._agreeing(slot.before, earlier, model, words) if model else slot.before
        forms = iter(changed)
        return Slot(before, _WORD.sub(lambda _: next(forms), name), slot.after)

    def _governed(self, earlier: Sequence[str]) -> list[str]:
        """The cases that the words before a name allow, the nearest word first."""
        for word in earlier:
            cases = [case for case, of in self.prepositions.items() if word.lower() in of.split()]
            tag = analyses(self.code, word)[0].tag
            if cases or tag.POS not in _ADJECTIVES:
                return cases or ["accs" if "tran" in tag else "gent" if "NOUN" in tag else "nomn"]
        return ["nomn"]

    def _model(self, old: Sequence[str], earlier: Sequence[str]) -> Any:
        """The reading of the old name's first noun that best suits the words around it."""
        cases, nearest = self._governed(earlier), (analyses(self.code, one) for one in earlier[:1])
        adjectives = [readings for readings in nearest if readings[0].tag.POS in _ADJECTIVES]

        def rank(reading: Any) -> tuple[int, float]:
            agreeing = sum(any(_concord(one.tag, reading.tag) for one in own) for own in adjectives)
            case = _SAME_CASE.get(reading.tag.case, reading.tag.case)
            return agreeing, reading.score * (_IF_GOVERNED if case in cases else 1)

        for word in old:
            readings = [one for one in analyses(self.code, word) if one.tag.case]
            if readings and (readings[0].tag.POS == "NOUN" or word is old[-1]):
                return max(readings, key=rank)
            adjectives.append(readings)
        return None

    def _agreeing(
        self, before: str, earlier: Sequence[tuple[int, int]], model: Any, words: Sequence[str]
    ) -> str:
        """The text before a name, with its adjectives in the new noun's gender."""
        nouns = (one for word in words for one in analyses(self.code, word)[:1])
        noun = next((one.tag for one in nouns if one.tag.POS == "NOUN"), None)
        if not (noun and noun.gender) or model.tag.number == "plur":
            return before
        form = {noun.gender, model.tag.case, "sing"}
        form |= {noun.animacy} if model.tag.case == "accs" and noun.gender == "masc" else set()
        for start, end in earlier:
            readings = analyses(self.code, before[start:end])
            agreeing = [one for one in readings if _concord(one.tag, model.tag)]
            may_be_a_subject = any(one.tag.POS == "NPRO" for one in readings)  # as это is
            if noun.gender == model.tag.gender or may_be_a_subject or not agreeing:
                break
            if not (adjectives := [one for one in agreeing if one.tag.POS in _ADJECTIVES]):
                break
            before = (
                before[:start] + _in_form(before[start:end], adjectives[0], form) + before[end:]
            )
        return before

    def is_adjective(self, word: str) -> bool:
        """Such as Иркутской, of which a tagger has left out the noun."""
        readings = analyses(self.code, word)
        may_be_one = any(one.tag.POS == "ADJF" for one in readings[:2])
        return may_be_one and not any(map(_is_place, readings))

    def _of_person(self, words: list[str], form: Set[str] = _NOMINATIVE) -> list[str]:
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
            _in_form(word, max(readings, key=_weight), form) if readings else word
            for word, readings in zip(words, agreeing, strict=True)
        ]

    def _singulars(self, word: str) -> list[Any]:
        readings = analyses(self.code, word)
        return [one for one in readings if one.tag.case and one.tag.number != "plur"]

    def _of_phrase(self, words: list[str], form: Set[str] = _NOMINATIVE) -> list[str]:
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
                    both = zip(words, [*adjectives, noun], strict=False)
                    changed[: head + 1] = (_in_form(*one, form, noun.tag.animacy) for one in both)
                    break
            break
        return changed


@lru_cache(_WORDS_TO_REMEMBER)
def _forms(base: str, language: Language) -> frozenset[str]:
    """In lower case. A term has all its forms."""
    readings = analyses(language.code, base)
    if not base.islower():
        readings = [one for one in readings if one.tag.case == "nomn"] or readings
    return frozenset(
        language.fold(form.word)
        for reading in readings
        for form in reading.lexeme
        if base.islower() or _agree(form.tag, reading.tag)
    )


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


def _conjugated(verb: Any, model: Any) -> str | None:
    """In the form of another verb, if it has that form."""
    form = {model.POS, model.mood, model.number, model.person, model.gender, model.case}
    form |= {model.voice, model.involvement, "past" if model.tense == "past" else None}
    inflected = verb.inflect(form - {None})
    return inflected.word.replace("ё", "е") if inflected else None


def _in_form(word: str, reading: Any, form: Set[str] = _NOMINATIVE, animacy: str = "") -> str:
    """With the word's own capitals and its own spelling, as far as the two forms agree."""
    # An adjective's accusative depends on whether its noun is a living thing.
    may_differ = "accs" in form and (reading.tag.gender == "masc" or "plur" in form)
    inflected = may_differ and animacy and reading.inflect({*form, animacy})
    inflected = inflected or reading.inflect(set(form))
    if inflected is None or word.isupper():
        return word
    changed = inflected.word if "ё" in word.lower() else inflected.word.replace("ё", "е")
    if word.count("-") == changed.count("-") == 1:  # the first half stays, as in Абу-Даби
        changed = f"{word.partition('-')[0]}-{changed.partition('-')[2]}"
    cases = word.ljust(len(changed))
    return "".join(new.upper() if old.isupper() else new for new, old in zip(changed, cases))  # noqa: B905
