"""Makes a dictionary that a person can use out of the names that a corpus pairs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from aligner.lexicon import LexiconEntry, likely_pairs
from ne_translator.names import normalise
from neint.files.lines import StrPath
from neint.files.name_lists import write_names
from neint.languages import Pair
from neint.names.base_forms import in_base_form
from neint.names.pairing import PairedSentences, Pairing, gather_lexicon
from neint.names.vetting import vetted

_HEADER = ("source", "target", "type", "count", "strength", "example")
_LONGEST_EXAMPLE = 1000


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
        corpus = [one.source.text for one in paired], [one.target.text for one in paired]
        names = in_base_form([name for name, _ in found], *corpus, pair)
        found = [(name, sentences) for name, (_, sentences) in zip(names, found, strict=True)]
        entries = vetted(likely_pairs(names), *corpus, pair)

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
