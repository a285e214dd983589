"""Spells single words: counts propose spellings, and all the scores together rank them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from anyascii import anyascii
from marisa_trie import RecordTrie, Trie
from pydantic import BaseModel

from ne_translator.engine import Progress, no_progress
from ne_translator.joint.counted import Counted
from ne_translator.joint.letters import Ints, Rows
from ne_translator.joint.weighing import Reals, best_first, relative, shares
from ne_translator.metrics import TYPES
from ne_translator.names import Asked, Name
from ne_translator.spelling import Spelling

if TYPE_CHECKING:
    from ne_translator.joint.network import Network

SETTINGS, _LISTED, _TARGETS = "joint.json", "listed.marisa", "targets.marisa"
_COUNT = "<I"
_BEAM = 12
SHORTLIST = 8
"""The spellings of a word that the network scores."""
_WORDS_AT_ONCE = 2000
_WORTH_OF_A_GUESS = 0.5
"""The model's guesses together count as this many of the word's entries in the training list."""


class Settings(BaseModel):
    """What training found out, besides counts and the network's weights."""

    weights: list[float] = [0.15, 0.25, 0.15, 0.15, 0.1, 0.4, 0.1]
    """Of the five counted scores, of being a target in the list, and of length."""
    network_width: int | None = None
    weights_with_network: list[float] = [0.05, 0.05, 0.05, 0.1, 0.1, 0.3, 0.1, 0.2, 0.3]
    coverage: float = 0.8
    """The share of unseen words whose right spelling is among those proposed."""
    capitals: dict[str, str] = {}
    """The words that the list does not write with one capital, such as de and McDonald."""


class Proposed(NamedTuple):
    """Spellings of some words, sorted by the word."""

    owners: Ints
    """For each spelling, the index of its word."""
    texts: list[str]
    scores: Reals
    links: Rows

    def take(self, rows: np.typing.NDArray[np.int64]) -> Proposed:
        texts = [self.texts[row] for row in rows.tolist()]
        return Proposed(self.owners[rows], texts, self.scores[rows], self.links.take(rows))


def kinds_of(types: Iterable[str | None]) -> Ints:
    """The types of names as the network reads them."""
    return np.array([1 + TYPES.index(one) if one in TYPES else 0 for one in types], np.int32)


class Listed(NamedTuple):
    """The words of the training list."""

    pairs: RecordTrie
    """How often each `source<TAB>target` stands there."""
    targets: Trie

    @classmethod
    def of(cls, words: Collection[Name]) -> Listed:
        counts = Counter(f"{word.source}\t{word.target}" for word in words)
        pairs = RecordTrie(_COUNT, ((pair, (count,)) for pair, count in counts.items()))
        return cls(pairs, Trie({word.target for word in words}))

    @classmethod
    def load(cls, folder: Path) -> Listed:
        return cls(
            RecordTrie(_COUNT).load(str(folder / _LISTED)), Trie().load(str(folder / _TARGETS))
        )

    def save(self, folder: Path) -> None:
        self.pairs.save(str(folder / _LISTED))
        self.targets.save(str(folder / _TARGETS))

    def counts(self, source: str) -> dict[str, int]:
        return {
            pair[len(source) + 1 :]: count for pair, (count,) in self.pairs.items(f"{source}\t")
        }


@dataclass(frozen=True)
class WordModel:
    """It reads and writes words as `fold` gives them."""

    counted: Counted
    listed: Listed
    settings: Settings
    network: Network | None = None

    @classmethod
    def load(cls, folder: Path, device: str) -> WordModel:
        settings = Settings.model_validate_json((folder / SETTINGS).read_bytes())
        counted, network = Counted.load(folder), None
        if settings.network_width:
            from ne_translator.joint.network import Network  # a quick model starts without torch

            network = Network.load(folder, settings.network_width).to(device)
        return cls(counted, Listed.load(folder), settings, network)

    def spellings(
        self, words: Sequence[Asked], nbest: int, progress: Progress = no_progress
    ) -> list[list[Spelling]]:
        found: list[list[Spelling]] = []
        for start in range(0, len(words), _WORDS_AT_ONCE):
            some = words[start : start + _WORDS_AT_ONCE]
            guesses = self._guesses(some, nbest)
            found += (self._with_listed(*both)[:nbest] for both in zip(some, guesses, strict=True))
            progress(len(found), len(words))
        return found

    def _guesses(self, words: Sequence[Asked], nbest: int) -> list[list[Spelling]]:
        proposed, weights = self.propose(words, max(_BEAM, nbest)), self.settings.weights
        if self.network:
            proposed = self.shortlisted(proposed, words, max(SHORTLIST, nbest))
            weights = self.settings.weights_with_network
        totals = proposed.scores @ weights
        probabilities = (self.settings.coverage * shares(totals, proposed.owners)).tolist()
        guesses: list[list[Spelling]] = [[] for _ in words]
        for row in best_first(totals, proposed.owners, nbest).tolist():
            guesses[proposed.owners[row]].append(Spelling(proposed.texts[row], probabilities[row]))
        return guesses

    def _with_listed(self, word: Asked, guesses: list[Spelling]) -> list[Spelling]:
        if not (counts := self.listed.counts(word[0])):
            return guesses
        worths = Counter({text: _WORTH_OF_A_GUESS * share for text, share in guesses})
        worths.update(counts)
        total = _WORTH_OF_A_GUESS + sum(counts.values())
        return [Spelling(text, worth / total) for text, worth in worths.most_common()]

    def propose(self, words: Sequence[Asked], beam: int = _BEAM) -> Proposed:
        sources = Rows.of([word.translate(self._stand_ins) for word, _ in words])
        by_word: list[dict[str, None]] = [{} for _ in words]
        for owners, texts in self.counted.propose(sources, beam):
            for owner, text in zip(owners.tolist(), map(str.strip, texts), strict=True):
                if text:
                    by_word[owner][text] = None
        owners = np.repeat(np.arange(len(words), dtype=np.int32), list(map(len, by_word)))
        texts = list(chain.from_iterable(by_word))
        targets = Rows.of(texts)
        scores, links = self.counted.scores(sources.take(owners), targets)
        are_targets = np.fromiter(map(self.listed.targets.__contains__, texts), np.float32)
        columns = np.stack([*scores, are_targets, targets.lengths], 1)
        proposed = Proposed(owners, texts, relative(columns, owners), links)
        are_cut = np.isfinite(scores[0])  # all are, but for one that lost a space at its end
        return proposed if are_cut.all() else proposed.take(np.flatnonzero(are_cut))

    def shortlisted(self, proposed: Proposed, words: Sequence[Asked], size: int) -> Proposed:
        """The best by the counts, with the network's scores added."""
        from ne_translator.joint.network import Examples

        assert self.network
        best = proposed.take(
            best_first(proposed.scores @ self.settings.weights, proposed.owners, size)
        )
        kinds = kinds_of(type for _, type in words)[best.owners]
        scores = self.network.scores(Examples(best.links, kinds)).T
        return best._replace(scores=np.hstack([best.scores, relative(scores, best.owners)]))

    @cached_property
    def _stand_ins(self) -> _StandIns:
        return _StandIns(self.counted.by_source.links.letters)


class _StandIns(dict[int, str]):
    """For a letter that training never showed: one that is romanised alike, or else its parts."""

    def __init__(self, letters: Ints) -> None:
        commonest_last = reversed(Counter(letters.tolist()).most_common())
        super().__init__({letter: chr(letter) for letter, _ in commonest_last})
        self._by_sound = {anyascii(letter).lower(): letter for letter in self.values()}
        self._by_sound |= {letter: letter for letter in self.values() if letter.isascii()}

    def __missing__(self, letter: int) -> str:
        sound = anyascii(chr(letter)).lower()
        parts = (self._by_sound.get(part, "") for part in sound)
        self[letter] = (sound and self._by_sound.get(sound)) or "".join(parts)
        return self[letter]
