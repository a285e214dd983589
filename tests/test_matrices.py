import os
import subprocess
import sys

import pytest
import torch
from torch.nn import functional as F

from neint.runtime import hardware, matrices


@pytest.fixture(autouse=True, params=["mkl", "onednn"])
def library(request, monkeypatch):
    if request.param == "onednn" and not torch.backends.mkldnn.is_available():
        pytest.skip("this torch has no oneDNN")
    monkeypatch.setattr(matrices, "_MKL_IS_SLOW", request.param == "onednn")
    torch.manual_seed(0)


@pytest.mark.parametrize(("inputs", "outputs"), [(8, 24), (24, 8)])
def test_linear_has_torchs_values_and_gradients(inputs, outputs):
    shapes = (3, 5, inputs), (outputs, inputs), (outputs,)
    operands = [torch.randn(shape, requires_grad=True) for shape in shapes]
    gradient = torch.randn(5, 3, outputs).transpose(0, 1)
    ours, theirs = matrices.linear(*operands), F.linear(*operands)
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(
        *(torch.autograd.grad(y, operands, gradient) for y in (ours, theirs))
    )


def test_a_product_is_added_in_place():
    total, left, right = torch.randn(6, 4), torch.randn(9, 3).T, torch.randn(9, 8)[:, ::2]
    expected = torch.cat([total[:3], total[3:] + left @ right])
    matrices.add_product(total[3:], left, right)
    torch.testing.assert_close(total, expected)


def test_bf16_is_not_chosen_where_onednn_is_held_to_avx2():
    program = "from neint.runtime.hardware import has_fast_bf16; print(has_fast_bf16('cpu'))"
    held = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    assert subprocess.check_output([sys.executable, "-c", program], env=held).strip() == b"False"


@pytest.mark.parametrize(
    ("make", "has_amx", "is_chosen"),
    [("AMD EPYC", False, True), ("Intel Xeon", True, True), ("Intel Xeon", False, False)],
)
def test_intel_trains_in_bf16_only_with_its_matrix_units(monkeypatch, make, has_amx, is_chosen):
    monkeypatch.setattr(hardware, "describe", lambda device: make)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    monkeypatch.setattr(torch.ops.mkldnn, "_is_mkldnn_bf16_supported", lambda: True)
    monkeypatch.setattr(torch.cpu, "_is_amx_tile_supported", lambda: has_amx)
    assert hardware.has_fast_bf16("cpu") is is_chosen
