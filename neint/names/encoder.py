"""A small multilingual encoder, which tells whether two texts in any languages mean the same."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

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


class Pieces(NamedTuple):
    places: list[tuple[int, int]]
    """The start and the end of each in its text, with the space before it."""
    vectors: Vectors


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._pieces = SentencePieceProcessor(str(folder / _PIECES))
        self._threads = count_cores()
        self._model = LoadedModel("Encoder", folder, "int8_float32", self._threads)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A row for each text, of length 1."""
        means = self._run(texts, lambda states: _unit(states.mean(axis=0)))
        return np.array(means, np.float32)

    def encode_pieces(self, texts: Sequence[str]) -> list[Pieces]:
        """What each piece of each text means where it stands."""
        cuts = (self._pieces.encode(text, out_type="offset_mapping") for text in texts)
        vectors = self._run(texts, lambda states: _unit(states[1:-1] - states.mean(axis=0)))
        return [
            Pieces(cut["offsets"][: len(own)], own) for cut, own in zip(cuts, vectors, strict=True)
        ]

    def _run(self, texts: Sequence[str], keep: Callable[[Vectors], Vectors]) -> list[Vectors]:
        """`keep` makes what is wanted of the states of one text."""
        distinct = list(dict.fromkeys(texts))
        rows = [
            [_START, *(id + 1 if id else _UNKNOWN for id in ids[:_MOST_PIECES]), _END]
            for ids in self._pieces.encode(distinct)
        ]

        def run(batch: list[int]) -> dict[str, Vectors]:
            output = self._model.get().forward_batch([rows[at] for at in batch])
            both = zip(batch, np.asarray(output.last_hidden_state), strict=True)
            return {distinct[at]: keep(states[: len(rows[at])]) for at, states in both}

        found: dict[str, Vectors] = {}
        with ThreadPoolExecutor(self._threads) as pool:
            for some in pool.map(run, like_lengths(rows, _BATCH_TOKENS)):
                found |= some
        return [found[text] for text in texts]


def _unit(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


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
