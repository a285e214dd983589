"""Chooses the names that a translator is held to, and what each has to become."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from ne_translator.names import PART, Name, lookup_key
from neint.languages import Pair
from neint.names.dictionary import Entries
from neint.names.document import Document
from neint.names.filling import Fill, FilledPart, Filling, Request
from neint.names.knowledge import Knowledge
from neint.text.sentence import Sentence, Span

_LISTS = ("dictionary", "names")
_LEAST_KEPT, _LEAST_SHARE_KEPT = 3, 0.8
"""The corpus overrules a translator only where people wrote the name so nearly every time."""


class Wanted(NamedTuple):
    """A name of the source, and what the translation has to have for it."""

    name: str
    type: str
    filling: Filling
    """What to write, if the translator does not."""
    entries: Entries
    is_required: bool = False
    """A dictionary's name is kept at any cost. Any other gives way if no carrier takes it."""

    @classmethod
    def as_filled(cls, name: str, type: str, filling: Filling, *others: str) -> Wanted:
        """The translator may also write one of the `others`."""
        allowed = [Name(name, target) for target in dict.fromkeys([filling.text, *others])]
        return cls(name, type, filling, Entries(allowed, []))

    @property
    def is_term(self) -> bool:
        """An ordinary word, such as a verb."""
        return any(entry.source.islower() for entry in self.entries.allowed[:1])


class Marked(NamedTuple):
    """A line, or a part of one. Its sentence's `required` spans are those of its names."""

    sentence: Sentence
    names: tuple[Wanted, ...] = ()

    @classmethod
    def of(cls, text: str, names: Iterable[tuple[Span, Wanted]]) -> Marked:
        ordered = sorted(names, key=lambda both: both[0])
        spans = tuple(span for span, _ in ordered)
        return cls(Sentence(text, spans, required=spans), tuple(name for _, name in ordered))

    def placed(self) -> list[tuple[Span, Wanted]]:
        return list(zip(self.sentence.required, self.names, strict=True))

    def in_parts(self, parts: Iterable[Sentence]) -> list[Marked]:
        """Deal the names out to the parts of its sentence."""
        names = iter(self.names)
        return [Marked(part, tuple(islice(names, len(part.required)))) for part in parts]


def choose_names(
    sentences: Sequence[Sentence],
    knowledge: Knowledge,
    fill: Fill,
    document: Document,
    every: Collection[str] = (),
) -> list[Marked]:
    """The required names, those that a list or memory is sure of, and all of the types `every`.

    Also the people whom a name model spells. Places and organisations are too often translated.
    """
    spotted = list(map(knowledge.spotter.spot, document.mark(sentences)))
    places = [(line, span) for line, one in enumerate(spotted) for span in one.entities]
    requests = [Request(line, spotted[line].name(span), span.type) for line, span in places]
    is_required = [span in spotted[line].required for line, span in places]
    fillings = fill(requests)

    def is_chosen(at: int) -> bool:
        request, filling = requests[at], fillings[at]
        if is_required[at] or _is_sure(request.name, filling, knowledge):
            return True
        is_modelled = request.type == "PER" and _is_modelled(filling)
        return (request.type in every or is_modelled) and _is_spelled(
            request.name, filling, knowledge.pair
        )

    # A surname alone is chosen too if it follows a full name that was.
    chosen = set(filter(is_chosen, range(len(places))))
    shown = [at for at, one in enumerate(requests) if at in chosen or _may_be_a_surname(one)]
    follow = document.consistent(lambda _: [fillings[at] for at in shown])
    by_line: list[list[tuple[Span, Wanted]]] = [[] for _ in sentences]
    for at, filling in zip(shown, follow([requests[at] for at in shown]), strict=True):
        if at in chosen or filling.origin == "document":
            (line, span), describe = places[at], _required if is_required[at] else _optional
            by_line[line].append((span, describe(requests[at], filling, knowledge)))
    return [Marked.of(one.text, names) for one, names in zip(sentences, by_line, strict=True)]


def _is_sure(name: str, filling: Filling, knowledge: Knowledge) -> bool:
    if filling.origin == "oracle":
        return True
    if filling.parts:
        return all(part.origin in _LISTS for part in filling.parts)
    entry = knowledge.memory.entries.get(lookup_key(name))
    if entry is None or not entry.is_sure or filling.origin == "pinyin":
        return False
    is_only_listed = not entry.seen
    return is_only_listed or (entry.kept >= _LEAST_KEPT and entry.share_kept >= _LEAST_SHARE_KEPT)


def _is_modelled(filling: Filling) -> bool:
    return "model" in (filling.origin, *(part.origin for part in filling.parts))


def _is_spelled(name: str, filling: Filling, pair: Pair) -> bool:
    """No part of it is left in the source's script."""
    parts = filling.parts or [FilledPart(name, filling.text, filling.origin)]
    return not any(part.origin == "copy" and pair.needs_spelling(part.name) for part in parts)


def _may_be_a_surname(request: Request) -> bool:
    return request.type == "PER" and len(PART.findall(request.name)) == 1


def _required(request: Request, filling: Filling, knowledge: Knowledge) -> Wanted:
    wanted = Wanted.as_filled(request.name, request.type, filling)._replace(is_required=True)
    entries = knowledge.dictionary.entries(request.name)
    only_forbids = entries.forbidden and not entries.allowed
    is_listed = entries.allowed and filling.origin == "dictionary"
    return wanted._replace(entries=entries) if is_listed or only_forbids else wanted


def _optional(request: Request, filling: Filling, knowledge: Knowledge) -> Wanted:
    entry = knowledge.memory.entries.get(lookup_key(request.name))
    variants = entry.targets if entry and filling.origin in ("names", "lexicon", "copy") else []
    return Wanted.as_filled(request.name, request.type, filling, *variants)
