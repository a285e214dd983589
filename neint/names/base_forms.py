"""Puts the paired names of a corpus into the form in which a dictionary lists them."""

from collections import Counter
from collections.abc import Iterator, Sequence

import regex

from aligner.lexicon import NamePair, sound_alike
from neint.languages import Language, Pair

_WORD = regex.compile(r"([\p{L}\p{M}]+)")
_LEAST_ALIKE = 0.6
_VOWELS = tuple("aeou")

Typed = tuple[str, str]
"""A name and its type."""


def in_base_form(
    names: Sequence[NamePair], sources: Sequence[str], targets: Sequence[str], pair: Pair
) -> list[NamePair]:
    """With no article, no ending, and the type that each source has most often.

    `sources` and `targets` are the corpus. A side whose base form cannot be told is empty.
    """
    typed = list({(name.source, name.target, name.type) for name in names})
    ours = [(_bare(source, pair), type) for source, _, type in typed]
    theirs = [(_bare(target, pair[::-1]), type) for _, target, type in typed]
    listed = zip(
        _listed(ours, theirs, sources, pair),
        _listed(theirs, ours, targets, pair[::-1]),
        strict=True,
    )
    forms = dict(zip(typed, listed, strict=True))
    based = [NamePair(*forms[name[:3]], name.type, name.strength) for name in names]
    counts = Counter((name.source, name.type) for name in based)
    usual_type = dict(source_and_type for source_and_type, _ in reversed(counts.most_common()))
    return [name._replace(type=usual_type[name.source]) for name in based]


def _bare(name: str, languages: Sequence[Language]) -> str:
    """A translation may keep the other language's article or title, as in The Guardian."""
    own, other = languages
    return other.without_title(other.without_article(own.without_title(own.bare(name))))


def _listed(
    names: Sequence[Typed],
    translations: Sequence[Typed],
    lines: Sequence[str],
    languages: Sequence[Language],
) -> Iterator[str]:
    """The other side shows the endings that no dictionary knows: Sunak tells Сунак from Сунака."""
    own, other = languages
    guesses = own.base_forms(names, lines)
    for (name, type), guess, (translation, _) in zip(names, guesses, translations, strict=True):
        sounds = _WORD.findall(other.romanise(translation).lower())
        if not (own.names_inflect and guess and sounds):
            yield guess
            continue
        pieces = _WORD.split(guess)  # the words, with what lies around them
        pieces[1::2] = [
            _likest(_options(written, guessed, type, own), sounds, own)
            for written, guessed in zip(_WORD.findall(name), pieces[1::2], strict=True)
        ]
        yield "".join(pieces)


def _options(written: str, guessed: str, type: str, language: Language) -> list[str]:
    """The guess first. A known word stands, unless it may be of two people, as Александра is."""
    is_known = language.knows(written)
    if is_known and type != "PER":
        return [guessed]
    others = [written, *language.possible_bases(written)]
    return [guessed, *(filter(language.knows, others) if is_known else others)]


def _likest(options: list[str], sounds: list[str], language: Language) -> str:
    """The first, unless another ends more as the word's counterpart in the translation does."""
    alike, counterpart = max((sound_alike(options[0], one), one) for one in sounds)

    def agreement(word: str) -> tuple[bool, bool, bool]:
        spelled = language.romanise(word).lower()
        vowel, wanted = _last_vowel(spelled), _last_vowel(counterpart)
        is_silent = wanted == "e" and not vowel  # as in Verne
        return spelled == counterpart, vowel == wanted, is_silent

    return max(options, key=agreement) if alike >= _LEAST_ALIKE else options[0]


def _last_vowel(word: str) -> str:
    """The one that it ends in, if any."""
    if word.endswith(("i", "y", "ie")):
        return "i"
    return word[-1] if word.endswith(_VOWELS) else ""
