"""Updates fp32 master weights from a bf16 model's gradients.

All state is in tensors that are changed in place and never read by the host, so that a CUDA graph
can replay a step and a checkpoint is a flat dictionary.
"""

from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

from neint.engines.recipe import Recipe

_MAX_GRADIENT_NORM = 1.0
_MUON_MOMENTUM = 0.9
_SIZE_OF_ADAMS_UPDATE = 0.2
"""As a root mean square. Muon's is scaled to it, so that one learning rate serves both."""
_NEWTON_SCHULZ = 3.4445, -4.775, 2.0315
"""Muon's coefficients of x, x³ and x⁵, which take a singular value x towards 1."""
_NARROW = 256
_ITERATIONS_IF_NARROW, _ITERATIONS_IF_WIDE = 3, 5
"""A wider matrix has smaller singular values to raise. On a CPU, each iteration costs 5%."""


class Optimizer:
    """AdamW. With `optimizer: muon`, the layers' matrices take Muon's update instead."""

    def __init__(self, model: nn.Module, recipe: Recipe, dtype: torch.dtype) -> None:
        """Keep the weights of an fp32 model as masters, and turn the model to `dtype`."""
        self.masters = {name: weight.detach().clone() for name, weight in model.named_parameters()}
        self._weights: list[Tensor] = list(model.to(dtype).parameters())
        self._dtype = dtype
        self._decay = recipe.weight_decay
        device = self._weights[0].device
        self.learning_rate = torch.zeros((), device=device)

        self._adam: dict[float, list[str]] = defaultdict(list)  # by weight decay
        self._muon: dict[torch.Size, list[str]] = defaultdict(list)  # by shape
        for name, master in self.masters.items():
            if recipe.optimizer == "muon" and master.dim() == 2 and name.startswith("layers."):
                self._muon[master.shape].append(name)
            else:
                self._adam[self._decay if master.dim() == 2 else 0.0].append(name)
        adam = [name for names in self._adam.values() for name in names]
        self._gradients = {name: torch.zeros_like(master) for name, master in self.masters.items()}
        self._means = {name: torch.zeros_like(master) for name, master in self.masters.items()}
        self._squares = {name: torch.zeros_like(self.masters[name]) for name in adam}
        self._steps = {name: torch.zeros((), device=device) for name in adam}

    def state(self) -> dict[str, Tensor]:
        """The live tensors that a checkpoint holds. After writing to them, call `publish`."""
        parts = self.masters, self._means, self._squares, self._steps
        return {f"{i}.{name}": part[name] for i, part in enumerate(parts) for name in part}

    @torch.no_grad()
    def publish(self) -> None:
        """Copy the masters into the model."""
        torch._foreach_copy_(self._weights, list(self.masters.values()))

    @torch.no_grad()
    def step(self, gradients: Sequence[Tensor]) -> None:
        kept = list(self._gradients.values())
        torch._foreach_copy_(kept, list(gradients))
        norm = torch.stack(torch._foreach_norm(kept)).norm()
        torch._foreach_mul_(kept, (_MAX_GRADIENT_NORM / norm).clamp(max=1.0))
        for decay, names in self._adam.items():
            self._adam_step(names, decay)
        for names in self._muon.values():
            self._muon_step(names)
        self.publish()

    def _adam_step(self, names: list[str], decay: float) -> None:
        masters, gradients, means, squares, steps = (
            [part[name] for name in names]
            for part in (self.masters, self._gradients, self._means, self._squares, self._steps)
        )
        adamw(
            masters, gradients, means, squares, [], steps,
            fused=True, capturable=self.learning_rate.is_cuda, amsgrad=False, maximize=False,
            lr=self.learning_rate, beta1=0.9, beta2=0.98, eps=1e-9, weight_decay=decay,
        )  # fmt: skip

    def _muon_step(self, names: list[str]) -> None:
        masters, gradients, means = (
            [part[name] for name in names] for part in (self.masters, self._gradients, self._means)
        )
        torch._foreach_lerp_(means, gradients, 1 - _MUON_MOMENTUM)
        torch._foreach_lerp_(gradients, means, _MUON_MOMENTUM)  # Nesterov's look ahead
        directions = _orthogonalise(torch.stack(gradients).to(self._dtype)).float()
        scale = _SIZE_OF_ADAMS_UPDATE * max(masters[0].shape) ** 0.5
        directions *= -scale * self.learning_rate
        torch._foreach_mul_(masters, 1 - self._decay * self.learning_rate)
        torch._foreach_add_(masters, directions.unbind())


def _orthogonalise(matrices: Tensor) -> Tensor:
    """Bring each matrix's singular values near 1, by Muon's Newton-Schulz iteration."""
    if matrices.size(1) > matrices.size(2):
        return _orthogonalise(matrices.mT.contiguous()).mT
    x = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    gram = x @ x.mT
    # This brings the largest singular value closer to 1 than the norm does, and never above it.
    scales = (gram.abs().sum(2, keepdim=True) + 1e-12).rsqrt()
    x, gram = x * scales, gram * scales * scales.mT
    linear, cubic, quintic = _NEWTON_SCHULZ
    for iteration in range(_ITERATIONS_IF_NARROW if x.size(1) <= _NARROW else _ITERATIONS_IF_WIDE):
        gram = x @ x.mT if iteration else gram
        higher_powers = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
        x = torch.baddbmm(x, higher_powers, x, beta=linear)
    return x
