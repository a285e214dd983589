"""A verdict on every name of every line of an output."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from ne_translator.names import lookup_key
from neint.evaluation.entities import Forms, Rule, Strictly, TypedName, anywhere, composed, names_of
from neint.evaluation.testset import Output, TestData
from neint.names.obedience import Targets
from neint.text.sentence import Place, Sentence


class Verdict(NamedTuple):
    name: str
    type: str
    place: range | None
    """Where the text has the name. None is a miss."""
    source: Place | None = None
    """The name in the source, if the metric looks there."""
    written: Place | None = None
    """For a miss, what the text seems to have in the name's place."""
    is_sure: bool = False
    """Whether the name's spelling, or what is known of it, ties it to `source`."""


Verdicts = list[list[Verdict]]
"""By line."""


class Judge:
    def __init__(self, data: TestData) -> None:
        self._data = data
        self._sources_of: dict[str, list[str]] = {}
        for source, entry in data.variants.entries():
            self._sources_of.setdefault(entry.target, []).append(source)
        self._variants = Strictly(self._sources_of, data.pair.target)
        self.strictly = self._strictly_for(data.references)
        self._wanted = [
            [one.entries for one in data.dictionary.find(sentence.text, sentence.entities)]
            for sentence in data.source or []
        ]
        self._targets = Targets(chain.from_iterable(self._wanted), data.pair.target)

    def _strictly_for(self, lines: Iterable[Sequence[Sentence]]) -> Strictly:
        """The strict rule for the names of some sentences, given by line."""
        forms = (
            form
            for line, sentences in enumerate(lines)
            for sentence in sentences
            for name, _ in names_of(sentence)
            for form in self._forms(name, line)
        )
        return Strictly(forms, self._data.pair.target)

    def _forms(self, name: str, line: int) -> Forms:
        """Of a list's variants, only those count whose source stands in this line's source."""
        if not self._sources_of:
            return [name]
        bare = self._data.pair.target.bare(name)
        sources = self._sources_of.get(name) or self._sources_of.get(bare, [])
        if self._data.source:
            text = lookup_key(self._data.source[line].text)
            sources = [source for source in sources if source in text]
        variants = (entry for source in sources for entry in self._data.variants.variants(source))
        return [name, *(entry.target for entry in variants)]

    def listed_variant(self, name: str, line: int, text: str) -> range | None:
        _, *variants = self._forms(name, line)
        return self._variants([variants], text)[0] if variants else None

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
                key=share_and_count,
                default=[],
            )
            for line, (choices, sentence) in lines
        ]

    def precision(self, output: Output) -> Verdicts:
        """The output's own names. One is right if any reference has it."""
        judged, strictly = [], self._strictly_for([sentence] for sentence in output.sentences)
        for line, (choices, sentence) in enumerate(
            zip(self._data.references, output.sentences, strict=True)
        ):
            each = [self._find(names_of(sentence), one.text, line, strictly) for one in choices]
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
        for wanted, sentence in zip(self._wanted, output.sentences, strict=True):
            outcomes = self._targets.check(wanted, composed(sentence.text))
            verdicts = []
            for (allowed, forbidden), (place, violation) in zip(wanted, outcomes, strict=True):
                if allowed:
                    obeyed = range(place.start, place.end) if place and not violation else None
                    verdicts.append(Verdict(allowed[0].target, allowed[0].type or "", obeyed))
                elif violation:  # an entry that only forbids counts only where it is broken
                    verdicts.append(Verdict(f"not {forbidden[0].target}", "", None))
            judged.append(verdicts)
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


def share_and_count(verdicts: Sequence[Verdict]) -> tuple[float, int]:
    """A reference with no names cannot excuse missing those of another."""
    hits = count_hits(verdicts)
    return hits / len(verdicts) if verdicts else -1, hits
