"""All that the joint model knows by counting. It proposes spellings, and scores them five ways."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from ne_translator.joint.alignment import Links, learn_links
from ne_translator.joint.letters import Floats, Ints, Rows
from ne_translator.joint.ngrams import Ngrams, count_ngrams
from ne_translator.joint.search import search

_FILE = "counts.safetensors"
_ORDER = 6
_SHARE_OF_NOISE = 0.03
"""The worst linked pairs are dropped: most are translations or mistakes, and no spellings."""
_FEWEST_FOR_NOISE = 1000


class Linked(NamedTuple):
    """Pairs as links, one for each letter of one side, read in both directions."""

    links: Links
    forward: Ngrams
    backward: Ngrams

    @classmethod
    def learn(cls, sources: Rows, targets: Rows) -> tuple[Linked, NDArray[np.int64], Rows]:
        """The model, the indices of the pairs that it did not drop as noise, and their links."""
        links = learn_links(sources, targets)
        rows, scores = links.cut(sources, targets)
        fits = scores / (sources.lengths + targets.lengths)
        noise = int(_SHARE_OF_NOISE * len(fits)) if len(fits) >= _FEWEST_FOR_NOISE else 0
        kept = np.flatnonzero(np.isfinite(fits) & (fits >= np.sort(fits)[noise]))
        rows = rows.take(kept)
        used, renumbered = np.unique(rows.values, return_inverse=True)
        rows = Rows(renumbered.astype(np.int32), rows.starts)
        models = count_ngrams(rows, _ORDER), count_ngrams(rows.mirrored(), _ORDER)
        return cls(links.take(used), *models), kept, rows

    def scores(self, rows: Rows, fits: Floats) -> Iterator[Floats]:
        """Score what `links.cut` gave, in each direction. A pair with no cut gets -inf."""
        for model, read in ((self.forward, rows), (self.backward, rows.mirrored())):
            yield np.where(np.isfinite(fits), model.score(read), -np.inf)


class Counted(NamedTuple):
    by_source: Linked
    by_target: Linked
    spellings: Ngrams
    """Of the targets' letters alone."""

    @classmethod
    def load(cls, folder: Path) -> Counted:
        return _rebuilt(cls, load_file(folder / _FILE))

    def save(self, folder: Path) -> None:
        save_file(dict(_arrays(self)), folder / _FILE)

    def propose(self, sources: Rows, beam: int) -> Iterator[tuple[Ints, list[str]]]:
        """Spellings, and whose each is: from a search forwards, then from one backwards."""
        links, forward, backward = self.by_source
        owners, rows = search(links, forward, sources, beam)
        yield owners, links.spell(rows)
        owners, rows = search(links, backward, sources.mirrored(), beam)
        yield owners, links.spell(rows.mirrored())

    def scores(self, sources: Rows, targets: Rows) -> tuple[list[Floats], Rows]:
        """Five log probabilities of each pair, and its links."""
        rows, fits = self.by_source.links.cut(sources, targets)
        back = self.by_target.scores(*self.by_target.links.cut(targets, sources))
        return [*self.by_source.scores(rows, fits), *back, self.spellings.score(targets)], rows


def count(sources: Rows, targets: Rows) -> tuple[Counted, NDArray[np.int64], Rows]:
    """The counts, the indices of the pairs that were not dropped as noise, and their links."""
    by_source, kept, rows = Linked.learn(sources, targets)
    by_target, _, _ = Linked.learn(targets, sources)
    return Counted(by_source, by_target, count_ngrams(targets, _ORDER)), kept, rows


_PARTS: dict[type, dict[str, Any]] = {
    Counted: {"by_source": Linked, "by_target": Linked, "spellings": Ngrams},
    Linked: {"links": Links, "forward": Ngrams, "backward": Ngrams},
    Links: {"chunks": Rows},
}
"""The fields that are not arrays."""


def _arrays(part: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(part, np.ndarray):
        yield path, np.ascontiguousarray(part)
    else:
        for field, inner in part._asdict().items():
            yield from _arrays(inner, f"{path}/{field}")


def _rebuilt(kind: Any, arrays: dict[str, Any], path: str = "") -> Any:
    if kind is None:
        return arrays[path]
    inner = _PARTS.get(kind, {})
    return kind(*(_rebuilt(inner.get(one), arrays, f"{path}/{one}") for one in kind._fields))
