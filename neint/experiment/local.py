"""This machine's cores and GPUs as workers."""

import os
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from loky import BrokenProcessPool, ProcessPoolExecutor

from neint.engines import Compute
from neint.engines.hardware import count_cores, count_gpus
from neint.errors import RunError
from neint.experiment.graph import Output, Step
from neint.experiment.worker import execute, serve

_MOST_WORKERS = 16
"""Each may hold a gigabyte of taggers."""
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class LocalWorkers:
    """A process for each core and for each GPU. `accelerated` is what a training gets."""

    def __init__(self, accelerated: Compute) -> None:
        self._accelerated = accelerated
        self._free_cores = count_cores()
        self._cpu = _pool(min(self._free_cores, _MOST_WORKERS), gpu="")
        gpus = _visible_gpus() if accelerated.device == "cuda" else []
        self._gpus = [_pool(1, gpu) for gpu in gpus]
        self._on_gpu: dict[Output, ProcessPoolExecutor] = {}

    def _compute(self, step: Step) -> Compute:
        return self._accelerated if step.accelerated else Compute("cpu", 1)

    def submit(self, step: Step) -> Future[None] | None:
        compute = self._compute(step)
        if compute.device == "cuda":
            pool = next((gpu for gpu in self._gpus if gpu not in self._on_gpu.values()), None)
            if pool is None:
                return None
            self._on_gpu[step.output] = pool
        elif compute.threads <= self._free_cores:
            pool = self._cpu
            self._free_cores -= compute.threads
        else:
            return None
        return pool.submit(execute, step, compute)

    def collect(self, step: Step, future: Future[None]) -> None:
        if self._on_gpu.pop(step.output, None) is None:
            self._free_cores += self._compute(step).threads
        try:
            future.result()
        except BrokenProcessPool as error:
            raise RunError(
                f"A worker died during '{step}', perhaps for lack of memory. "
                "The same command goes on from there."
            ) from error

    def stop(self) -> None:
        for pool in (self._cpu, *self._gpus):
            pool.shutdown(kill_workers=True)


@contextmanager
def local_workers(accelerated: Compute) -> Iterator[LocalWorkers]:
    workers = LocalWorkers(accelerated)
    try:
        yield workers
    finally:
        workers.stop()


def _pool(size: int, gpu: str) -> ProcessPoolExecutor:
    # loky starts fresh interpreters, since torch and numba do not survive a fork, and unlike
    # multiprocessing it does not run the user's script again in each.
    environment = ONE_THREAD | {"CUDA_VISIBLE_DEVICES": gpu}
    return ProcessPoolExecutor(size, initializer=serve, initargs=(os.getpid(),), env=environment)


def _visible_gpus() -> list[str]:
    listed = os.environ.get("CUDA_VISIBLE_DEVICES")
    return listed.split(",")[: count_gpus()] if listed else list(map(str, range(count_gpus())))
