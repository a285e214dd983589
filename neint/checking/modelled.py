"""What a name model says of a name that seems to be lost."""

from collections.abc import Iterable, Sequence

from ne_translator.names import PART, Name
from ne_translator.spelling import NameModel
from neint.languages import Pair
from neint.names.dictionary import Entries
from neint.names.obedience import Targets
from neint.names.readings import Reading
from neint.names.tracing import Trace
from neint.text.sentence import UNTYPED, Span

_SPELLINGS = 10
_LEAST_PROBABILITY = 0.01
"""Of a spelling whose presence shows that a name was translated."""


class Modelled:
    """The likely spellings of the names in some lines."""

    def __init__(
        self, model: NameModel, pair: Pair, lines: Iterable[tuple[Reading, Sequence[Trace]]]
    ) -> None:
        names = {
            (source.name(trace.source), trace.source.type or None): None
            for source, traces in lines
            for trace in traces
            if trace.source and pair.needs_spelling(source.name(trace.source))
        }
        surnames = {(_last_word(name), type): None for name, type in names}
        asked = list(names | surnames)
        self._entries = {
            name: Entries([Name(name, text) for text, p in found if p >= _LEAST_PROBABILITY], [])
            for (name, _), found in zip(
                asked, model.spellings(asked, nbest=_SPELLINGS), strict=True
            )
        }
        self._targets = Targets(self._entries.values(), pair.target)

    def best(self, name: str) -> list[str]:
        """Its likeliest spelling, if it has one."""
        return [one.target for one in self._entries.get(name, Entries([], [])).allowed[:1]]

    def with_found(self, traces: list[Trace], source: Reading, target: Reading) -> list[Trace]:
        """A lost name that stands there in a likely spelling is the same, and is no added one."""
        found = {
            trace.source: place
            for trace in traces
            if trace.source and not trace.is_same
            if (place := self._place(trace.source, source, target))
        }
        others = [
            trace
            for trace in traces
            if trace.source not in found
            and (trace.source or not any(map(_target_of(trace).overlaps, found.values())))
        ]
        return others + [Trace(name, place, is_same=True) for name, place in found.items()]

    def _place(self, span: Span, source: Reading, target: Reading) -> Span | None:
        name = source.name(span)
        for form in (name, _last_word(name)) if span.type == "PER" else (name,):
            if entries := self._entries.get(form):
                ((match, _),) = self._targets.check([entries], target.text)
                if match:
                    return Span(match.start, match.end, UNTYPED)
        return None


def _last_word(name: str) -> str:
    return (PART.findall(name) or [name])[-1]


def _target_of(trace: Trace) -> Span:
    assert trace.target
    return trace.target
