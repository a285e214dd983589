"""This machine's cores and GPUs as workers."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager

from loky import BrokenProcessPool, ProcessPoolExecutor

from neint.engines import Compute
from neint.experiment.graph import Output, Step
from neint.experiment.survey import Gpu
from neint.experiment.worker import execute
from neint.runtime.errors import RunError
from neint.runtime.hardware import Device, count_cores
from neint.runtime.processes import start_pool


class LocalWorkers:
    """A process for each core and for each GPU. `accelerated` is what a training gets."""

    def __init__(self, accelerated: Compute, gpus: Sequence[Gpu]) -> None:
        self._accelerated = accelerated
        self._free_cores = count_cores()
        self._cpu = start_pool(self._free_cores)
        self._gpus = [start_pool(1, gpu=gpu.id) for gpu in gpus]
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

    def check(self) -> None:
        """A local worker's death shows in its step's future."""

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


class LocalMachine:
    def __init__(self, trainings: int, gpus: Sequence[Gpu]) -> None:
        self.gpus = gpus
        self.device: Device = "cuda" if gpus else "cpu"
        # Trainings side by side use cores better than threads within one do.
        self.threads = max(1, count_cores() // trainings)

    @contextmanager
    def workers(self, accelerated: Compute) -> Iterator[LocalWorkers]:
        threads = min(accelerated.threads, count_cores())
        workers = LocalWorkers(accelerated._replace(threads=threads), self.gpus)
        try:
            yield workers
        finally:
            workers.stop()
