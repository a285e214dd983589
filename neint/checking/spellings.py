"""Names that are recognisably there, and still spelled wrongly or in two ways."""

from collections import defaultdict
from collections.abc import Iterator

from neint.checking.findings import Finding
from neint.languages import Pair
from neint.names.likeness import are_forms
from neint.names.locating import parts_of, twin_of
from neint.names.readings import Reading
from neint.text.sentence import Place, Span

_LEAST_ALIKE = 0.75
"""Of a word and its spelling in the translation, if that is to count as one."""
_SHORTEST_WORD = 4
"""In sounds."""


def is_misspelt(name: Span, source: Reading, target: Reading) -> bool:
    """Whether a person's name could be copied, and sounds different, as Johnston for Johnson.

    Each language has its own spelling of the same sounds, as in Putin and Poutine.
    """
    languages = source.language, target.language
    if name.type != "PER" or source.language.scripts != target.language.scripts:
        return False
    if source.territory_of(name.start, name.end):
        return False
    words = [word for word in parts_of(name, source) if len(word.text) > 1]
    twins = [twin_of(word, source, target) for word in words]
    for twin in filter(None, twins):
        is_a_form = any(
            are_forms(twin.own.text, twin.other.text, language, is_person=True)
            for language in languages
        )
        may_be_inflected = any(language.declines_names for language in languages)
        sounds_the_same = twin.own.sound.removesuffix("e") == twin.other.sound.removesuffix("e")
        if not sounds_the_same and not (is_a_form or may_be_inflected or twin.other.text.islower()):
            return True
    found = [twin.other for twin in twins if twin]
    if not found or all(twins):
        return False
    # A first name may be left out, but not replaced.
    whole = target.whole_name(Span(found[-1].start, found[-1].end, "PER"))
    lost = [word for word, twin in zip(words, twins, strict=True) if not twin]
    new = [word for word in parts_of(whole, target) if not twin_of(word, target, source)]
    return (
        whole.type == "PER"
        and len(new) == len(lost)
        and all(
            len(word.text) > 1 and target.language.may_be_a_persons_name(word.text) for word in new
        )
    )


class Spellings:
    """How a document's translation spells each word of its people and places."""

    def __init__(self, pair: Pair) -> None:
        self._pair = pair
        self._found: dict[tuple[str, bool], list[Finding]] = defaultdict(list)

    def add(self, line: int, name: Span, source: Reading, target: Reading) -> None:
        if name.type not in ("PER", "LOC") or source.territory_of(name.start, name.end):
            return
        for word in parts_of(name, source):
            twin = twin_of(word, source, target) if len(word.sound) >= _SHORTEST_WORD else None
            if twin and twin.likeness >= _LEAST_ALIKE and twin.other.is_name_like:
                is_foreign = not self._pair.target.is_script_of(twin.other.text)
                if not is_foreign:
                    places = Place(*word[:3]), Place(*twin.other[:3])
                    self._found[word.text, name.type == "PER"].append(
                        Finding(line, "inconsistent", *places)
                    )

    def strays(self) -> Iterator[Finding]:
        """Each use of another spelling than the most frequent one. Of equals, the first counts."""
        for (word, is_person), uses in self._found.items():
            spellings = [use.target.text for use in uses if use.target]
            kin = {
                one: [
                    other
                    for other in spellings
                    if are_forms(one, other, self._pair.target, is_person=is_person)
                ]
                for one in dict.fromkeys(spellings)
            }
            usual = max(kin, key=lambda one: (len(kin[one]), one == word))
            accepted = {form for one in set(kin[usual]) for form in kin[one]}
            for use in uses:
                if use.target and use.target.text not in accepted:
                    yield use._replace(expected=(min(kin[usual], key=len),))
