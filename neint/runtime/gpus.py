"""Finds out whether torch can compute on a GPU, by running a kernel on it, and if not, why."""

import ctypes
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from neint.runtime.errors import RunError

_OLDEST_CARD_FOR_CUDA_13 = (7, 5)
"""As a compute capability. A V100 has 7.0, and a GTX 1080 has 6.1."""
_NEWEST_CARD_FOR_CUDA_12_6 = (9, 0)
_BUILDS = "pytorch.org/get-started/locally has the command."


def has_driver() -> bool:
    """Whether there may be a GPU. This spares any other machine the import of torch."""
    is_hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    return not is_hidden and (_driver_version() is not None or _torch_is_for_rocm())


def obstacle() -> str | None:
    """Why this process cannot compute on its GPU, or None if it can.

    This opens a context on the GPU, which lasts as long as the process.
    """
    import torch

    if reason := why_no_cuda():
        return reason
    try:
        torch.ones(1, device="cuda").sum().item()
    except RuntimeError as error:
        return why_no_kernel(torch.cuda.current_device(), error)
    return None


def why_no_cuda() -> str | None:
    """Why torch cannot start CUDA at all, or None if it can."""
    import torch

    if not (torch.version.cuda or torch.version.hip):
        return f"torch {torch.__version__} is built for CPUs only. Install a CUDA build; {_BUILDS}"
    driver = _driver_version()
    if torch.version.cuda and driver and driver[0] < int(torch.version.cuda.split(".")[0]):
        remedy = ", or install torch's cu126 build" if driver[0] == 12 else ""
        return (
            f"NVIDIA's driver here is for CUDA {driver[0]}.{driver[1]}, and torch is built for "
            f"CUDA {torch.version.cuda}. Update the driver{remedy}; {_BUILDS}"
        )
    try:
        with warnings.catch_warnings(action="ignore"):  # of old cards, which we tell of ourselves
            torch.cuda.init()
    except RuntimeError as error:
        return f"torch cannot start CUDA: {_first_line(error)}"
    return None


def why_no_kernel(index: int, error: RuntimeError) -> str:
    """The cause of an error from a GPU's first kernel, and what to do about it."""
    import torch

    card = torch.cuda.get_device_name(index)
    if is_out_of_memory(error):
        return f"Other programs hold all the memory of the {card}."
    if torch.version.hip:
        return f"torch's ROCm {torch.version.hip} build fails on the {card}: {_first_line(error)}"
    capability = torch.cuda.get_device_capability(index)
    if capability < _OLDEST_CARD_FOR_CUDA_13 and torch.version.cuda != "12.6":
        build = "cu126"
    elif capability > _NEWEST_CARD_FOR_CUDA_12_6 and torch.version.cuda == "12.6":
        build = "cu130"
    else:
        return f"The {card} runs no kernel: {_first_line(error)}"
    return (
        f"torch's CUDA {torch.version.cuda} build has no kernels for the {card}. "
        f"Install its {build} build; {_BUILDS}"
    )


def is_out_of_memory(error: BaseException) -> bool:
    """torch has a class for this only where its own allocator fails, not CUDA's or cuBLAS's."""
    import torch

    is_said = any(words in str(error) for words in ("out of memory", "_ALLOC_FAILED"))
    return is_said or isinstance(error, torch.OutOfMemoryError)


@contextmanager
def explaining_lack_of_memory(advice: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise RunError(f"The GPU ran out of memory. {advice}") from error


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") + "."


def _driver_version() -> tuple[int, int] | None:
    """The newest CUDA that NVIDIA's driver runs, or None if there is no driver."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return None
    version = ctypes.c_int()
    driver.cuDriverGetVersion(ctypes.byref(version))
    major, rest = divmod(version.value, 1000)  # 12.4 is 12040
    return major, rest // 10


def _torch_is_for_rocm() -> bool:
    """That build calls AMD's GPUs `cuda` too."""
    torch = find_spec("torch")
    return bool(torch and torch.origin and any(Path(torch.origin).parent.glob("lib/*torch_hip*")))
