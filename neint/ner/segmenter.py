"""Runs the weights of pkuseg, with which spaCy finds Chinese words, to the same result but faster.

pkuseg is a linear-chain model over characters, whose features are strings. Here each kind of
feature is hashed and looked up for a whole batch at once.
"""

from __future__ import annotations

import json
import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import srsly
from marisa_trie import Trie
from numpy.typing import NDArray

from neint.ner.hashed import Hashed, find
from neint.runtime.cache import cache_folder, make_once

Scores = NDArray[np.float64]
"""Characters x tags."""
_FORMAT = 1
_ARRAYS = "features", "weights", "words", "transitions", "starts_word"
_WORD_LENGTHS = range(2, 7)
_MOST_WORDS_MERGED = 7
_LONGEST_LISTED = 128
_RUN = re.compile(r"\S{1,4000}")
"""Each letter of a batch's longest run takes a step, so an overlong one goes in pieces."""
_NO_WORD = "**noWord"
_NEIGHBOURS = {
    "c.": (0,), "c-1.": (-1,), "c1.": (1,), "c-2.": (-2,), "c2.": (2,),
    "c-1c.": (-1, 0), "cc1.": (0, 1), "c-2c-1.": (-2, -1),
}  # fmt: skip
"""The features that name characters, each with their places beside the one that is tagged."""


class Segmenter:
    def __init__(self, tables: Path) -> None:
        arrays = (np.asarray(np.load(tables / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS)
        self._features, self._weights, self._words, self._transitions, self._starts_word = arrays
        self._compounds = Trie().mmap(str(tables / "compounds.marisa"))
        self._classes: dict[str, str] = json.loads((tables / "classes.json").read_bytes())

    @classmethod
    def of_pipeline(cls, folder: Path) -> Segmenter | None:
        """None if it has no such model, or has words of its own, which spaCy has to heed."""
        files = sorted((folder / "tokenizer").glob("pkuseg_*/*"))
        state = [(str(file.resolve()), file.stat().st_mtime_ns) for file in files]
        tables = (
            cache_folder() / "segmenters" / sha256(repr([state, _FORMAT]).encode()).hexdigest()[:32]
        )
        if not files:
            return None
        try:
            make_once(tables, lambda scratch: _convert(folder / "tokenizer", scratch / "tables"))
        except OSError:  # such as a cache that is read-only
            return None
        return cls(tables) if any(tables.iterdir()) else None

    def cut(self, lines: Sequence[str]) -> list[list[str]]:
        """Each line's words. Spaces end a word, and are none themselves."""
        runs = [_RUN.findall(line) for line in lines]
        words = iter(self._cut_runs([run for line in runs for run in line]))
        return [[word for run in islice(words, len(line)) for word in run] for line in runs]

    def _cut_runs(self, runs: list[str]) -> list[list[str]]:
        if not runs:
            return []
        text, lengths = "".join(runs), np.array(list(map(len, runs)))
        starts = lengths.cumsum() - lengths
        is_start = self._starts_word[self._best_tags(self._scores(text, lengths), lengths)]
        is_start[starts] = True
        edges = (
            np.flatnonzero(is_start[start : start + len(run)])
            for start, run in zip(starts, runs, strict=True)
        )
        return [
            self._merged(run, [*own.tolist(), len(run)])
            for run, own in zip(runs, edges, strict=True)
        ]

    def _scores(self, text: str, lengths: NDArray[np.int64]) -> Scores:
        letters = Hashed.of(list(map(self._classes.get, text, text)))
        places = np.arange(len(text))
        after = np.repeat(lengths.cumsum(), lengths) - places
        before = np.repeat(lengths, lengths) - after  # how many letters of its run each has there
        scores = np.tile(self._weights[-1], (len(text), 1))

        for kind, (first, *others) in _NEIGHBOURS.items():
            at = np.flatnonzero((before >= -first) & (after > max([first, *others])))
            feature = _literal(kind).then(letters.at(at + first))
            for offset in others:
                feature = feature.then(_literal(".")).then(letters.at(at + offset))
            scores[at] += self._weigh(feature)
        self._add_words(scores, letters, before, after)
        return scores

    def _add_words(
        self, scores: Scores, letters: Hashed, before: NDArray[np.int64], after: NDArray[np.int64]
    ) -> None:
        """The features of the known words that start or end at a letter, alone and in pairs."""
        size, stretches = len(scores), letters
        # For each length, the word that starts at each letter, and the one that ends there.
        starting, ending = [], []
        for length in _WORD_LENGTHS:
            stretches = stretches.at(slice(0, -1)).then(letters.at(slice(length - 1, None)))
            at = np.flatnonzero(
                find(self._words, stretches.keys)[1] & (after >= length)[: len(stretches.keys)]
            )
            words = stretches.at(at)
            scores[at] += self._weigh(_literal("w1.").then(words))
            scores[at + length - 1] += self._weigh(_literal("w-1.").then(words))
            starting.append(_Slots.of(words, at, size))
            ending.append(_Slots.of(words, at + length - 1, size))
        ended = [slots.shifted(1, before > 0) for slots in ending]
        following = [slots.shifted(-1, after > 1) for slots in starting]
        for kind, lefts, rights in (("ww.l.", ended, starting), ("ww.r.", ending, following)):
            self._add_pairs(scores, kind, lefts, rights)

    def _add_pairs(
        self, scores: Scores, kind: str, lefts: Sequence[_Slots], rights: Sequence[_Slots]
    ) -> None:
        """One feature for each two lengths. Those with no word on a side are weighed together."""

        def weigh(left: Hashed, right: Hashed) -> Scores:
            return self._weigh(_literal(kind).then(left).then(_literal("*")).then(right))

        none = _literal(_NO_WORD)
        empty_left, empty_right = (
            np.sum([~slots.are_words for slots in side], 0)[:, None] for side in (lefts, rights)
        )
        scores += empty_left * empty_right * weigh(none, none)
        lefts, rights = ([one for one in side if one.are_words.any()] for side in (lefts, rights))
        for right in rights:
            at = np.flatnonzero(right.are_words)
            scores[at] += empty_left[at] * weigh(none, right.words.at(at))
        for left in lefts:
            at = np.flatnonzero(left.are_words)
            scores[at] += empty_right[at] * weigh(left.words.at(at), none)
            for right in rights:
                if len(both := at[right.are_words[at]]):
                    scores[both] += weigh(left.words.at(both), right.words.at(both))

    def _weigh(self, features: Hashed) -> Scores:
        places, are_known = find(self._features, features.keys)
        return self._weights[places] * are_known[:, None]

    def _best_tags(self, scores: Scores, lengths: NDArray[np.int64]) -> NDArray[np.int64]:
        """Viterbi's, from the end of each run. Of equal next tags, pkuseg takes the last."""
        ends, last_tag = lengths.cumsum(), scores.shape[1] - 1
        nexts = np.zeros(scores.shape, np.int64)
        for step in range(1, lengths.max()):
            at = ends[lengths > step] - 1 - step
            options = scores[at + 1][:, None, :] + self._transitions
            nexts[at] = last_tag - options[..., ::-1].argmax(2)
            scores[at] += options.max(2)
        tags, starts = np.empty(len(scores), np.int64), ends - lengths
        tags[starts] = scores[starts].argmax(1)
        for step in range(1, lengths.max()):
            at = starts[lengths > step] + step
            tags[at] = nexts[at - 1, tags[at - 1]]
        return tags

    def _merged(self, run: str, edges: list[int]) -> list[str]:
        """A run's words. Neighbours that make a listed word become one, unless each is listed."""
        listed = {
            (start, start + len(word))
            for start in edges[:-1]
            for word in self._compounds.prefixes(run[start : start + _LONGEST_LISTED])
        }
        kept = set(edges)
        longer = sorted(span for span in listed.difference(pairwise(edges)) if span[1] in kept)
        for size in range(_MOST_WORDS_MERGED, 1, -1) if longer else ():
            for start, end in longer:
                first = bisect_left(edges, start)
                parts = edges[first : first + size + 1]
                is_of_size = len(parts) > size and (parts[0], parts[-1]) == (start, end)
                if is_of_size and not listed.issuperset(pairwise(parts)):
                    del edges[first + 1 : first + size]
        return [run[start:end] for start, end in pairwise(edges)]


class _Slots(NamedTuple):
    """A word of one length, or none, for each letter."""

    words: Hashed
    are_words: NDArray[np.bool_]

    @classmethod
    def of(cls, words: Hashed, places: NDArray[np.int64], size: int) -> _Slots:
        keys, powers, are_words = *np.zeros((2, size), np.uint64), np.zeros(size, np.bool_)
        keys[places], powers[places], are_words[places] = *words, True
        return cls(Hashed(keys, powers), are_words)

    def shifted(self, by: int, stays_in_run: NDArray[np.bool_]) -> _Slots:
        words = Hashed(*(np.roll(part, by) for part in self.words))
        return _Slots(words, np.roll(self.are_words, by) & stays_in_run)


@cache
def _literal(text: str) -> Hashed:
    return Hashed.of([text])


def _convert(tokenizer: Path, tables: Path) -> Path:
    """The tables stay empty for a model with words of its own."""
    from spacy_pkuseg.feature_extractor import FeatureExtractor

    tables.mkdir()
    own_words, merges, always_merged, compounds = srsly.read_msgpack(
        tokenizer / "pkuseg_processors"
    )
    if own_words or always_merged or not merges:
        return tables
    model = srsly.read_msgpack(tokenizer / "pkuseg_model" / "features.msgpack")
    tags = sorted(model["tag_to_idx"], key=model["tag_to_idx"].get)
    # A row for each feature, of which the first is at every letter. Then one for each next tag.
    rows = np.load(tokenizer / "pkuseg_model" / "weights.npz")["w"].reshape(-1, len(tags))
    keys = Hashed.of(list(model["feature_to_idx"])).keys
    order, numbers = np.argsort(keys), np.array(list(model["feature_to_idx"].values()))
    arrays = (
        keys[order],
        rows[[*numbers[order], 0]],
        np.sort(Hashed.of(list(model["unigram"])).keys),
        rows[-len(tags) :].T,
        np.array(["B" in tag for tag in tags]),
    )
    for name, array in zip(_ARRAYS, arrays, strict=True):
        np.save(tables / name, array)
    Trie(compounds).save(str(tables / "compounds.marisa"))
    special = "".join([*FeatureExtractor.keywords, *FeatureExtractor.num, *FeatureExtractor.letter])
    classes = dict(zip(special, FeatureExtractor.normalize_text(special), strict=True))
    (tables / "classes.json").write_text(json.dumps(classes))
    return tables
