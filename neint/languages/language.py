"""What neint assumes about a language, from CLDR and from its script.

A profile is a subclass that states only what differs.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from typing import ClassVar

import regex
from anyascii import anyascii
from babel import Locale, localedata
from babel.core import get_global

from neint.languages import morphology
from neint.languages.slots import Articles, Slot

Stretch = tuple[int, int]
"""The start and the end of some letters of a word."""

_COMPOUND_SCRIPTS = {
    "Hans": ("Hani",),
    "Hant": ("Hani",),
    "Jpan": ("Hani", "Hira", "Kana"),
    "Kore": ("Hang", "Hani"),
}
_SCRIPTS_WITH_CAPITALS = {"Armn", "Cyrl", "Grek", "Latn"}
_RIGHT_TO_LEFT = {"Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa"}
_WITH_SPACY_PIPELINES = {
    "ca", "da", "de", "el", "es", "fi", "fr", "hr", "it", "ja", "ko", "lt", "mk", "nb", "nl", "pl",
    "pt", "ro", "ru", "sl", "sv", "uk",
}  # fmt: skip
_LINKING_WORDS = frozenset({
    "al", "am", "an", "auf", "bin", "da", "das", "de", "del", "della", "den", "der", "des", "di",
    "do", "dos", "du", "el", "em", "en", "i", "ibn", "im", "la", "las", "le", "les", "los", "na",
    "nad", "ob", "sous", "sur", "ten", "ter", "upon", "van", "von", "y", "zu",
})  # fmt: skip
_LONGEST_ENDING = 4
_POSSESSIVE = regex.compile(r"(?<=\w)\s?(?:['’]s|(?<=[sßxz])['’])$")


class Likeness(IntEnum):
    """How sure it is that a word is a form of one of a name's words."""

    NONE = 0
    LOOSE = 1
    """It may as well be another word, so it counts only in a name of several."""
    FORM = 2
    SAME = 3


@dataclass(frozen=True)
class Language:
    """Get one from `parse_language` or `Pair.parse`, which pick its profile."""

    code: str
    given_script: str = ""
    region: str = ""

    separator: ClassVar[str] = " "
    """Between words."""
    bleu_tokeniser: ClassVar[str] = "13a"
    other_names: ClassVar[tuple[str, ...]] = ()
    """What the header of a table may call the language, besides what CLDR does."""
    kin: ClassVar[tuple[str, ...]] = ()
    """Other codes under which a model may know the language."""

    articles: ClassVar[str] = ""
    """A pattern for those that a tagger takes in with a name, and that are no part of it."""
    article_forms: ClassVar[tuple[Articles, ...]] = ()
    particles: ClassVar[str] = ""
    """A pattern for the small words that touch a name with no space, and are no part of it."""
    after_apostrophe: ClassVar[str] = "s"
    """A pattern for the endings that one sets apart."""
    titles: ClassVar[str] = ""
    """A pattern for the words that address a person, which a dictionary does not list."""
    ranks: ClassVar[str] = ""
    """A pattern for the words that a tagger takes into a person's name, and that are translated."""
    crowned_ranks: ClassVar[str] = ""
    """The same for monarchs, popes and saints, whose own names are translated too."""
    capitalises_nouns: ClassVar[bool] = False
    has_chinese_names: ClassVar[bool] = False
    name_hyphen: ClassVar[str] = "-"
    keeps_latin_initials: ClassVar[bool] = False
    """Whether J. K. Rowling stays J and K in its script."""
    linking_words: ClassVar[frozenset[str]] = _LINKING_WORDS
    """In lower case inside a name, as in Rio de Janeiro. Names bring them into every language."""

    other_place_names: ClassVar[Mapping[str, str]] = {"US": "USA", "EU": "EU"}
    """By CLDR's code, the everyday names of a country that it lacks, with `|` between them."""

    shortest_rest: ClassVar[int] = 3
    """Fewer letters beside a particle are more likely a part of another word."""

    names_inflect: ClassVar[bool] = True
    """Otherwise only terms in lower case do."""
    stems_names: ClassVar[bool] = True
    """Whether a stemmer may find the forms of the names that no dictionary has."""
    genitive: ClassVar[str] = ""
    """An ending that is added to a name as it stands. An unknown name then takes no other."""

    def __str__(self) -> str:
        """The code, with the script if that is not the usual one."""
        is_usual = self.scripts == Language(self.code).scripts
        return self.code if is_usual else f"{self.code}-{self.script}"

    @property
    def tag(self) -> str:
        return "-".join(filter(None, (self.code, self.given_script, self.region)))

    @property
    def is_bare(self) -> bool:
        return self.tag == self.code

    @property
    def name(self) -> str:
        return Locale("en").languages.get(self.code, self.code)

    @property
    def full_name(self) -> str:
        """In English, with a script or a region that was given, as in Portuguese (Brazil)."""
        english = Locale("en")
        details = [english.scripts.get(self.given_script), english.territories.get(self.region)]
        detail = ", ".join(filter(None, details))
        return f"{self.name} ({detail})" if detail else self.name

    def is_written_as(self, other: "Language") -> bool:
        """Whether text in the other serves for this one. Korean may be listed as Hangul alone."""
        has_script = other.script in (self.script, *self.scripts)
        return other.code in (self.code, *self.kin) and has_script

    @property
    def locale(self) -> Locale:
        """CLDR's data, which is English where it has none."""
        known = filter(localedata.exists, (f"{self.code}_{self.script}", self.code, "en"))
        return Locale.parse(next(known))

    # Scripts

    @cached_property
    def script(self) -> str:
        """As an ISO 15924 code."""
        likely = get_global("likely_subtags")
        usual = likely.get(f"{self.code}_{self.region}") or likely.get(self.code, "und_Latn")
        return self.given_script or usual.split("_")[1]

    @cached_property
    def scripts(self) -> tuple[str, ...]:
        """As Unicode counts them, which is three for Japanese."""
        return _COMPOUND_SCRIPTS.get(self.script, (self.script,))

    @property
    def has_capitals(self) -> bool:
        return self.script in _SCRIPTS_WITH_CAPITALS

    @property
    def direction(self) -> str:
        """As HTML names it."""
        return "rtl" if self.script in _RIGHT_TO_LEFT else "ltr"

    def is_script_of(self, text: str) -> bool:
        """Whether the text has any letter of the language's script."""
        return _letter_of(self.scripts).search(text) is not None

    def fold(self, word: str) -> str:
        """The word without what writers are free to leave out or to vary."""
        return word

    def lower(self, word: str) -> str:
        return word.lower()

    def romanise(self, word: str) -> str:
        """Roughly how it sounds."""
        return anyascii(word)

    def spells_foreign_words(self, word: str) -> bool:
        """Whether a word is in letters that are kept for those."""
        return False

    def may_be_a_name(self, text: str) -> bool:
        """In a script with no capitals, whether to believe a tagger that marks this text."""
        return True

    def shaped_like_names(self, text: str) -> Iterator[Stretch]:
        """Words that look like names in a script with no capitals to show it."""
        return iter(())

    # Taggers

    @property
    def pipeline(self) -> str | None:
        """spaCy's for this language, without its size."""
        return f"{self.code}_core_news" if self.code in _WITH_SPACY_PIPELINES else None

    # Where a name starts and ends

    def segment(self, text: str) -> list[str]:
        """The text cut into its words and what lies between them."""
        return regex.findall(r"\w+|\W", text)

    def stands_alone(self, text: str, start: int, end: int) -> bool:
        """Whether letters that spell a name are a word here. Spaces have told that already."""
        return True

    def rests(self, word: str) -> Iterator[Stretch]:
        """What may be left of a word when the particles that are written onto it are gone."""
        return iter(())

    def without_particles(self, word: str) -> Iterator[Stretch]:
        """The rests that may be a name on their own."""
        for start, end in self.rests(word):
            if len(self.fold(word[start:end])) >= self.shortest_rest:
                yield start, end

    def compound_parts(self, word: str) -> Iterator[Stretch]:
        """The words that a word may be put together from."""
        return iter(())

    def is_adjective(self, word: str) -> bool:
        """Whether its ending shows it to be one."""
        return False

    def seams(self, word: str) -> list[int]:
        """Where a compound is most likely put together."""
        return []

    def last_part(self, word: str) -> str:
        """Of a compound. Any other word is given whole."""
        return word[max(self.seams(word), default=0) :]

    def phrase_start(self, before: str) -> int:
        """Where the words begin that stand between an article and the noun that comes next."""
        return len(before)

    def without_article(self, name: str) -> str:
        return _leading(self.articles).sub("", name) if self.articles else name

    def without_title(self, name: str) -> str:
        return _leading(self.titles).sub("", name) if self.titles else name

    def without_rank(self, name: str) -> str:
        """A person's name from after the last title or rank in it."""
        ranks = _any_of(self.titles, self.ranks).finditer(name)
        return name[max((rank.end() for rank in ranks), default=0) :]

    def follows_a_title(self, text: str, start: int) -> bool:
        return _ending_in(self.titles, self.ranks).match(text, 0, start) is not None

    def is_crowned(self, text: str, start: int, end: int) -> bool:
        """Whether the name there is of a monarch, a pope or a saint."""
        before = _ending_in(self.crowned_ranks).match(text, 0, start)
        return bool(before or _any_of(self.crowned_ranks).match(text, start, end))

    def opens_with_article(self, name: str) -> bool:
        return self.without_article(self.lower(name)) != self.lower(name)

    def without_last_article(self, text: str) -> str:
        """Text that a name is to follow."""
        article = _ending_in(self.articles).match(text)
        return text[: article.start()] if article else text

    def without_possessive(self, name: str) -> str:
        return _POSSESSIVE.sub("", name)

    def bare(self, name: str) -> str:
        """A name without the article and the possessive that taggers take in with it."""
        return self.without_possessive(self.without_article(name))

    # The forms of a name

    def lemma(self, word: str) -> str | None:
        """The base form in lower case, if the language's dictionary has the word."""
        lemmas = morphology.lemmas(self.code)
        found = lemmas[word] or lemmas[self.lower(word)] or lemmas[word.capitalize()]
        return self.lower(self.fold(found)) if found else None

    def knows(self, word: str) -> bool:
        """Whether the language's dictionary has the word, so that its forms are no guess."""
        return self.lemma(word) is not None

    def is_common_word(self, word: str) -> bool:
        """Whether the language's dictionary has it in lower case."""
        return morphology.lemmas(self.code)[self.lower(word)].islower()

    def is_ordinary(self, word: str) -> bool:
        """Whether the language's dictionary has it as a word that is no name."""
        return self.knows(word) if self.capitalises_nouns else self.is_common_word(word)

    def may_be_a_persons_name(self, word: str) -> bool:
        """Whether the language's dictionary has it with its capital, or not at all."""
        return morphology.lemmas(self.code)[word] == word or not self.knows(word)

    def stem(self, word: str) -> str:
        return morphology.stemmer(self.code)(self.lower(word))

    def roots(self, word: str) -> set[str]:
        """Any two forms of one word share one of these. So do some other words."""
        return {self.stem(word), self.lemma(word) or self.lower(word)}

    def likeness(self, word: str, base: str) -> Likeness:
        """Whether a word is a form of `base`, with which it shares a root."""
        lemma = self.lemma(word)
        if lemma and lemma in (self.lower(base), self.lemma(base)):
            return Likeness.FORM
        may_take_endings = base.islower() or (self.stems_names and not self.genitive)
        has_stem = self.stem(word) in (self.stem(base), self.lower(base))
        if not (may_take_endings and has_stem and len(word) >= len(base)):
            return Likeness.NONE
        is_a_word_of_its_own = lemma == self.lower(word)
        return Likeness.LOOSE if is_a_word_of_its_own else Likeness.FORM

    def possible_bases(self, word: str) -> list[str]:
        """All that a word of a name may be a form of."""
        stems = (word[:-letters] for letters in range(1, min(len(word), _LONGEST_ENDING + 1)))
        return [
            stem
            for stem in stems
            if word == stem + self.genitive or self.likeness(word, stem) >= Likeness.FORM
        ]

    def base_forms(self, names: Iterable[tuple[str, str]], lines: Sequence[str]) -> Iterator[str]:
        """Each name of a text, given with its type, as a dictionary would list it.

        A name is empty if it is inflected, and nothing tells its base form.
        """
        for name, _ in names:
            lemma = morphology.lemmas(self.code)[name] if self.names_inflect else ""
            yield lemma if lemma[:1].isupper() else name

    @property
    def declines_names(self) -> bool:
        """Whether a name takes more than the genitive's one ending."""
        return self.names_inflect and not self.genitive

    def in_genitive(self, name: str) -> str:
        return name + self.genitive

    def fit(self, name: str, slot: Slot, *, is_person: bool, is_term: bool) -> Slot | None:
        """The line with a name in another's place, in the form that the place needs.

        None if it cannot stand there, as a verb cannot for a noun.
        """
        *first, last = name.split()
        return slot._replace(name=" ".join([*first, self._form_like(last, slot.name.split()[-1])]))

    def _form_like(self, base: str, model: str) -> str:
        """The form of `base` that ends as `model` does, if the dictionary has one."""
        lemma, may_inflect = self.lemma(base), self.names_inflect or base.islower()
        if not (lemma and may_inflect) or self.lemma(model) in (None, self.lower(model)):
            return base
        sizes = range(_LONGEST_ENDING, 0, -1)
        stems = [base[: len(base) - cut] for cut in range(_LONGEST_ENDING)]
        forms = (stem + model[-size:] for size in sizes for stem in stems)
        return next((form for form in forms if self.lemma(form) == lemma), base)

    def after_article(self, words: Sequence[str], articles: Articles, column: str) -> Sequence[str]:
        """A name's adjectives and their noun, as they are written after one of these forms."""
        return words

    def join_name(self, parts: Sequence[str], *, is_person: bool) -> str:
        """One name of the words that were translated one by one."""
        return " ".join(parts)


@cache
def _letter_of(scripts: tuple[str, ...]) -> regex.Pattern[str]:
    return regex.compile("|".join(rf"\p{{Script={script}}}" for script in scripts))


@cache
def _leading(words: str) -> regex.Pattern[str]:
    return regex.compile(rf"^(?:{words})(?:\s+|(?<=['’]))(?=\S)")


@cache
def _any_of(*words: str) -> regex.Pattern[str]:
    return regex.compile(rf"\b(?:{_alternatives(words)})\s+")


@cache
def _ending_in(*words: str) -> regex.Pattern[str]:
    """It matches backwards, from the end of a text."""
    return regex.compile(rf"(?r)\b(?:{_alternatives(words)})(?:\s+|(?<=['’]))")


def _alternatives(words: Iterable[str]) -> str:
    return "|".join(filter(None, words)) or "(?!)"
