"""First embeddings for the reserved tokens that a trained model gains."""

import numpy as np
import torch
from torch import Tensor

from ne_translator.engine import EOS, UNK, Pairs

_MOST_PAIRS = 20_000
_FEWEST_SOURCES = 3
_LEAST_SHARE_COPIED = 0.9
_EXEMPLARS_A_TOKEN = 4
"""Enough that a new token is not taken for any one of them."""


def draw_exemplars(pairs: Pairs, known: int, count: int) -> Tensor:
    """For each of `count` new tokens, a few of the first `known` ids for it to take after.

    They are those that translations copy, which are mostly parts of names.
    """
    seen, copied = np.zeros(known), np.zeros(known)
    for index in range(0, len(pairs.sources), -(-len(pairs.sources) // _MOST_PAIRS)):
        source, target = ({*side[index][:, 0].tolist()} - {UNK, EOS} for side in pairs)
        seen[[id for id in source if id < known]] += 1
        copied[[id for id in source & target if id < known]] += 1
    are_copied = (seen >= _FEWEST_SOURCES) & (copied >= _LEAST_SHARE_COPIED * seen)
    needed = count * _EXEMPLARS_A_TOKEN
    # Across scripts little is copied, and rare words are the next best likeness of names.
    order = np.lexsort((seen, seen == 0, ~are_copied))
    candidates = torch.from_numpy(order[: max(needed, np.count_nonzero(are_copied))])
    drawn = torch.randperm(max(needed, len(candidates)))[:needed] % len(candidates)
    return candidates[drawn].view(count, _EXEMPLARS_A_TOKEN)


def blend(embeddings: Tensor) -> Tensor:
    """From tokens x exemplars x width, a row for each token. Rows differ as the exemplars do."""
    common = embeddings.mean((0, 1))
    return common + (embeddings - common).sum(1) / _EXEMPLARS_A_TOKEN**0.5
