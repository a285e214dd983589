"""One system's vocabulary: the run's subwords, then its method's reserved tokens."""

from collections.abc import Collection, Sequence
from pathlib import Path

from neint.text.borrowed_subwords import TOKENS, BorrowedSubwords
from neint.text.subwords import LearnedSubwords, Subwords


def load_subwords(folder: Path) -> Subwords:
    kind = BorrowedSubwords if (folder / TOKENS).exists() else LearnedSubwords
    return kind.load(folder)


class Vocabulary:
    def __init__(
        self, subwords: Subwords, tokens: Sequence[str], unlearned: Collection[str] = ()
    ) -> None:
        self.subwords, self._first_reserved = subwords, len(subwords)
        self.ids = {token: id for id, token in enumerate(tokens, self._first_reserved)}
        self.unlearned = frozenset(unlearned)
        """The reserved tokens that training showed too seldom for the model to handle."""

    def __len__(self) -> int:
        return len(self.subwords) + len(self.ids)

    def is_reserved(self, id: int) -> bool:
        return id >= self._first_reserved
