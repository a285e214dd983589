"""A pretrained model's side of beam search."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F
from transformers import DynamicCache, EncoderDecoderCache

from neint.engines.pretrained.network import Network
from neint.engines.search import BeamSearch


def search_with(network: Network) -> BeamSearch:
    shape, device = network.shape, network.additions.rows.device
    with torch.no_grad():
        layer = network.output_layer(torch.tensor(shape.outputs, device=device))
    network.eval()
    return BeamSearch(lambda source, beam: _Beams(network, layer, source, beam), shape, device)


class _Beams:
    def __init__(self, network: Network, layer: Tensor, source: Tensor, beam: int) -> None:
        self._network, self._layer = network, layer
        self._encoded, self._mask = (x.repeat_interleave(beam, 0) for x in network.encode(source))
        self._cache: Any = EncoderDecoderCache(DynamicCache(), DynamicCache())

    def logits(self, written: Tensor) -> Tensor:
        network = self._network
        if written.size(1):
            ids = written[:, -1:]
        else:
            ids = written.new_tensor(network.shape.frame.start).expand(len(written), -1)
        states = network.decode(ids, self._encoded, self._mask, self._cache)
        return F.linear(states[:, -1], self._layer, network.additions.bias)

    def keep(self, rows: Tensor, sentences: Tensor | None) -> None:
        self._cache.self_attention_cache.reorder_cache(rows)
        if sentences is not None:  # or else each row still has the source that it had
            self._cache.cross_attention_cache.reorder_cache(rows)
            self._encoded, self._mask = self._encoded[rows], self._mask[rows]
