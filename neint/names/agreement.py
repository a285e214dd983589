"""Makes the article before a new name agree with it."""

from collections.abc import Iterator

import regex
from anyascii import anyascii

from neint.languages.language import Language
from neint.languages.slots import Articles, Slot
from neint.ner.grammar import parse

_NOUNS = ("NOUN", "PROPN")
_VOWELS = tuple("aeiou")
_GOES_ON = regex.compile(r"-?\p{L}")
_ENDING = 2
_CONTEXT = 150
"""Characters on each side that are enough to tell a case."""


def agree(new: Slot, old: Slot, language: Language) -> Slot:
    """A name with an article of its own takes no second. Any other has its first noun's gender."""
    if _GOES_ON.match(new.after):  # a compound has the gender of its end
        return new
    start = language.phrase_start(new.before)
    phrase = Slot(new.before[:start], new.before[start:] + new.name, new.after)
    if found := list(_articles_ending(phrase.before, language)):
        return _with_article(phrase, found, old, language)
    has_its_own = language.opens_with_article(new.name)
    return new._replace(before=language.without_last_article(new.before)) if has_its_own else new


def _with_article(
    new: Slot, found: list[tuple[Articles, int]], old: Slot, language: Language
) -> Slot:
    column, end = _column(new.name, old.name, found[0][0], language)
    if not (found := [both for both in found if column in both[0].forms]):
        return new
    if len({articles.case for articles, _ in found}) > 1:
        case = _case_before(len(new.before), old, language)
        found = [both for both in found if both[0].case == case] or found
    articles, start = min(found, key=lambda both: both[1])
    form = articles.forms[column].replace("'", "’" if "’" in new.before + new.after else "'")
    form += " " * form[-1:].isalpha()
    is_capital = new.before[start].isupper()
    words = new.name[:end].split()
    head = " ".join(language.after_article(words, articles, column)) if words else ""
    before = new.before[:start] + (form.capitalize() if is_capital else form)
    return Slot(before, head + new.name[end:], new.after)


def _articles_ending(text: str, language: Language) -> Iterator[tuple[Articles, int]]:
    """Each article that the text may end in, with where it starts."""
    plain = text.replace("’", "'")
    for articles in language.article_forms:
        for form in articles.forms.values():
            written = form if form.endswith("'") else f"{form} "
            start = len(text) - len(written)
            is_there = start >= 0 and plain[start:].lower() == written
            is_an_article = form not in ("", articles.forms.get("Article"))
            if is_there and is_an_article and not text[:start][-1:].isalpha():
                yield articles, start
                break


def _case_before(end: int, old: Slot, language: Language) -> str | None:
    """That of the article which ends there."""
    start = max(0, end - _CONTEXT)
    words = parse("".join(old)[start : end + _CONTEXT], language)
    return [word for word in words if start + word.start < end][-1].features.get("Case")


def _column(name: str, old: str, articles: Articles, language: Language) -> tuple[str, int]:
    """What a name needs of its article, if that is known, and where its first noun ends."""
    if language.opens_with_article(name):
        return "Article", 0
    noun, end = _first_noun(name, language)
    # A word alone is often misread. One that ends as the old noun did most likely has its gender.
    before = _first_noun(old, language)[0]
    model = before if len(noun) > _ENDING and before.endswith(noun[-_ENDING:]) else noun
    features = parse(model, language)[0].features if language.knows(model) else {}
    if features.get("Number") == "Plur" and language.lemma(noun) != language.lower(noun):
        return "Plur", end
    if "Vowel" in articles.forms and anyascii(name).lower().startswith(_VOWELS):
        return "Vowel", 0
    return features.get("Gender", ""), end


def _first_noun(name: str, language: Language) -> tuple[str, int]:
    """Of a compound, its last part. Its end in the name comes with it."""
    for word in parse(name, language):
        text = name[word.start : word.end]
        if word.end < len(name) and language.is_adjective(text):
            continue
        if word.part_of_speech in _NOUNS and text[-1].isalpha():
            last = text.rpartition("-")[2]
            last = last if language.knows(last) else language.last_part(last)
            return last.capitalize() if language.capitalises_nouns else last.lower(), word.end
        if word.part_of_speech != "ADJ" and text[-1].isalpha():
            break
    return "", 0
