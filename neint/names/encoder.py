"""A small multilingual encoder, which tells whether two texts in any languages mean the same."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from neint.runtime.cache import cache_folder, make_once
from neint.runtime.errors import UserError
from neint.runtime.hardware import count_cores
from neint.runtime.loaded_models import LoadedModel, like_lengths
from neint.runtime.progress import say

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_PIECES = "sentencepiece.bpe.model"
_START, _END, _UNKNOWN = 0, 2, 3
"""Its ids. Those of its other pieces are one more than SentencePiece's."""
_MOST_PIECES = 254
_BATCH_TOKENS = 1024

Vectors = NDArray[np.float32]


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._pieces = SentencePieceProcessor(str(folder / _PIECES))
        self._threads = count_cores()
        self._model = LoadedModel("Encoder", folder, "int8_float32", self._threads)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A row for each text, of length 1."""
        distinct = list(dict.fromkeys(texts))
        rows = [
            [_START, *(id + 1 if id else _UNKNOWN for id in ids[:_MOST_PIECES]), _END]
            for ids in self._pieces.encode(distinct)
        ]
        batches = list(like_lengths(rows, _BATCH_TOKENS))
        with ThreadPoolExecutor(self._threads) as pool:
            found = pool.map(self._mean_states, ([rows[at] for at in batch] for batch in batches))
            vectors = {
                distinct[at]: vector
                for batch, means in zip(batches, found, strict=True)
                for at, vector in zip(batch, means, strict=True)
            }
        return np.array([vectors[text] for text in texts], np.float32)

    def _mean_states(self, rows: list[list[int]]) -> list[Vectors]:
        output = self._model.get().forward_batch(rows)
        states = np.asarray(output.last_hidden_state)
        means = (own[: len(row)].mean(axis=0) for own, row in zip(states, rows, strict=True))
        return [mean / np.linalg.norm(mean) for mean in means]


@cache
def load_encoder() -> Encoder:
    folder = cache_folder() / "encoders" / MODEL.partition("/")[2]
    make_once(folder, lambda scratch: _fetch(scratch / "model", folder))
    return Encoder(folder)


def _fetch(folder: Path, destination: Path) -> Path:
    say(f"Fetching the encoder {MODEL} (470 MB, once) into {destination}")
    import transformers
    from ctranslate2.converters import TransformersConverter

    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    try:
        converter: Any = TransformersConverter(MODEL, copy_files=[_PIECES])
        converter.convert(str(folder), quantization="int8")
    except (OSError, ValueError) as error:
        raise UserError(
            f"Cannot fetch {MODEL}: {str(error).strip().splitlines()[0]} With no network, copy "
            f"{destination} from a machine on which `neint check` has run."
        ) from error
    return folder
