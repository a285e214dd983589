import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from neint.languages import morphology
from neint.languages.language import Language, Likeness, Stretch
from neint.languages.slots import Articles, Slot

_ADJECTIVE_ENDING = re.compile(r"e[mnrs]?$")
_SHORTEST_PART, _SHORTEST_NOUN = 3, 4
_LONGEST_COMPOUND = 60
_LINK = "s"
"""It joins the parts of a compound, as in Zuordnungsdatei."""
_SHORT_NOUNS = {"Amt", "Art", "Bau", "Hof", "Ort", "Rat", "See", "Tag", "Tor", "Typ", "Weg", "Zug"}
"""Others as short end many a word by chance."""
_BEFORE_A_DATIVE = {"aus", "bei", "den", "mit", "nach", "seit", "von", "zu", "zwischen"}
_TAKE_THE_LINK = ("ung", "heit", "keit", "schaft", "ion", "tät", "trag")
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
_ARTICLES = """
    Case | Article | Masc   | Fem     | Neut    | Plur
    Nom  |         | der    | die     | das     | die
    Acc  |         | den    | die     | das     | die
    Dat  |         | dem    | der     | dem     | den
    Gen  | von     | des    | der     | des     | der
    Dat  | in      | im     | in der  | im      | in den
    Dat  | an      | am     | an der  | am      | an den
    Dat  | von     | vom    | von der | vom     | von den
    Dat  | zu      | zum    | zur     | zum     | zu den
    Dat  | bei     | beim   | bei der | beim    | bei den
    Acc  | in      | in den | in die  | ins     | in die
    Nom  |         | ein    | eine    | ein     |
    Acc  |         | einen  | eine    | ein     |
    Dat  |         | einem  | einer   | einem   |
    Gen  | von     | eines  | einer   | eines   | von
"""
_DETERMINERS = {
    ("dies", "jed", "welch"): {"Nom": "er e es e", "Acc": "en e es e"},
    ("kein", "mein", "dein", "sein", "ihr", "unser"): {"Nom": "- e - e", "Acc": "en e - e"},
}
"""Their endings in the masculine, the feminine, the neuter and the plural."""
_OF_ALL_DETERMINERS = {"Dat": "em er em en", "Gen": "es er es er"}
_DERIVED_ADJECTIVE = re.compile(r"[a-zäöü]\w+(?:lich|isch|ig|iert|bar)e[mnrs]?")


def _determiners() -> Iterator[Articles]:
    for stems, own in _DETERMINERS.items():
        for stem, (case, endings) in product(stems, (own | _OF_ALL_DETERMINERS).items()):
            forms = (stem + ending.strip("-") for ending in endings.split())
            yield Articles(dict(zip(("Masc", "Fem", "Neut", "Plur"), forms, strict=True)), case)


class German(Language):
    article_forms = (*Articles.table(_ARTICLES), *_determiners())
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

    def fit(self, name: str, slot: Slot, *, is_person: bool, is_term: bool) -> Slot | None:
        """Only a term of one word takes its ending from the old one. Others follow the article."""
        if slot.before[-1:].isalpha() or slot.after[:1].isalpha():
            return self._in_compound(name, slot)
        if name.islower() and slot.name.istitle() and slot.before.strip()[-1:].isalpha():
            return None  # a verb or an adjective for a noun
        if name.istitle() and slot.name.islower() and self.is_common_word(slot.name):
            return None
        if slot.after.startswith("-") and name.endswith(_TAKE_THE_LINK):
            return slot._replace(name=name + _LINK)
        old = slot.name.split()[-1]
        if is_term and self._is_plural(old) and not self._is_plural(name.split()[-1]):
            plural = self._plural(name, slot.before)
            return slot._replace(name=plural) if plural else None
        if " " in name or not is_term or not self.knows(name):
            return slot._replace(name=name)
        if name.islower() and old.startswith("ge") and self.lemma(old) != old:
            participles = (f"{prefix}{name.removesuffix('en')}t" for prefix in ("ge", ""))
            known = (one for one in participles if self.lemma(one) == name)
            return slot._replace(name=next(known, name))
        return slot._replace(name=self._form_like(name, old) if name.islower() else name)

    def _is_plural(self, word: str) -> bool:
        """As far as its ending shows. An s may as well be the genitive's."""
        noun = word.rpartition("-")[2]
        noun = noun if self.knows(noun) else self.last_part(noun).capitalize()
        lemma = morphology.lemmas(self.code)[noun] or noun
        return noun.istitle() and lemma != noun and not noun.endswith("s")

    def _plural(self, name: str, before: str) -> str | None:
        """Only of one word that the dictionary has. In the dative it ends in n."""
        endings = ("e", "en", "n", "s") if not name.endswith(("er", "el", "en")) else ("",)
        forms = (name + ending for ending in endings)
        plural = next((form for form in forms if self.lemma(form) == self.lemma(name)), None)
        if " " in name or not (plural and self.knows(name)):
            return None
        governing = before[: self.phrase_start(before)].lower().split()[-1:]
        is_dative = not _BEFORE_A_DATIVE.isdisjoint(governing)
        return plural + "n" * (is_dative and not plural.endswith(("n", "s")))

    def _in_compound(self, name: str, slot: Slot) -> Slot | None:
        if name.islower() or " " in name:
            return None
        if slot.after[:1].isalpha():
            takes_n = name.endswith("e") and self.lemma(f"{name}n") == name.lower()
            name += _LINK * name.endswith(_TAKE_THE_LINK) + "n" * takes_n
        else:
            name = self._form_like(name, slot.name.capitalize())
        is_inside = slot.before[-1:].isalpha()
        if is_inside and not name.istitle():  # as KPI is
            return slot._replace(name=f"-{name}")
        return slot._replace(name=name.lower() if is_inside else name)

    def seams(self, word: str) -> list[int]:
        parts = set(self.compound_parts(word)) if word.istitle() else set()
        for cut in range(_SHORTEST_NOUN, len(word)):
            noun = word[cut:].capitalize()
            is_in_a_link = word[cut] == _LINK and word[:cut].endswith(_TAKE_THE_LINK)
            if (0, cut) in parts and not is_in_a_link and self._may_end(word, noun):
                return [cut, *(cut + at for at in self.seams(noun))]
        return []

    def _may_end(self, compound: str, noun: str) -> bool:
        """Meldungen does not end in Gen, as its base form shows."""
        lemma = morphology.lemmas(self.code)[noun]
        is_long_enough = len(lemma) >= _SHORTEST_NOUN or lemma in _SHORT_NOUNS
        whole = self.lemma(compound)
        is_its_end = whole is None or whole.endswith(self.fold(lemma.lower()))
        return lemma.istitle() and is_long_enough and is_its_end

    def phrase_start(self, before: str) -> int:
        start = len(before) - len(before.rpartition(" ")[2])
        for word in reversed(before[:start].split(" ")[:-1]):
            is_an_article = any(word in row.forms.values() for row in self.article_forms)
            if is_an_article or not (word.islower() and self.is_adjective(word)):
                break
            start -= len(word) + 1
        return start

    def after_article(self, words: Sequence[str], articles: Articles, column: str) -> Sequence[str]:
        (*adjectives, noun), case = words, articles.case
        ends_in_e = column != "Plur" and (case == "Nom" or (case == "Acc" and column != "Masc"))
        ending = "e" if ends_in_e else "en"
        # The bare ein shows no gender, so the adjective does.
        if articles.forms["Fem"] == f"{articles.forms[column]}e":
            ending = "er" if column == "Masc" else "es"
        declined = [
            _ADJECTIVE_ENDING.sub(ending, word) if self.is_adjective(word) else word
            for word in adjectives
        ]
        if case == "Gen" and column in ("Masc", "Neut"):
            head = self.last_part(noun.rpartition("-")[2]).capitalize()
            endings = (one for one in ("s", "es") if self.lemma(head + one) == self.lemma(head))
            noun += next(endings, "")
        return [*declined, noun]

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
            nouns = (at for at, word in enumerate(words) if not self.is_adjective(word))
            head = len(words) - 1 if type == "PER" else next(nouns, len(words) - 1)
            noun = self._nominative(words[head], times, is_person=type == "PER")
            adjectives = words[:head]
            if type != "PER" and (ending := self._strong_ending(noun, articles)):
                adjectives = [_ADJECTIVE_ENDING.sub(ending, word) for word in adjectives]
            elif type != "PER" and any(word.endswith(("en", "em")) for word in adjectives):
                yield ""
                continue
            yield " ".join([*adjectives, noun, *words[head + 1 :]])

    def is_adjective(self, word: str) -> bool:
        """Not Berliner, which does not inflect."""
        stem = _ADJECTIVE_ENDING.sub("", word.lower())
        is_known = stem != word.lower() and self.is_common_word(f"{stem}em")
        return is_known or bool(_DERIVED_ADJECTIVE.fullmatch(word))

    def _nominative(self, noun: str, times: Counter[str], *, is_person: bool) -> str:
        """Without the genitive's s or the dative's n, if the dictionary or the text shows one."""
        lemma = morphology.lemmas(self.code)[noun] or noun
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
