"""Finds out which carriers a translator respects, and remembers that in the user's cache."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import islice
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from neint.backends.base import Backend
from neint.backends.carriers import GLOSSARY, INLINE, MASKS, Carrier
from neint.names.wanted import Marked
from neint.runtime.cache import cache_folder

LINES_OF_A_TRIAL = 8
_NAMES_TO_JUDGE_BY = 4
"""A carrier that shows the target may fail for one hard name, and serve all others."""
_USELESS, _GOOD = 0.3, 0.7
"""Shares of the names that come through. Between the two, a carrier is only fair."""
_SECONDS_REMEMBERED = 30 * 24 * 60 * 60
"""A service changes its models."""
_SHARES = TypeAdapter(dict[str, float])

Measure = Callable[[Sequence[Marked], Sequence[Carrier]], dict[Carrier, list[bool]]]
"""Sends the lines with each carrier, and tells for each name whether it came through."""


class Trial:
    def __init__(self, backend: Backend) -> None:
        self._file = _file_of(backend)
        self._lines: dict[str, Marked] = {}
        self.shares = self._recall()
        """For each carrier's name, the share that came through. None before the trial."""

    def _recall(self) -> dict[str, float] | None:
        with suppress(OSError, ValidationError):
            if self._file and time.time() - self._file.stat().st_mtime < _SECONDS_REMEMBERED:
                return _SHARES.validate_json(self._file.read_bytes())
        return None

    def respected(self, carriers: Sequence[Carrier]) -> list[Carrier]:
        """In their order, but for masks that are only fair, which come last."""
        shares = {carrier: (self.shares or {}).get(carrier.name, 1) for carrier in carriers}
        useful = [carrier for carrier in carriers if shares[carrier] >= _USELESS]
        return sorted(useful, key=lambda carrier: carrier in MASKS and shares[carrier] < _GOOD)

    def hold(self, lines: Sequence[Marked], measure: Measure) -> bool:
        """Hold the trial on the user's own lines, once enough have come. True if that is now."""
        if self.shares is not None:
            return False
        self._lines |= {line.sentence.text: line for line in lines if line.names}
        if len(self._lines) < LINES_OF_A_TRIAL:
            return False
        sample = self._varied_sample()
        targets = {name.filling.text for line in sample for name in line.names}
        with_targets = [GLOSSARY, INLINE] if len(targets) >= _NAMES_TO_JUDGE_BY else []
        self.shares = {
            carrier.name: sum(came) / len(came)
            for carrier, came in measure(sample, [*with_targets, *MASKS]).items()
            if len(came) >= _NAMES_TO_JUDGE_BY
        }
        self._lines.clear()
        if self._file and self.shares:
            with suppress(OSError):  # with no cache to write in, the trial is held again
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._file.write_bytes(_SHARES.dump_json(self.shares))
        return True

    def _varied_sample(self) -> list[Marked]:
        """Lines that start with a name that no earlier one starts with go before the others."""
        first_with: dict[str, str] = {}
        for text, line in self._lines.items():
            first_with.setdefault(line.names[0].name, text)
        texts = dict.fromkeys([*first_with.values(), *self._lines])
        return [self._lines[text] for text in islice(texts, LINES_OF_A_TRIAL)]


def _file_of(backend: Backend) -> Path | None:
    if backend.identity is None:
        return None
    key = sha256(ascii([backend.identity, backend.pair.tag]).encode()).hexdigest()[:32]
    return cache_folder() / "carriers" / f"{key}.json"
