"""Toy tasks for engines."""

import numpy as np

from ne_translator.engine import Factors, Pairs, Task
from neint.engines.recipe import Recipe

SYMBOLS = 10


def recipe(**changes):
    toy = {
        "encoder_layers": 1,
        "decoder_layers": 1,
        "width": 64,
        "feed_forward": 128,
        "heads": 2,
        "batch_tokens": 256,
        "updates": 500,
        "learning_rate": 4e-3,
        "dropout": 0,
        "inner_dropout": 0,
    }
    return Recipe(**toy | changes)


def factor_task(combine="sum"):
    """Copy each symbol, but into a second alphabet where its factor is 1."""
    random = np.random.default_rng(0)

    def pairs(count):
        for length in random.integers(2, 7, count):
            symbols = 2 + random.permutation(SYMBOLS)[:length]
            marks, noise = random.integers(2, size=length), random.integers(3, size=length)
            yield [symbols, marks, noise], symbols + SYMBOLS * marks

    train, dev = (Pairs.of(pairs(count), factors=2) for count in (4000, 100))
    return Task(train, dev, 2 + 2 * SYMBOLS, Factors((2, 3), combine))


def accuracy(decoder, pairs):
    outputs = decoder.decode(pairs.sources, beam=2)
    return np.mean(
        [nbest[0].ids == pairs.targets[i][:, 0].tolist() for i, nbest in enumerate(outputs)]
    )
