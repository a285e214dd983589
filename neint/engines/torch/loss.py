"""The loss of a packed batch, and its gradients."""

import torch
from torch import Tensor
from torch.nn import functional as F

from ne_translator.engine import EOS, UNK
from neint.engines.packing import POSITION, SEGMENT, TOKEN
from neint.engines.shape import Shape
from neint.engines.torch.model import Transformer, attention_mask
from neint.runtime.matrices import add_product, linear

_CPU_CHUNK = 512
"""Tokens whose logits stay in a processor's cache between the passes over them."""
_OUTPUTS_STEP = 64
"""Matrix units are fastest on a multiple of this."""


class Loss:
    def __init__(self, model: Transformer, shape: Shape) -> None:
        self._model = model
        self._smoothing = shape.recipe.label_smoothing
        device = model.words.device
        # The filler is UNK, which is never a label.
        outputs = shape.outputs + [UNK] * (-len(shape.outputs) % _OUTPUTS_STEP)
        self._outputs = torch.tensor(outputs, device=device)
        self._labels = torch.zeros(shape.vocabulary_size, dtype=torch.long, device=device)
        self._labels[shape.outputs] = torch.arange(len(shape.outputs), device=device)

    def _forward(self, source: Tensor, target: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The decoder's N D states, the K D output layer, and N labels, 0 where none counts."""
        model, dtype = self._model, self._model.words.dtype
        in_source, in_target = source[..., SEGMENT], target[..., SEGMENT]
        ids, positions = target[..., TOKEN], target[..., POSITION]

        def same_sentence(queries: Tensor, keys: Tensor) -> Tensor:
            return queries[:, :, None] == keys[:, None, :]

        memories = model.encode(
            source[..., TOKEN:],
            source[..., POSITION],
            attention_mask(same_sentence(in_source, in_source), dtype),
        )
        states, _ = model.decode(
            torch.where(positions == 0, EOS, ids.roll(1, 1)),
            positions,
            attention_mask(same_sentence(in_target, in_target).tril(), dtype),
            memories,
            attention_mask(same_sentence(in_target, in_source), dtype),
        )
        layer = F.embedding(self._outputs, model.words)
        return states.flatten(0, 1), layer, self._labels[ids.flatten()]

    def total(self, source: Tensor, target: Tensor) -> Tensor:
        """The batch's summed negative log-likelihood and its number of tokens, as a pair."""
        states, layer, labels = self._forward(source, target)
        nats = F.cross_entropy((states @ layer.T).float(), labels, ignore_index=0, reduction="sum")
        return torch.stack([nats, labels.count_nonzero()])

    def gradients(self, source: Tensor, target: Tensor) -> tuple[Tensor, ...]:
        """Each parameter's gradient of the mean label-smoothed cross-entropy.

        At the logits that gradient is the softmax less the smoothed label. Writing it down spares
        autograd's several passes over the largest tensor of the step.
        """
        states, layer, labels = self._forward(source, target)
        with torch.no_grad():
            counted = (labels != 0)[:, None]
            weights = (counted / counted.sum()).to(states.dtype)
            weighted = states * weights
            # The share of the label that is spread over all outputs is the same for every token.
            spread = -self._smoothing / len(layer)
            of_states = (layer.sum(0) * spread).repeat(len(states), 1)
            of_layer = (weighted.sum(0) * spread)[:, None].repeat(1, len(layer))  # transposed
            step = _CPU_CHUNK if states.is_cpu else len(states)
            for start in range(0, len(states), step):
                chunk = slice(start, start + step)
                error = linear(states[chunk], layer).softmax(-1)
                # Not scatter_, which on a CPU copies all of a bf16 tensor to fp32 and back.
                rows = torch.arange(len(error), device=error.device)
                error[rows, labels[chunk]] -= 1 - self._smoothing
                add_product(of_states[chunk], error, layer)
                add_product(of_layer, weighted[chunk].T.contiguous(), error)
            of_states *= weights
        parameters = list(self._model.parameters())
        return torch.autograd.grad([states, layer], parameters, [of_states, of_layer.T])
