"""Makes a dictionary that a person can use out of the names that a corpus pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from aligner.lexicon import LexiconEntry, NamePair, is_sure, likely_pairs
from ne_translator.names import Name, normalise
from neint.files.lines import StrPath
from neint.files.name_lists import write_names
from neint.languages import Language, Pair
from neint.names.dictionary import Dictionary
from neint.names.obedience import Targets
from neint.names.pairing import PairedSentences, Pairing, gather_lexicon
from neint.text.sentence import Sentence

_HEADER = ("source", "target", "type", "count", "strength", "example")
_LONGEST_EXAMPLE = 1000
_WELL_FORMED = regex.compile(r"\p{L}[\w\s'’.·•・&,/-]*[\w.]")
_LEAST_SHARE_OBEYED = 0.4
"""Of the sentences that have a source, those whose translation has the target."""
_LEAST_ALIKE = 0.75
_OFTEN = 3


class MinedName(NamedTuple):
    source: str
    target: str
    type: str
    occurrences: int
    strength: float
    """How cleanly its words are linked, from 0 to 1."""
    example: str
    """The shortest pair of sentences that has it."""


class MinedLexicon(NamedTuple):
    entries: list[MinedName]
    """Those whose sides differ come first, and then the most frequent."""
    guesses: list[LexiconEntry]
    summary: dict[str, dict[str, int]]

    def save(self, path: StrPath) -> None:
        """As `.csv`, `.xlsx`, or else with tabs. Each can be given back as a dictionary."""
        write_names(path, _HEADER, self.entries)


def mine_lexicon(paired: Sequence[PairedSentences], pairing: Pairing, pair: Pair) -> MinedLexicon:
    """`joined` is Yan et al.'s rule, and keeps the names as the text has them."""
    plain = gather_lexicon(paired, pairing, pair)
    found = [(name, sentences) for sentences in paired for name in sentences.names()]
    entries = plain.entries
    if pairing == "links":
        names = _in_base_form([name for name, _ in found], paired, pair)
        found = [(name, sentences) for name, (_, sentences) in zip(names, found, strict=True)]
        likely = [entry for entry in likely_pairs(names) if _is_plausible(entry, pair)]
        entries = list(_borne_out(likely, paired, pair))

    examples: dict[tuple[str, str], list[PairedSentences]] = defaultdict(list)
    for name, sentences in found:
        examples[name.source, name.target].append(sentences)
    mined = [MinedName(*entry, _shortest(examples[entry[:2]])) for entry in entries]
    mined.sort(key=lambda name: name.source == name.target)
    types = Counter(name.type for name in mined)
    counted = {type: types[type] for type in plain.summary["Lexicon entries"]}
    return MinedLexicon(mined, plain.guesses, plain.summary | {"Lexicon entries": counted})


def _shortest(examples: Sequence[PairedSentences]) -> str:
    texts = (f"{one.source.text} → {one.target.text}" for one in examples)
    return normalise(min(texts, key=len))[:_LONGEST_EXAMPLE]


def _in_base_form(
    names: list[NamePair], paired: Sequence[PairedSentences], pair: Pair
) -> list[NamePair]:
    """With one type for each source, which is the one that it has most often."""
    ours, theirs = [one.source for one in paired], [one.target for one in paired]
    sources = _base_forms({(name.source, name.type) for name in names}, ours, pair.source)
    targets = _base_forms({(name.target, name.type) for name in names}, theirs, pair.target)
    based = [
        NamePair(sources[source, type], targets[target, type], type, strength)
        for source, target, type, strength in names
    ]
    counts = Counter((name.source, name.type) for name in based)
    usual = dict(source_and_type for source_and_type, _ in reversed(counts.most_common()))
    return [name._replace(type=usual[name.source]) for name in based]


def _base_forms(
    names: set[tuple[str, str]], sentences: Sequence[Sentence], language: Language
) -> dict[tuple[str, str], str]:
    listed = list(names)
    bare = [(language.bare(name), type) for name, type in listed]
    forms = language.base_forms(bare, [sentence.text for sentence in sentences])
    return dict(zip(listed, forms, strict=True))


def _is_plausible(entry: LexiconEntry, pair: Pair) -> bool:
    sides = (entry.source, pair.source), (entry.target, pair.target)
    if not all(_is_well_formed(name, language) for name, language in sides):
        return False
    return is_sure(entry)


def _is_well_formed(name: str, language: Language) -> bool:
    return bool(_WELL_FORMED.fullmatch(name)) and not name[0].islower()


def _borne_out(
    entries: list[LexiconEntry], paired: Sequence[PairedSentences], pair: Pair
) -> Iterator[LexiconEntry]:
    """Those that the corpus obeys, when they are taken for its dictionary."""
    dictionary = Dictionary.of([Name(*entry[:3]) for entry in entries], pair.source)
    wanted = [[one.entries for one in dictionary.find(each.source.text)] for each in paired]
    targets = Targets((entries for line in wanted for entries in line), pair.target)
    seen, obeyed = Counter[str](), Counter[str]()
    for line, sentences in zip(wanted, paired, strict=True):
        for (allowed, _), outcome in zip(
            line, targets.check(line, sentences.target.text), strict=True
        ):
            for source in {name.source for name in allowed}:
                seen[source] += 1
                obeyed[source] += outcome.allowed is not None
    return (e for e in entries if obeyed[e.source] >= max(1, _LEAST_SHARE_OBEYED * seen[e.source]))
