"""How large the network is, and how long it trains. Reading it needs no torch."""

from typing import NamedTuple

_FEWEST_UPDATES = 1500
_MOST_EPOCHS = 40
_USUAL_CHUNKS = 1500
_SQUARE_MATRICES = 23
"""`Network`'s layers have about as many weights as this many matrices of width x width."""
_OPERATIONS_A_WEIGHT = 6
"""For each letter: a product and a sum, and twice as many again for the gradients."""


class Schedule(NamedTuple):
    width: int
    batch_letters: int
    learning_rate: float
    dropout: float
    epochs: int
    most_updates: int

    def updates(self, letters: int) -> int:
        """For a list whose sources have so many letters."""
        an_epoch = -(-letters // self.batch_letters)
        fewest = min(_FEWEST_UPDATES, _MOST_EPOCHS * an_epoch)
        return min(max(self.epochs * an_epoch, fewest), self.most_updates)

    def operations(self, letters: int) -> float:
        """About how many the whole training takes."""
        weights = _SQUARE_MATRICES * self.width**2 + self.width * _USUAL_CHUNKS
        return _OPERATIONS_A_WEIGHT * weights * self.batch_letters * self.updates(letters)


SCHEDULES = {
    "cpu": Schedule(128, 512, learning_rate=8e-3, dropout=0, epochs=5, most_updates=6000),
    "cuda": Schedule(512, 2048, learning_rate=3e-3, dropout=0.3, epochs=30, most_updates=20_000),
}
