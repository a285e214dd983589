import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from neint.languages import morphology
from neint.languages.language import Language, Likeness, Stretch

_ADJECTIVE_ENDING = re.compile(r"e[mnrs]?$")
_SHORTEST_PART = 3
_LONGEST_COMPOUND = 60
_LINK = "s"
"""It joins the parts of a compound, as in Zuordnungsdatei."""
_AFTER_ARTICLE = re.compile(r"\b([Dd]er|[Dd]ie|[Dd]as|[Dd]en) (?:\w+en? )?([A-ZÄÖÜ][\w-]+)")
_PLACES = {
    "US": "USA|US|Amerika",
    "GB": "Großbritannien|UK",
    "CZ": "Tschechische Republik",
    "NL": "Holland",
    "KR": "Korea",
    "HK": "Hongkong",
    "MO": "Macau",
    "BY": "Weißrussland",
    "MD": "Moldau|Moldawien",
    "PS": "Palästina",
    "VA": "Vatikan",
    "DE": "Bundesrepublik",
    "EU": "EU",
    "UN": "UN|UNO",
}


class German(Language):
    articles = "de[rmns]|die|das|Der|Die|Das"  # Den Haag and Des Moines keep theirs
    titles = r"Herrn?|Frau|Dr\.?|Prof\.?"
    capitalises_nouns = True
    genitive = "s"
    other_place_names = _PLACES

    def fold(self, word: str) -> str:
        """Capitals and Swiss German have no ß."""
        return word.replace("ß", "ss").replace("ẞ", "SS")

    def in_genitive(self, name: str) -> str:
        return f"{name}’" if name.endswith(("s", "ß", "x", "z")) else f"{name}s"

    def lemma(self, word: str) -> str | None:
        return super().lemma(word) or super().lemma(word.replace("ss", "ß"))

    def likeness(self, word: str, base: str) -> Likeness:
        # A noun that ends a compound has lost its capital, and may look like a verb.
        found = max(super().likeness(word, base), super().likeness(word.capitalize(), base))
        adjective = _ADJECTIVE_ENDING.sub("", word.lower())
        is_same_adjective = adjective == _ADJECTIVE_ENDING.sub("", base.lower())
        if found < Likeness.FORM and is_same_adjective and self.lemma(f"{adjective}em"):
            return Likeness.FORM if base.islower() else Likeness.LOOSE
        return found

    def compound_parts(self, word: str) -> Iterator[Stretch]:
        if len(word) > _LONGEST_COMPOUND:
            return

        def is_word(start: int, end: int) -> bool:
            part = word[start:end]
            return len(part) >= _SHORTEST_PART and any(
                map(self.lemma, {part, part.removesuffix(_LINK)})
            )

        starts, ends = [0], [len(word)]
        for cut in range(1, len(word)):
            if any(is_word(start, cut) for start in starts):
                starts.append(cut)
        for cut in reversed(range(1, len(word))):
            if any(is_word(cut, end) for end in ends):
                ends.append(cut)
        ends += [end - 1 for end in ends if word[:end].endswith(_LINK)]
        yield from (two for two in product(starts, ends) if two[1] - two[0] >= _SHORTEST_PART)

    def base_forms(self, names: Iterable[tuple[str, str]], lines: Sequence[str]) -> Iterator[str]:
        text = "\n".join(lines)
        times = Counter(re.findall(r"\w+", text))
        articles = Counter((one.lower(), noun) for one, noun in _AFTER_ARTICLE.findall(text))
        for name, type in names:
            words = name.split()
            # The noun comes after any adjectives. Of a person, only the last word inflects.
            nouns = (at for at, word in enumerate(words) if not self._is_adjective(word))
            head = len(words) - 1 if type == "PER" else next(nouns, len(words) - 1)
            noun = self._nominative(words[head], times, is_person=type == "PER")
            adjectives = words[:head]
            if type != "PER" and (ending := self._strong_ending(noun, articles)):
                adjectives = [_ADJECTIVE_ENDING.sub(ending, word) for word in adjectives]
            elif type != "PER" and any(word.endswith(("en", "em")) for word in adjectives):
                yield ""
                continue
            yield " ".join([*adjectives, noun, *words[head + 1 :]])

    def _is_adjective(self, word: str) -> bool:
        """Not Berliner, which does not inflect."""
        stem = _ADJECTIVE_ENDING.sub("", word.lower())
        return stem != word.lower() and self.is_common_word(f"{stem}em")

    def _nominative(self, noun: str, times: Counter[str], *, is_person: bool) -> str:
        """Without the genitive's s or the dative's n, if the dictionary or the text shows one."""
        lemma = morphology.lemmas(self.code).get(noun, noun)
        if not is_person and noun in (f"{lemma}s", f"{lemma}es"):
            return lemma
        place = noun.removesuffix("er")
        if not is_person and times[place] > times[noun]:  # Prager is of Prag
            return place
        is_inflected = noun.endswith("s") or (noun.endswith(("en", "ern")) and lemma != noun)
        return noun[:-1] if is_inflected and times[noun[:-1]] > times[noun] / 2 else noun

    def _strong_ending(self, noun: str, articles: Counter[tuple[str, str]]) -> str:
        """An adjective's without an article. The text's articles tell the noun's gender."""
        neuter, feminine = articles["das", noun], articles["die", noun]
        if neuter or feminine:
            return "es" if neuter > feminine else "e"
        is_plural = self.lemma(noun) not in (None, self.fold(noun.lower()))
        if articles["den", noun] and not is_plural:
            return "er"
        return "e" if is_plural or articles["der", noun] else ""
