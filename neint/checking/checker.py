"""Goes through tagged lines and their translations, and says what is wrong with their names."""

from collections.abc import Iterator, Sequence
from itertools import chain

from ne_translator.spelling import NameModel
from neint.checking.findings import Finding, Kind
from neint.checking.modelled import Modelled
from neint.checking.spellings import Spellings, is_misspelt
from neint.languages import Pair
from neint.names.dictionary import Dictionary, Entries, Occurrence
from neint.names.gazetteer import territories_in
from neint.names.locating import locate
from neint.names.matching import Match
from neint.names.obedience import Targets
from neint.names.readings import Reading
from neint.names.tracing import Sides, Trace, trace_names
from neint.text.sentence import UNTYPED, Place, Sentence, Span


class _Line:
    """One line under check."""

    def __init__(self, number: int, source: Reading, target: Reading) -> None:
        self.number, self.source, self.target = number, source, target
        self.settled: tuple[list[Span], list[Span]] = [], []
        self.disobeyed: list[tuple[Span, Span | None, Entries]] = []
        """The dictionary's names that are not as it has them, each with any forbidden target."""

    def settle(self, source: Span, target: Match) -> None:
        """A list shows that this name is right, so neither side of it needs tracing."""
        self.settled[0].append(source)
        self.settled[1].append(Span(target.start, target.end, UNTYPED))

    def finding(
        self, kind: Kind, source: Span | None, target: Span | None, expected: Sequence[str] = ()
    ) -> Finding:
        places = Place.of(source, self.source.text), Place.of(target, self.target.text)
        return Finding(self.number, kind, *places, tuple(expected))


class Checker:
    """For one document, which it takes a batch at a time."""

    def __init__(
        self,
        pair: Pair,
        dictionary: Dictionary,
        name_list: Dictionary,
        model: NameModel | None = None,
    ) -> None:
        self._model = model
        self._pair, self._dictionary, self._name_list = pair, dictionary, name_list
        self._spellings, self._lines = Spellings(pair), 0
        self._findings: list[Finding] = []
        self._modelled: Modelled | None = None

    def add(self, sources: Sequence[Sentence], targets: Sequence[Sentence]) -> None:
        lines = [
            _Line(number, Reading(source, self._pair.source), Reading(target, self._pair.target))
            for number, (source, target) in enumerate(
                zip(sources, targets, strict=True), self._lines + 1
            )
        ]
        self._lines += len(lines)
        self._hold_to_dictionary(lines)
        self._accept_listed(lines)
        traces = trace_names([Sides(line.source, line.target, line.settled) for line in lines])
        if self._model:
            readings = (line.source for line in lines)
            self._modelled = Modelled(self._model, self._pair, zip(readings, traces, strict=True))
        for line, own in zip(lines, traces, strict=True):
            if self._modelled:
                own = self._modelled.with_found(own, line.source, line.target)
            self._findings += self._judge(line, own)

    def findings(self) -> list[Finding]:
        """In the order of the text. Only now is it known which spelling of a name is the usual."""
        taken = {
            (one.line, at) for one in self._findings if one.target for at in range(*one.target[:2])
        }
        strays = [
            one
            for one in self._spellings.strays()
            if one.target and (one.line, one.target.start) not in taken
        ]
        return sorted(
            [*self._findings, *strays], key=lambda one: (one.line, one.target or one.source)
        )

    def _find(
        self, names: Dictionary, lines: Sequence[_Line]
    ) -> tuple[list[list[Occurrence]], Targets]:
        """Where each source has some of the names, and what looks for their translations."""
        found = [names.find(one.source.text, one.source.sentence.entities) for one in lines]
        return found, Targets((one.entries for one in chain(*found)), self._pair.target)

    def _hold_to_dictionary(self, lines: Sequence[_Line]) -> None:
        found, targets = self._find(self._dictionary, lines)
        for line, occurrences in zip(lines, found, strict=True):
            outcomes = targets.check([one.entries for one in occurrences], line.target.text)
            for (start, end, entries), (allowed, forbidden) in zip(
                occurrences, outcomes, strict=True
            ):
                span = Span(start, end, UNTYPED)
                if forbidden:
                    line.disobeyed.append(
                        (span, Span(forbidden.start, forbidden.end, UNTYPED), entries)
                    )
                elif allowed:
                    line.settle(span, allowed)
                elif entries.allowed:
                    line.disobeyed.append((span, None, entries))

    def _accept_listed(self, lines: Sequence[_Line]) -> None:
        """A name list has errors, so it only ever speaks for a translation."""
        if not self._name_list:
            return
        found, targets = self._find(self._name_list, lines)
        for line, occurrences in zip(lines, found, strict=True):
            for start, end, entries in occurrences:
                if match := targets.check([entries], line.target.text)[0].allowed:
                    line.settle(Span(start, end, UNTYPED), match)

    def _judge(self, line: _Line, traces: list[Trace]) -> Iterator[Finding]:
        for span, forbidden, entries in line.disobeyed:
            own = [trace for trace in traces if trace.source and trace.source.overlaps(span)]
            place = forbidden or self._rendering(span, line, own)
            yield line.finding("dictionary", span, place, [name.target for name in entries.allowed])
            traces = [
                trace
                for trace in traces
                if trace not in own
                and not (place and trace.target and trace.target.overlaps(place))
            ]
        said: set[tuple[Kind, str]] = set()
        found = {trace.source for trace in traces if trace.is_same}
        for name in (name for name in line.source.names if name in found):
            self._spellings.add(line.number, name, line.source, line.target)
        for trace in traces:
            if kind := self._kind(line, trace):
                source, target = trace.source, trace.target and line.target.whole_name(trace.target)
                source = source and line.source.whole_name(source)
                finding = line.finding(kind, source, target, self._expected(source, line))
                key = kind, repr(finding.target or (finding.source and finding.source.text))
                if key not in said:
                    said.add(key)
                    yield finding

    def _rendering(self, span: Span, line: _Line, traces: Sequence[Trace]) -> Span | None:
        """What the translation has in the place of a dictionary's name."""
        text = line.source.name(span)
        if (at := line.target.text.find(text)) >= 0:
            return Span(at, at + len(text), UNTYPED)
        places = (trace.target for trace in traces if trace.target)
        place = next(places, None) or locate(span, line.source, line.target)
        return place and line.target.whole_name(place)

    def _kind(self, line: _Line, trace: Trace) -> Kind | None:
        source, target, is_same = trace
        if not is_same:
            if source and target:
                return "changed"
            return "missing" if source else "added"
        if not (source and target):
            return None
        if self._is_untranslated(source, target, line):
            return "untranslated"
        is_a_name = source in line.source.names
        return "changed" if is_a_name and is_misspelt(source, line.source, line.target) else None

    def _is_untranslated(self, source: Span, target: Span, line: _Line) -> bool:
        """Firms and products keep their Latin letters in every script, and so may a gloss."""
        ours, theirs = self._pair
        text = line.target.name(target)
        if theirs.is_script_of(text) or not self._pair.needs_spelling(text):
            return False
        if line.target.is_in_brackets(target):
            return False
        if ours.script != "Latn":
            return True
        is_country = bool(line.source.territory_of(source.start, source.end))
        words = line.source.name(line.source.whole_name(source)).split()
        is_a_person = source.type == "PER" and any(
            word.istitle() and ours.may_be_a_persons_name(word) for word in words
        )
        return not text.isupper() and (is_country or is_a_person or line.source.is_a_city(source))

    def _expected(self, source: Span | None, line: _Line) -> list[str]:
        if source is None:
            return []
        name = line.source.name(source)
        if listed := self._name_list.variants(name):
            return [entry.target for entry in listed]
        known = territories_in(self._pair.target)
        if codes := line.source.territory_of(source.start, source.end):
            return [one for code in sorted(codes) for one in known.names(code)[:1]]
        if self._modelled and source.type == "PER" and (spelled := self._modelled.best(name)):
            return spelled
        is_copied = source.type == "PER" and self._pair.shares_script
        return [name] if is_copied and not self._pair.source.declines_names else []
