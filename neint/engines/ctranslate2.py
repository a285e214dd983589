"""Decodes an exported model on a CPU with CTranslate2. Starts without importing torch."""

import ctypes
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakSet

import ctranslate2
import numpy as np

from ne_translator.engine import EOS, UNK, Hypothesis, Progress, Sequences, no_progress
from neint.engines.shape import Shape

_SPECIAL = {UNK: "<unk>", EOS: "</s>"}
_BATCH_TOKENS = 2048
_WIDTH_WORTH_QUANTISING = 512
"""From here on 8-bit products more than double the speed, and cost neither BLEU nor names."""


def spell(id: int) -> str:
    """The token that stands for an id in CTranslate2's vocabularies."""
    return _SPECIAL.get(id) or str(id)


class LoadedModel:
    """A `ctranslate2.Translator` that leaves torch's threads alone, and survives a fork."""

    def __init__(self, folder: Path, precision: str, threads: int, device: str = "cpu") -> None:
        # Whole batches on separate threads scale better than threads within a batch.
        self._load = partial(
            ctranslate2.Translator,
            str(folder.absolute()),
            device=device,
            compute_type=precision,
            inter_threads=threads,
            intra_threads=1,
            max_queued_batches=-1,
        )
        self._translator = None
        self.translator()
        _OPEN.add(self)

    def translator(self) -> Any:
        if self._translator is None:
            # Loading limits OpenMP in the thread that does it, and with it any later use of torch.
            with ThreadPoolExecutor(1) as aside:
                self._translator = aside.submit(self._load).result()
        return self._translator

    def abandon(self) -> None:
        """A forked process has the translator but not its threads, and must load another."""
        # Freeing this one would wait for those threads, so it is kept for ever.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._translator))
        self._translator = None


class CTranslate2Decoder:
    def __init__(self, folder: Path, shape: Shape, *, threads: int) -> None:
        is_wide = shape.recipe.width >= _WIDTH_WORTH_QUANTISING
        self._model = LoadedModel(folder, "auto" if is_wide else "float32", threads)
        self._shape = shape

    def decode(
        self, sources: Sequences, *, beam: int, progress: Progress = no_progress
    ) -> list[list[Hypothesis]]:
        limits = self._shape.output_limits(sources)
        pending: dict[int, Any] = {}
        for limit in np.unique(limits)[::-1]:
            chosen = np.flatnonzero(limits == limit).tolist()
            results = self._model.translator().translate_batch(
                [_tokens(sources[index].tolist()) for index in chosen],
                beam_size=beam,
                num_hypotheses=beam,
                max_batch_size=_BATCH_TOKENS // beam,
                batch_type="tokens",
                max_input_length=0,
                min_decoding_length=0,
                max_decoding_length=limit,
                disable_unk=True,
                return_scores=True,
                asynchronous=True,
            )
            pending.update(zip(chosen, results, strict=True))
        found = {}
        for index, future in pending.items():
            result = future.result()
            found[index] = [
                Hypothesis([int(token) for token in tokens if token != _SPECIAL[UNK]], score)
                for tokens, score in zip(result.hypotheses, result.scores, strict=True)
            ]
            progress(len(found), len(sources))
        return [found[index] for index in range(len(sources))]


_OPEN: WeakSet[LoadedModel] = WeakSet()


def _abandon_all() -> None:
    for model in _OPEN:
        model.abandon()


if hasattr(os, "register_at_fork"):  # Windows has no fork
    os.register_at_fork(after_in_child=_abandon_all)


def _tokens(rows: list[list[int]]) -> list[str]:
    return ["￨".join([spell(id), *map(str, factors)]) for id, *factors in rows]
