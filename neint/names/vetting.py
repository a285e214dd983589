"""Tells which of a corpus's name pairs a translator would want in a dictionary."""

from collections import Counter
from collections.abc import Iterator, Sequence

import regex
from anyascii import anyascii
from rapidfuzz.distance import Indel

from aligner.lexicon import LexiconEntry, is_sure, sound_alike
from ne_translator.names import PART, Name
from neint.languages import Language, Pair
from neint.names.dictionary import Dictionary
from neint.names.obedience import Targets

_WELL_FORMED = regex.compile(r"[\p{L}--\p{Ll}][\w\s'’.·•・&,/-]*[\w.]", regex.V1)
_WORD = regex.compile(r"\w+")
_OFTEN = 3
_SHORTEST_SYLLABLE = 2
_ALIKE_AS_A_SLIP = 0.8
_LEAST_ALIKE = 0.5
_SHARE_IN_LOWER_CASE = 0.25
"""A word that is in lower case so often is an ordinary one."""
_LEAST_SHARE_OBEYED = 0.4
"""Of a source's occurrences, those whose translation has the target."""


def vetted(
    entries: Sequence[LexiconEntry], sources: Sequence[str], targets: Sequence[str], pair: Pair
) -> list[LexiconEntry]:
    """`entries` have the most frequent first. `sources` and `targets` are the corpus."""
    ordinary = _ordinary_words(sources, pair.source), _ordinary_words(targets, pair.target)
    kept, seen = [], set()
    for entry in entries:
        is_description = entry.type != "PER" and (
            entry.source in ordinary[0] or entry.target in ordinary[1]
        )
        is_rare_variant = entry.source in seen and entry.occurrences < _OFTEN
        seen.add(entry.source)
        if not is_description and not is_rare_variant and _is_plausible(entry, pair):
            kept.append(entry)
    return list(_borne_out(kept, sources, targets, pair))


def _ordinary_words(lines: Sequence[str], language: Language) -> set[str]:
    """Those that a tagger takes for a name when they have a capital, such as Church."""
    if not language.has_capitals or language.capitalises_nouns:
        return set()
    times = Counter(_WORD.findall("\n".join(lines)))
    return {
        word
        for word, count in times.items()
        if word.istitle() and times[language.lower(word)] >= _SHARE_IN_LOWER_CASE * count
    }


def _is_plausible(entry: LexiconEntry, pair: Pair) -> bool:
    if not (_WELL_FORMED.fullmatch(entry.source) and _WELL_FORMED.fullmatch(entry.target)):
        return False
    if entry.source == entry.target:
        return True
    if _is_cut_off(entry, pair) or (pair.shares_script and _is_slip(entry, pair)):
        return False
    if not (is_sure(entry) or _is_shortened_place(entry)):
        return False
    if entry.type == "PER":
        return sound_alike(pair.source.romanise(entry.source), entry.target) >= _LEAST_ALIKE
    if entry.occurrences > 1:
        return True
    # Of a pair that was seen once, one word against several is mostly a tagger's or a link's error.
    sides = [name for name, language in zip(entry[:2], pair, strict=True) if language.separator]
    is_even = len({" " in name for name in sides}) < 2
    return is_even and len({name.isupper() for name in sides}) < 2


def _is_slip(entry: LexiconEntry, pair: Pair) -> bool:
    """Within one script, a rare pair whose sides nearly agree is an error or a whim."""
    ours, theirs = (_WORD.findall(name.lower()) for name in entry[:2])
    source, target = "".join(ours), "".join(theirs)
    if source == target:  # but for punctuation or capitals
        return True
    if entry.occurrences >= _OFTEN:
        return False
    if entry.type == "PER" or anyascii(source) == anyascii(target):
        return True
    if entry.type == "ORG" and entry.occurrences == 1 and not set(ours).isdisjoint(theirs):
        return True
    is_near = Indel.normalized_similarity(source, target) >= _ALIKE_AS_A_SLIP
    return is_near and not all(map(pair.target.knows, set(theirs) - set(ours)))


def _is_shortened_place(entry: LexiconEntry) -> bool:
    """As Prag is, for Prague. Otherwise a name that is a part of its source has been cut off."""
    is_one_word = " " not in entry.source and entry.source.startswith(entry.target)
    return entry.type == "LOC" and is_one_word and entry.occurrences >= _OFTEN


def _is_cut_off(entry: LexiconEntry, pair: Pair) -> bool:
    """Whether a tagger took more of a person's name on one side, as 张霄说 is for Zhang Xiao."""
    if entry.type != "PER":
        return False
    spelled = (language.romanise(name) for name, language in zip(entry[:2], pair, strict=True))
    shorter, longer = sorted(("".join(PART.findall(name)).lower() for name in spelled), key=len)
    return shorter in longer and len(longer) - len(shorter) >= _SHORTEST_SYLLABLE


def _borne_out(
    entries: list[LexiconEntry], sources: Sequence[str], targets: Sequence[str], pair: Pair
) -> Iterator[LexiconEntry]:
    """Those that the corpus obeys, when they are taken for its dictionary."""
    dictionary = Dictionary.of([Name(*entry[:3]) for entry in entries], pair.source)
    wanted = [[one.entries for one in dictionary.find(line)] for line in sources]
    checker = Targets((found for line in wanted for found in line), pair.target)
    seen, obeyed = Counter[str](), Counter[str]()
    for line, translation in zip(wanted, targets, strict=True):
        for (allowed, _), outcome in zip(line, checker.check(line, translation), strict=True):
            for source in {name.source for name in allowed}:
                seen[source] += 1
                obeyed[source] += outcome.allowed is not None
    for entry in entries:
        if obeyed[entry.source] >= max(1, _LEAST_SHARE_OBEYED * seen[entry.source]):
            yield entry
