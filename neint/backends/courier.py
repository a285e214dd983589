"""Gets the names of some lines through a backend: try a carrier, verify, go on to the next."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from ne_translator.engine import Progress, no_progress
from neint.backends.asking import Asker
from neint.backends.base import Ask
from neint.backends.carriers import GLOSSARY, PLAIN, STAND_IN, Carrier, Packed, pack, unpack
from neint.backends.trials import Trial
from neint.languages import Likeness
from neint.names.obedience import Outcome, Targets
from neint.names.wanted import Marked, Wanted


class Faults(NamedTuple):
    """Counts of an output's names. The worst kind is first, so the lesser tuple is the better."""

    required_lacking: int
    lacking: int
    repeated: int


class Attempt(NamedTuple):
    """One output for a line, with its names filled in."""

    text: str
    carriers: tuple[Carrier, ...]
    arrived: list[bool]
    written: dict[int, int]
    """How often the output had each masked name's mark."""
    is_clean: bool
    """Every mark came back, and nothing is left of one. Only such a text may be shown."""
    faults: Faults

    @property
    def is_littered(self) -> bool:
        """Every mark came back, but the text has the remains of one besides."""
        return not self.is_clean and all(self.written.values())


class _Delivery:
    """One line on its way. Each name has a ladder of carriers, and takes the next if one fails."""

    def __init__(self, line: Marked, ladders: list[list[Carrier]], insists: bool) -> None:
        self.line, self._ladders, self._insists = line, ladders, insists
        self._tried: set[tuple[Carrier, ...]] = set()
        self.best: Attempt | None = None

    @property
    def carriers(self) -> tuple[Carrier, ...]:
        """A name that has none left is given up, and stays as it is."""
        return tuple(ladder[0] if ladder else PLAIN for ladder in self._ladders)

    @property
    def given_up(self) -> list[int]:
        """The required names that no carrier took."""
        pairs = enumerate(zip(self.line.names, self._ladders, strict=True))
        return [at for at, (name, ladder) in pairs if name.is_required and not ladder]

    @property
    def lost(self) -> list[int]:
        """The required names that keep the line from being finished."""
        required = [at for at, name in enumerate(self.line.names) if name.is_required]
        lacking = [at for at in required if not (self.best and self.best.arrived[at])]
        if not lacking:
            return []
        return self.given_up or lacking

    @property
    def is_over(self) -> bool:
        if self.best and all(self.best.arrived):
            return True
        return self.carriers in self._tried or (self._insists and bool(self.given_up))

    def take(self, attempt: Attempt | None) -> None:
        """Keep it if it is the best so far, and move its failed names on. None is no reply."""
        self._tried.add(self.carriers)
        if attempt and attempt.is_clean and (not self.best or attempt.faults < self.best.faults):
            self.best = attempt
        failed = [at for at in range(len(self._ladders)) if not (attempt and attempt.arrived[at])]
        if attempt and attempt.is_littered:
            failed = list({*failed, *attempt.written})  # any of the marks may have left the trace
        for at in failed:
            del self._ladders[at][:1]


class Delivered(NamedTuple):
    best: Attempt | None
    lost: list[int]
    """The places of the required names that could not be taken through."""


class Courier:
    """For one batch. If it `insists`, it stops short at a required name that it cannot take."""

    def __init__(
        self, asker: Asker, trial: Trial, carriers: Sequence[Carrier], *, insists: bool
    ) -> None:
        self._asker, self._trial = asker, trial
        self._carriers, self._insists = carriers, insists
        self._backend, self._language = asker.backend, asker.backend.pair.target

    def deliver(self, lines: Sequence[Marked], progress: Progress = no_progress) -> list[Delivered]:
        targets = self._targets(lines)
        deliveries = self._start(lines)
        self._try_once(deliveries, targets, progress)
        needs_more = any(not one.is_over for one in deliveries)
        if needs_more and self._trial.hold(lines, self._measure):
            deliveries = self._start(lines)  # so that a first run gives what all later ones do
        while self._try_once(deliveries, targets):
            pass
        return [Delivered(one.best, one.lost) for one in deliveries]

    def _targets(self, lines: Sequence[Marked]) -> Targets:
        return Targets((name.entries for line in lines for name in line.names), self._language)

    def _start(self, lines: Sequence[Marked]) -> list[_Delivery]:
        carriers = self._trial.respected(self._carriers)
        if not carriers and not self._insists:
            carriers = list(self._carriers)
        names = [name for line in lines for name in line.names]
        hopeless = self._hopeless_if_plain(names, carriers) if PLAIN in carriers else set()

        def ladder(name: Wanted) -> list[Carrier]:
            suited = [carrier for carrier in carriers if carrier.suits(name, self._backend)]
            is_hopeless = name.is_required and name.name in hopeless and len(suited) > 1
            return [carrier for carrier in suited if not (carrier is PLAIN and is_hopeless)]

        return [_Delivery(line, list(map(ladder, line.names)), self._insists) for line in lines]

    def _hopeless_if_plain(self, names: Sequence[Wanted], carriers: Sequence[Carrier]) -> set[str]:
        """The required names for which a plain try is not worth a whole line's translation.

        A glossary does all that it would. Otherwise the translator is asked for the name alone.
        A word that inflects is always tried, since only the translator knows its form.
        """
        required = {name.name: name for name in names if name.is_required and name.entries.allowed}
        if GLOSSARY in carriers and self._backend.takes_glossary:
            return set(required)
        if self._language.declines_names:
            return set()
        asked = [
            one for one in required.values() if not one.is_term and one.filling.text != one.name
        ]
        targets = Targets((name.entries for name in asked), self._language)
        own = self._own_words([name.name for name in asked])
        return {
            name.name
            for name, text in zip(asked, own, strict=True)
            if not targets.check([name.entries], text)[0].allowed
        }

    def _own_words(self, names: Sequence[str]) -> list[str]:
        """What the translator makes of each name alone."""
        replies = self._asker.ask(list(map(Ask, names)), beam=1)
        return [outputs[0].rstrip(".。") if outputs else "" for outputs in replies]

    def _try_once(
        self, deliveries: Sequence[_Delivery], targets: Targets, progress: Progress = no_progress
    ) -> bool:
        """One more try for each line that needs it. False if none did."""
        waiting = [one for one in deliveries if not one.is_over]
        tries = [(one.line, one.carriers) for one in waiting]
        for one, attempt in zip(waiting, self._attempt(tries, targets, progress), strict=True):
            one.take(attempt)
        return bool(waiting)

    def _attempt(
        self,
        tries: Sequence[tuple[Marked, tuple[Carrier, ...]]],
        targets: Targets,
        progress: Progress = no_progress,
    ) -> list[Attempt | None]:
        """For each line, the likeliest of the outputs with the fewest faults."""
        packed = [pack(*one) for one in tries]
        replies = self._asker.ask([one.ask for one in packed], progress=progress)
        spellings = self._stand_in_spellings(packed)
        chosen: list[Attempt | None] = []
        for (line, carriers), sent, outputs in zip(tries, packed, replies, strict=True):
            attempts = []
            for output in outputs:
                text, written, is_clean = unpack(output, sent, line, self._language, spellings)
                outcomes = targets.check([name.entries for name in line.names], text)
                arrived, text = _arrived(line, outcomes, written), _as_listed(line, outcomes, text)
                faults = _faults(line, arrived, written)
                attempts.append(Attempt(text, carriers, arrived, written, is_clean, faults))
                if is_clean and not any(faults):
                    break
            ranked = sorted(attempts, key=lambda one: (not one.is_clean, one.faults))
            chosen.append(ranked[0] if ranked else None)
        return chosen

    def _stand_in_spellings(self, packed: Sequence[Packed]) -> dict[str, str]:
        """How the translator writes each stand-in, if the target has another script."""
        if self._language.script == "Latn":
            return {}
        used = {mark for one in packed for mark in one.marks.values()}
        stand_ins = [mark for mark in chain(*STAND_IN.marks.values()) if mark in used]
        return dict(zip(stand_ins, self._own_words(stand_ins), strict=True))

    def _measure(
        self, lines: Sequence[Marked], carriers: Sequence[Carrier]
    ) -> dict[Carrier, list[bool]]:
        targets = self._targets(lines)

        def where_it_suits(carrier: Carrier, line: Marked) -> tuple[Carrier, ...]:
            return tuple(
                carrier if carrier.suits(one, self._backend) else PLAIN for one in line.names
            )

        tries = [(line, where_it_suits(carrier, line)) for carrier in carriers for line in lines]
        tries = [(line, used) for line, used in tries if set(used) != {PLAIN}]
        arrivals: dict[Carrier, list[bool]] = {}
        for attempt in filter(None, self._attempt(tries, targets)):
            for carrier, has_arrived in zip(attempt.carriers, attempt.arrived, strict=True):
                if carrier is not PLAIN:
                    arrivals.setdefault(carrier, []).append(has_arrived and not attempt.is_littered)
        return arrivals


def _as_listed(line: Marked, outcomes: Sequence[Outcome], text: str) -> str:
    """With the dictionary's own apostrophes and spaces, where a translator has put others."""
    both = zip(line.names, outcomes, strict=True)
    places = [outcome.allowed for name, outcome in both if name.is_required and outcome.allowed]
    for start, end, targets, likeness in sorted(places, reverse=True):
        if likeness is Likeness.SAME and text[start:end] not in targets:
            text = text[:start] + targets[0] + text[end:]
    return text


def _arrived(line: Marked, outcomes: Sequence[Outcome], written: dict[int, int]) -> list[bool]:
    arrived = []
    for at, (name, (allowed, forbidden)) in enumerate(zip(line.names, outcomes, strict=True)):
        is_there = bool(allowed) or not name.entries.allowed
        arrived.append(is_there and not forbidden and written.get(at) != 0)
    return arrived


def _faults(line: Marked, arrived: list[bool], written: dict[int, int]) -> Faults:
    lacking = [name for name, is_there in zip(line.names, arrived, strict=True) if not is_there]
    repeated = sum(times > 1 for times in written.values())
    return Faults(sum(name.is_required for name in lacking), len(lacking), repeated)
