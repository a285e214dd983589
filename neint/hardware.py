"""What this machine can compute on."""

import ctypes
import platform
import sys
from pathlib import Path
from typing import Literal

from neint.errors import UserError

Device = Literal["cpu", "cuda"]
DeviceChoice = Literal["auto", "cpu", "cuda"]


def count_gpus() -> int:
    """The number of usable GPUs. Spares a machine without a driver the import of torch."""
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return 0
    import torch

    return torch.cuda.device_count() if torch.cuda.is_available() else 0


def pick_device(choice: DeviceChoice) -> Device:
    """Take the GPU when there is one, unless told otherwise."""
    if choice == "cpu":
        return "cpu"
    if count_gpus():
        return "cuda"
    if choice == "cuda":
        raise UserError("torch finds no usable GPU here. Use --device cpu, or leave --device out.")
    return "cpu"


def has_native_bf16(device: Device) -> bool:
    """Whether bf16 runs in hardware. Emulated, it is some twenty times slower than fp32."""
    import torch

    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # oneDNN does the products, and ONEDNN_MAX_CPU_ISA can hold it below the processor.
    return torch.cpu._is_avx512_bf16_supported() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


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


def count_cores() -> int:
    """The cores that this process may use, within a container's quota too."""
    from loky import cpu_count

    return cpu_count()
