"""A Transformer's side of beam search: its memories and its key-value cache."""

from functools import partial

import torch
from torch import Tensor

from ne_translator.engine import EOS
from neint.engines.packing import POSITION, SEGMENT, TOKEN
from neint.engines.search import BeamSearch
from neint.engines.shape import MAX_POSITIONS, Shape
from neint.engines.torch.model import KeysValues, Transformer, attention_mask


def search_with(model: Transformer, shape: Shape) -> BeamSearch:
    with torch.no_grad():
        layer = model.words[shape.outputs]
    return BeamSearch(partial(_Beams, model.eval(), layer), shape, layer.device)


class _Beams:
    def __init__(self, model: Transformer, layer: Tensor, source: Tensor, beam: int) -> None:
        self._model, self._layer = model, layer
        self._mask = attention_mask(source[:, None, :, SEGMENT] > 0, self._layer.dtype)
        self._memories = model.encode(source[..., TOKEN:], source[..., POSITION], self._mask)
        self._positions = torch.arange(MAX_POSITIONS, device=source.device)
        self._cache: list[KeysValues] | None = None

    def logits(self, written: Tensor) -> Tensor:
        step = written.size(1)
        last = written[:, -1:] if step else written.new_full((len(written), 1), EOS)
        states, self._cache = self._model.decode(
            last, self._positions[step : step + 1], None, self._memories, self._mask, self._cache
        )
        return states[:, 0] @ self._layer.T

    def keep(self, rows: Tensor, sentences: Tensor | None) -> None:
        if sentences is not None:
            self._mask, self._memories = self._mask[sentences], _select(self._memories, sentences)
        self._cache = _select(self._cache or [], rows)


def _select(layers: list[KeysValues], rows: Tensor) -> list[KeysValues]:
    return [KeysValues(keys[rows], values[rows]) for keys, values in layers]
