"""Matrix products by the fastest library for the processor.

torch leaves fp32 products to MKL, which on AMD's processors forgoes AVX-512, and trails oneDNN
without it too. So there they go to oneDNN, through the operator that `torch.compile` uses.
"""

import time
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from neint.runtime.hardware import Device, has_fast_bf16, is_amd

_MKL_IS_SLOW = torch.backends.mkldnn.is_available() and is_amd()
_PRODUCTS_TO_KEEP_A_GPU_BUSY = 20
_TIMINGS = 3


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """As `torch.nn.functional.linear`, for shapes that recur: oneDNN keeps a kernel for each."""
    if not _suits_onednn(x):
        return F.linear(x, weight, bias)
    return _OneDnnLinear.apply(x, weight, bias)


def add_product(total: Tensor, left: Tensor, right: Tensor) -> Tensor:
    """Add `left @ right` to `total`, in place."""
    return total.add_(linear(left, right.T)) if _suits_onednn(left) else total.addmm_(left, right)


def operations_a_second(device: Device, *, rows: int, inputs: int, outputs: int) -> float:
    """The speed of one layer's product, in the precision that training uses there."""
    dtype = torch.bfloat16 if has_fast_bf16(device) else torch.float32
    x = torch.ones(rows, inputs, dtype=dtype, device=device)
    weight = x.new_ones(outputs, inputs)
    repeats = 1 if device == "cpu" else _PRODUCTS_TO_KEEP_A_GPU_BUSY
    times = []
    for _ in range(_TIMINGS):
        started = time.perf_counter()
        for _ in range(repeats):
            product = linear(x, weight)
        product[0, 0].item()  # waits for the GPU
        times.append((time.perf_counter() - started) / repeats)
    return 2 * rows * inputs * outputs / min(times)


class Linear(nn.Linear):
    """A layer without a bias."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs, bias=False)

    def forward(self, input: Tensor) -> Tensor:
        return linear(input, self.weight)


def _suits_onednn(x: Tensor) -> bool:
    return _MKL_IS_SLOW and x.is_cpu and x.dtype == torch.float32


class _OneDnnLinear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(x, weight, bias)
        return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor | None, Tensor | None]:
        x, weight, bias = ctx.saved_tensors
        inputs, outputs = x.flatten(0, -2).T, gradient.flatten(0, -2).T
        of_weight = None
        if weight.requires_grad:
            # oneDNN copies a transposed first operand, so the narrower one goes first.
            is_narrower = len(inputs) < len(outputs)
            of_weight = linear(inputs, outputs).T if is_narrower else linear(outputs, inputs)
        return linear(gradient, weight.T), of_weight, None if bias is None else outputs.sum(1)
