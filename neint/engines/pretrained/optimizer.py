"""AdamW whose steps are in proportion to each weight's size, so that one rate suits all models.

T5's weights, for one, range from hundredths to tens.
"""

import math
from collections import defaultdict
from collections.abc import Mapping

import torch
from torch import Tensor

_MAX_GRADIENT_NORM = 1.0
_LEAST_SIZE = 1e-3
_BETAS = 0.9, 0.98


def size_of(weight: Tensor) -> float:
    return max(_LEAST_SIZE, weight.detach().square().mean().sqrt().item())


class RelativeAdam:
    def __init__(self, weights: Mapping[str, Tensor], sizes: Mapping[str, float]) -> None:
        self._weights = weights
        groups = defaultdict(list)
        for name, weight in weights.items():  # few groups make few kernels
            groups[2.0 ** round(math.log2(sizes[name]))].append(weight)
        self._adam = torch.optim.Adam(
            [{"params": group, "size": size} for size, group in groups.items()],
            betas=_BETAS,
            fused=True,
        )
        for weight in weights.values():  # Adam would make these late, and a checkpoint needs them
            self._adam.state[weight] = {
                "step": weight.new_zeros(()),
                "exp_avg": torch.zeros_like(weight),
                "exp_avg_sq": torch.zeros_like(weight),
            }

    def state(self) -> dict[str, Tensor]:
        return {
            f"{part}.{name}": tensor
            for name, weight in self._weights.items()
            for part, tensor in self._adam.state[weight].items()
        }

    def step(self, rate: float) -> None:
        for group in self._adam.param_groups:
            group["lr"] = rate * group["size"]
        torch.nn.utils.clip_grad_norm_(self._weights.values(), _MAX_GRADIENT_NORM, foreach=True)
        self._adam.step()
        self._adam.zero_grad()
