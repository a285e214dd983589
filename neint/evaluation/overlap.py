"""BLEU's and chrF's counts for each line, exactly as sacreBLEU has them, but for all lines at once.

sacreBLEU itself tokenises, and makes a score of the counts.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.base import Metric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from neint.evaluation.significance import Counts
from neint.runtime.memo import Memo

Ints = NDArray[np.int64]
_Line = TypeVar("_Line")
_WORDS_TO_REMEMBER = 200_000
_LINE_BITS = 10
_LINES_AT_ONCE = 1 << _LINE_BITS
_HASH_BITS = 64 - _LINE_BITS
"""An n-gram's key has its line in the high bits, and its hash in the others."""
_HASH_STEP = np.uint64(0x9E3779B97F4A7C15)
_HALF_OF_THE_BITS = 32


class _Tokens(NamedTuple):
    """Some lines, end to end."""

    ids: NDArray[np.uint32]
    lengths: Ints

    def ngrams(self, orders: int) -> Iterator[tuple[NDArray[np.uint64], Ints]]:
        """For each order, the distinct keys in ascending order, and how often each occurs."""
        lines = np.repeat(np.arange(len(self.lengths), dtype=np.uint64), self.lengths)
        hashes = np.zeros(len(self.ids), np.uint64)
        for order in range(orders):
            size = max(0, len(self.ids) - order)
            hashes = (hashes[:size] + self.ids[order:] + 1) * _HASH_STEP
            hashes ^= hashes >> _HALF_OF_THE_BITS
            keys = lines[:size] << _HASH_BITS | hashes >> _LINE_BITS
            yield np.unique(keys[lines[:size] == lines[order:]], return_counts=True)

    def totals(self, orders: int) -> Ints:
        """Lines x orders: how many n-grams each has."""
        return np.maximum(self.lengths[:, None] - np.arange(orders), 0)


def _matches(output: _Tokens, references: Sequence[_Tokens], orders: int) -> Ints:
    """Lines x orders. An n-gram counts at most as often as one reference has it."""
    columns = []
    for (keys, times), *others in zip(
        *(one.ngrams(orders) for one in (output, *references)), strict=True
    ):
        most = np.zeros_like(times)
        for their_keys, their_times in others:
            if len(their_keys):
                at = np.searchsorted(their_keys, keys).clip(max=len(their_keys) - 1)
                most = np.maximum(most, their_times[at] * (their_keys[at] == keys))
        lines = (keys >> _HASH_BITS).astype(np.int64)
        columns.append(np.bincount(lines, np.minimum(times, most), len(output.lengths)))
    return np.stack(columns, 1).astype(np.int64)


class Overlap:
    """One metric, on one set of references."""

    def __init__(
        self,
        metric: Metric,
        references: Sequence[Sequence[str]],
        tokenise: Callable[[Sequence[str]], _Tokens],
    ) -> None:
        sizes = set(map(len, references))
        metric.num_refs = max(sizes) if len(sizes) == 1 else -1  # as it says in its signature
        self.signature = str(metric.get_signature())
        self._metric, self._tokenise = metric, tokenise
        # A line with fewer references repeats its first, which changes no count.
        self._references = [
            [tokenise([line[n % len(line)] for line in lines]) for n in range(max(sizes))]
            for lines in _in_parts(references)
        ]

    def counts(self, texts: Sequence[str]) -> Counts:
        parts = zip(map(self._tokenise, _in_parts(texts)), self._references, strict=True)
        rows = np.concatenate([self._rows(*part) for part in parts]).astype(np.float64)
        # sacreBLEU's own significance tests are built on this method too.
        score = self._metric._compute_score_from_stats
        return Counts(rows, lambda total: score(total.tolist()).score)

    def _rows(self, output: _Tokens, references: Sequence[_Tokens]) -> Ints:
        raise NotImplementedError


def _in_parts(lines: Sequence[_Line]) -> Iterator[Sequence[_Line]]:
    return (lines[at : at + _LINES_AT_ONCE] for at in range(0, len(lines), _LINES_AT_ONCE))


class Bleu(Overlap):
    def __init__(self, references: Sequence[Sequence[str]], tokeniser: str) -> None:
        self._bleu = BLEU(tokenize=tokeniser)
        self._ids: dict[str, int] = defaultdict(count().__next__)
        self._is_word_by_word = tokeniser == "13a"  # none of its rules reaches over a space
        self._ids_of_word = Memo(self._cut_word, _WORDS_TO_REMEMBER)
        super().__init__(self._bleu, references, self._words)

    def _words(self, lines: Sequence[str]) -> _Tokens:
        by_line = list(map(self._ids_of_line, lines))
        ids = np.fromiter(chain.from_iterable(by_line), np.uint32)
        return _Tokens(ids, np.array(list(map(len, by_line))))

    def _ids_of_line(self, line: str) -> list[int]:
        if self._is_word_by_word:
            return list(chain.from_iterable(map(self._ids_of_word.__getitem__, line.split())))
        return self._ids_of(line.rstrip())

    def _cut_word(self, word: str) -> list[int]:
        return [self._ids[word]] if word.isalnum() else self._ids_of(word)

    def _ids_of(self, text: str) -> list[int]:
        return [self._ids[token] for token in self._bleu.tokenizer(text).split()]

    def _rows(self, output: _Tokens, references: Sequence[_Tokens]) -> Ints:
        """Its length, the nearest reference's or of two the shorter, its matches and its totals."""
        orders, lengths = (
            self._bleu.max_ngram_order,
            np.sort([one.lengths for one in references], 0),
        )
        nearest = np.take_along_axis(lengths, np.abs(lengths - output.lengths).argmin(0)[None], 0)
        matches = _matches(output, references, orders)
        return np.column_stack([output.lengths, nearest[0], matches, output.totals(orders)])


class Chrf(Overlap):
    def __init__(self, references: Sequence[Sequence[str]]) -> None:
        self._chrf = CHRF()
        super().__init__(self._chrf, references, _characters)

    def _rows(self, output: _Tokens, references: Sequence[_Tokens]) -> Ints:
        """Against the reference that gives the line its best score."""
        options = np.stack([self._against(output, one) for one in references], 1)
        if len(references) == 1:
            return options[:, 0]
        return np.array([max(rows, key=self._chrf._compute_f_score) for rows in options.tolist()])

    def _against(self, output: _Tokens, reference: _Tokens) -> Ints:
        """For each order: its n-grams if the reference has any, the reference's, and matches."""
        orders = self._chrf.char_order
        ours, theirs = output.totals(orders), reference.totals(orders)
        counts = ours * (theirs > 0), theirs, _matches(output, [reference], orders)
        return np.stack(counts, 2).reshape(len(ours), -1)


def _characters(lines: Sequence[str]) -> _Tokens:
    unspaced = ["".join(line.split()) for line in lines]
    letters = np.frombuffer("".join(unspaced).encode("utf-32-le", "surrogatepass"), np.uint32)
    return _Tokens(letters, np.array(list(map(len, unspaced))))
