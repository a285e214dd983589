"""A verdict on every name of every line of an output."""

from collections.abc import Sequence
from typing import NamedTuple

from ne_translator.names import lookup_key
from neint.evaluation.entities import Forms, Rule, Strictly, TypedName, anywhere, composed, names_of
from neint.evaluation.testset import Output, TestData
from neint.names.matching import NameFinder
from neint.text.sentence import Sentence


class Verdict(NamedTuple):
    name: str
    type: str
    place: range | None
    """Where the text has the name. None is a miss."""


Verdicts = list[list[Verdict]]
"""By line."""


class Judge:
    def __init__(self, data: TestData) -> None:
        self._data = data
        self.strictly = Strictly(data.pair.target)
        self._sources_of: dict[str, list[str]] = {}
        for source, entry in data.variants.entries():
            self._sources_of.setdefault(entry.target, []).append(source)
        finder = NameFinder(data.dictionary)
        self._ordered = [
            [text[at.start : at.stop] for at in finder.find(text)]
            for text, _, _ in (data.source or [] if data.dictionary else [])
        ]

    def _forms(self, name: str, line: int) -> Forms:
        """Of a list's variants, only those count whose source stands in this line's source."""
        if not self._sources_of:
            return [name]
        sources = self._sources_of.get(name) or self._sources_of.get(self.strictly.bare(name), [])
        if self._data.source:
            text = lookup_key(self._data.source[line].text)
            sources = [source for source in sources if source in text]
        return [
            name,
            *(e.target for source in sources for e in self._data.variants.variants(source)),
        ]

    def _find(self, names: Sequence[TypedName], text: str, line: int, rule: Rule) -> list[Verdict]:
        places = rule([self._forms(name, line) for name, _ in names], composed(text))
        return [Verdict(*name, place) for name, place in zip(names, places, strict=True)]

    def recall(
        self, references: Sequence[Sequence[Sentence]], output: Output, rule: Rule
    ) -> Verdicts:
        """The references' names. A line is held to the reference whose names it has most fully."""
        lines = enumerate(zip(references, output.sentences, strict=True))
        return [
            max(
                (self._find(names_of(one), sentence.text, line, rule) for one in choices),
                key=_share_and_count,
                default=[],
            )
            for line, (choices, sentence) in lines
        ]

    def precision(self, output: Output) -> Verdicts:
        """The output's own names. One is right if any reference has it."""
        judged = []
        for line, (choices, sentence) in enumerate(
            zip(self._data.references, output.sentences, strict=True)
        ):
            each = [
                self._find(names_of(sentence), one.text, line, self.strictly) for one in choices
            ]
            judged.append(
                [max(same, key=lambda v: v.place is not None) for same in zip(*each, strict=True)]
            )
        return judged

    def oracle(self, output: Output) -> Verdicts:
        lines = enumerate(zip(self._data.oracle or [], output.sentences, strict=True))
        return [
            self._find(names, sentence.text, line, anywhere) for line, (names, sentence) in lines
        ]

    def compliance(self, output: Output) -> Verdicts:
        """The dictionary's targets for the sources that stand in each source line."""
        judged = []
        for sources, sentence in zip(self._ordered, output.sentences, strict=True):
            entries = [self._data.dictionary.variants(source) for source in sources]
            places = anywhere(
                [[e.target for e in found] for found in entries], composed(sentence.text)
            )
            judged.append(
                [
                    Verdict(e[0].target, e[0].type or "", at)
                    for e, at in zip(entries, places, strict=True)
                ]
            )
        return judged

    def mentions(self, output: Output) -> Verdicts:
        """M-ETA: one verdict a line, on whether any gold mention is there, whatever its case."""
        judged = []
        for mentions, sentence in zip(self._data.mentions or [], output.sentences, strict=True):
            text, forms = composed(sentence.text), [composed(one).casefold() for one in mentions]
            (place,) = anywhere([forms], text.casefold())
            if place is not None and len(text.casefold()) != len(text):  # as ß becomes ss
                origins = [at for at, char in enumerate(text) for _ in char.casefold()]
                place = range(origins[place.start], origins[place.stop - 1] + 1)
            judged.append([Verdict(mentions[0], "", place)] if mentions else [])
        return judged


def count_hits(verdicts: Sequence[Verdict]) -> int:
    return sum(verdict.place is not None for verdict in verdicts)


def _share_and_count(verdicts: Sequence[Verdict]) -> tuple[float, int]:
    """A reference with no names cannot excuse missing those of another."""
    hits = count_hits(verdicts)
    return hits / len(verdicts) if verdicts else -1, hits
