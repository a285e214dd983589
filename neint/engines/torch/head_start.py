"""First weights that already translate word for word, after a fashion.

From random weights, a model spends most of a short training on finding out which source word
goes with which target word. Counting tells that in seconds.
"""

import numpy as np
import torch
from numba import njit
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F

from ne_translator.engine import Task
from neint.engines.torch.model import Transformer

_MOST_TOKENS = 8192
"""Counts take the square of this in memory. Rarer tokens keep their random embeddings."""
_MOST_PAIRS = 250_000
_PULL_OF_DIAGONAL = 4.0
"""A source word half a sentence away counts a ninth as much as one at the same place."""
_RANDOM_SHARE = 0.25
"""Of an embedding's length. It tells apart tokens that keep the same company."""
_FACTOR_SCALE = 0.1
"""Factors start out faint, so that they do not drown the words."""
_NEVER = 1e-3
"""A count to divide by in place of 0."""
_SPARE_DIMENSIONS = 16
"""The approximate decomposition is least exact in its last ones."""


@torch.no_grad()
def give_head_start(model: Transformer, task: Task) -> None:
    _embed_translations_alike(model.words, task)
    for table in model.factors:
        table.mul_(_FACTOR_SCALE)
    for layer in model.decoder:
        attention = layer.source_attention
        keys, values = attention.kv.weight.chunk(2)
        # A target word looks at the source words that are like it, in meaning or in position.
        keys.copy_(nn.init.orthogonal_(attention.q.weight))
        # What it sees reaches the output layer unchanged, and there favours its translations.
        # A rotation and its inverse survive rounding to 8 bits better than two identities do.
        values.copy_(nn.init.orthogonal_(attention.out.weight).T)


def _embed_translations_alike(words: Tensor, task: Task) -> None:
    """By the main components of how much more often than by chance two tokens face each other."""
    width = words.size(1)
    tokens, counts = _count_meetings(task)
    affinity = torch.from_numpy(counts).to(words.device)
    as_target, as_source = (affinity.sum(dim).clamp(min=_NEVER) for dim in (1, 0))
    affinity.mul_(as_source.sum() / as_source).div_(as_target[:, None]).clamp_(min=1).log_()

    rank = min(len(tokens), width + _SPARE_DIMENSIONS)
    of_targets, strengths, of_sources = torch.svd_lowrank(affinity, q=rank, niter=2)
    # A token that both languages have takes after the side that it is commoner on.
    components = of_targets * as_target[:, None] + of_sources * as_source[:, None]
    meanings = (components * strengths.sqrt())[:, 1 : width + 1]  # the first is mere frequency
    # A rotation spreads the strong components over all heads.
    rotation = nn.init.orthogonal_(words.new_empty(meanings.size(1), width))
    meanings = F.normalize(meanings @ rotation, dim=1)
    rows = torch.from_numpy(tokens).to(words.device)
    words[rows] = _RANDOM_SHARE * words[rows] + (1 - _RANDOM_SHARE**2) ** 0.5 * meanings


def _count_meetings(task: Task) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """The commonest tokens, and how often each as a target faces each as a source."""
    sources, targets = task.train
    chosen = np.arange(0, len(sources), -(-len(sources) // _MOST_PAIRS))
    times = np.zeros(task.vocabulary_size, np.int64)
    for side in task.train:
        times += np.bincount(side.tokens[:, 0], minlength=len(times))
    tokens = np.argsort(-times, kind="stable")[: min(_MOST_TOKENS, np.count_nonzero(times))]
    places = np.full(len(times), -1)
    places[tokens] = np.arange(len(tokens))
    counts = np.zeros((len(tokens), len(tokens)), np.float32)
    sides = sources.tokens, sources.offsets, targets.tokens, targets.offsets
    _add_meetings(counts, places, chosen, *sides)
    return tokens, counts


@njit(cache=True)
def _add_meetings(
    counts: NDArray[np.float32],
    places: NDArray[np.int64],
    pairs: NDArray[np.int64],
    sources: NDArray[np.int32],
    source_offsets: NDArray[np.int64],
    targets: NDArray[np.int32],
    target_offsets: NDArray[np.int64],
) -> None:
    """Each target token shares a count of one among its source's tokens, the nearer the more."""
    for pair in pairs:
        source = sources[source_offsets[pair] : source_offsets[pair + 1], 0]
        target = targets[target_offsets[pair] : target_offsets[pair + 1], 0]
        shares = np.empty(len(source))
        for j in range(len(target)):
            total = 0.0
            for i in range(len(source)):
                distance = abs((i + 0.5) / len(source) - (j + 0.5) / len(target))
                shares[i] = 1 / (1 + _PULL_OF_DIAGONAL * distance) ** 2
                total += shares[i]
            for i in range(len(source)):
                row, column = places[target[j]], places[source[i]]
                if row >= 0 and column >= 0:
                    counts[row, column] += shares[i] / total
