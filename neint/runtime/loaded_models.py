"""CTranslate2's models, loaded so that they leave torch's threads alone and survive a fork."""

import ctypes
import os
from collections.abc import Iterator, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, Literal
from weakref import WeakSet

import ctranslate2


class LoadedModel:
    def __init__(
        self,
        kind: Literal["Translator", "Encoder"],
        folder: Path,
        precision: str,
        threads: int,
        device: str = "cpu",
    ) -> None:
        # Whole batches on separate threads scale better than threads within a batch.
        self._load = partial(
            getattr(ctranslate2, kind),
            str(folder.absolute()),
            device=device,
            compute_type=precision,
            inter_threads=threads,
            intra_threads=1,
            max_queued_batches=-1,
        )
        self._model = None
        self.get()
        _OPEN.add(self)

    def get(self) -> Any:
        if self._model is None:
            # Loading limits OpenMP in the thread that does it, and with it any later use of torch.
            with ThreadPoolExecutor(1) as aside:
                self._model = aside.submit(self._load).result()
        return self._model

    def abandon(self) -> None:
        """A forked process has the model but not its threads, and must load another."""
        # Freeing this one would wait for those threads, so it is kept for ever.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._model))
        self._model = None


def like_lengths(rows: Sequence[Sized], most_tokens: int) -> Iterator[list[int]]:
    """The places of the rows in batches that need little padding, the longest first."""
    order = sorted(range(len(rows)), key=lambda at: -len(rows[at]))
    start = 0
    while start < len(order):
        size = max(1, most_tokens // len(rows[order[start]]))
        yield order[start : start + size]
        start += size


_OPEN: WeakSet[LoadedModel] = WeakSet()


def _abandon_all() -> None:
    for model in _OPEN:
        model.abandon()


if hasattr(os, "register_at_fork"):  # Windows has no fork
    os.register_at_fork(after_in_child=_abandon_all)
