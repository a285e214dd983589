"""Decodes an exported model on a CPU with CTranslate2. Starts without importing torch."""

from pathlib import Path
from typing import Any

import numpy as np

from ne_translator.engine import EOS, UNK, Hypothesis, Progress, Sequences, no_progress
from neint.engines.shape import Shape
from neint.runtime.loaded_models import LoadedModel

_SPECIAL = {UNK: "<unk>", EOS: "</s>"}
_BATCH_TOKENS = 2048
_WIDTH_WORTH_QUANTISING = 512
"""From here on 8-bit products more than double the speed, and cost neither BLEU nor names."""


def spell(id: int) -> str:
    """The token that stands for an id in CTranslate2's vocabularies."""
    return _SPECIAL.get(id) or str(id)


class CTranslate2Decoder:
    def __init__(self, folder: Path, shape: Shape, *, threads: int) -> None:
        is_wide = shape.recipe.width >= _WIDTH_WORTH_QUANTISING
        self._model = LoadedModel("Translator", folder, "auto" if is_wide else "float32", threads)
        self._shape = shape

    def decode(
        self, sources: Sequences, *, beam: int, progress: Progress = no_progress
    ) -> list[list[Hypothesis]]:
        limits = self._shape.output_limits(sources)
        sources = self._shape.frame.around(sources)
        prefix = list(map(spell, self._shape.frame.start[1:]))  # the model knows the first
        pending: dict[int, Any] = {}
        for limit in np.unique(limits)[::-1]:
            chosen = np.flatnonzero(limits == limit).tolist()
            results = self._model.get().translate_batch(
                [_tokens(sources[index].tolist()) for index in chosen],
                target_prefix=[prefix] * len(chosen) if prefix else None,
                beam_size=beam,
                num_hypotheses=beam,
                max_batch_size=_BATCH_TOKENS // beam,
                batch_type="tokens",
                max_input_length=0,
                min_decoding_length=0,
                max_decoding_length=limit + len(prefix),
                disable_unk=True,
                return_scores=True,
                asynchronous=True,
            )
            pending.update(zip(chosen, results, strict=True))
        found = {}
        for index, future in pending.items():
            result = future.result()
            found[index] = [
                Hypothesis([int(one) for one in tokens[len(prefix) :] if one.isdigit()], score)
                for tokens, score in zip(result.hypotheses, result.scores, strict=True)
            ]
            progress(len(found), len(sources))
        return [found[index] for index in range(len(sources))]


def _tokens(rows: list[list[int]]) -> list[str]:
    return ["￨".join([spell(id), *map(str, factors)]) for id, *factors in rows]
