"""Finds the GPUs that a comparison can use, without holding on to any."""

import os
from typing import NamedTuple

from loky import BrokenProcessPool

from neint.engines import Compute
from neint.engines.estimate import speed_of
from neint.runtime import gpus
from neint.runtime.hardware import NO_GPU, DeviceChoice, do_without_gpu
from neint.runtime.processes import start_pool
from neint.runtime.progress import warn


class Gpu(NamedTuple):
    id: str
    """What `CUDA_VISIBLE_DEVICES` calls it."""
    name: str
    operations_a_second: float


class _Survey(NamedTuple):
    usable: list[Gpu]
    obstacles: list[str]


def usable_gpus(choice: DeviceChoice) -> list[Gpu]:
    """The GPUs that run a kernel. The user is told what is wrong with any other."""
    if choice == "cpu" or (choice == "auto" and not gpus.has_driver()):
        return []
    usable, obstacles = _survey_aside() if gpus.has_driver() else _Survey([], [NO_GPU])
    reasons = " ".join(dict.fromkeys(obstacles))
    if not usable:
        do_without_gpu(reasons, choice)
    elif obstacles:
        warn(f"Using {len(usable)} of {len(usable) + len(obstacles)} GPUs. {reasons}")
    return usable


def _survey_aside() -> _Survey:
    """Survey in a short-lived process. A CUDA context here could lock workers out of a GPU."""
    with start_pool(1, gpu=None) as pool:
        try:
            return pool.submit(_survey).result()
        except BrokenProcessPool:
            return _Survey([], ["torch crashed when it tried the GPU. Check the driver."])


def _survey() -> _Survey:
    import torch

    if reason := gpus.why_no_cuda():
        return _Survey([], [reason])
    listed = os.environ.get("CUDA_VISIBLE_DEVICES")
    found = _Survey([], [])
    for index in range(torch.cuda.device_count()):
        try:
            with torch.cuda.device(index):
                speed = speed_of(Compute("cuda", 1))
        except RuntimeError as error:
            found.obstacles.append(gpus.why_no_kernel(index, error))
        else:
            id = listed.split(",")[index].strip() if listed else str(index)
            found.usable.append(Gpu(id, torch.cuda.get_device_name(index), speed))
    return found
