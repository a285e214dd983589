"""What this machine can compute on."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from neint.runtime import gpus
from neint.runtime.errors import UserError
from neint.runtime.progress import warn

Device = Literal["cpu", "cuda"]
DeviceChoice = Literal["auto", "cpu", "cuda"]
NO_GPU = "There is no NVIDIA GPU here. One of AMD's needs torch's ROCm build."


def pick_device(choice: DeviceChoice) -> Device:
    """For work in this process. Take the GPU when one works, unless told otherwise."""
    if choice == "cpu" or (choice == "auto" and not gpus.has_driver()):
        return "cpu"
    obstacle = gpus.obstacle() if gpus.has_driver() else NO_GPU
    if obstacle is None:
        return "cuda"
    do_without_gpu(obstacle, choice)
    return "cpu"


def do_without_gpu(obstacle: str, choice: DeviceChoice) -> None:
    """Say why the CPU does the work, or refuse if the user asked for the GPU."""
    if choice == "cuda":
        raise UserError(f"The device is set to cuda. {obstacle} --device cpu does without it.")
    warn(f"Working on the CPU. {obstacle}")


def has_fast_bf16(device: Device) -> bool:
    """Whether products are faster in bf16. Emulated, it is some twenty times slower than fp32."""
    import torch

    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # oneDNN does the products, and ONEDNN_MAX_CPU_ISA can hold it below the processor.
    is_native = (
        torch.cpu._is_avx512_bf16_supported() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    )
    # Intel's AVX-512 multiplies bf16 more slowly than fp32. Only its matrix units, AMX, gain.
    return is_native and (is_amd() or torch.cpu._is_amx_tile_supported())


def is_amd() -> bool:
    return "AMD" in describe("cpu")


def describe(device: Device) -> str:
    """The make of the processor or GPU."""
    if device == "cuda":
        import torch

        return torch.cuda.get_device_name()
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


def keep_freed_memory() -> None:
    """Stop glibc from returning large blocks to the system, only to fault them in a step later."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 1 << 30)
        libc.mallopt(mmap_threshold, 1 << 30)


@contextmanager
def torch_threads(threads: int) -> Iterator[None]:
    """Give torch this many threads, and afterwards those that it had."""
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def count_cores() -> int:
    """The cores that this process may use, within a container's quota too."""
    from loky import cpu_count

    return cpu_count()
