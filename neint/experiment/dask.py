"""A Dask cluster's workers. Every machine must see the run folder under the same path."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, get_worker
from distributed.comm.core import CommClosedError

from neint.engines import Compute
from neint.experiment.config import DaskSettings
from neint.experiment.graph import Output, Step
from neint.experiment.slurm import GPU, SlurmJobs, slurm_cluster
from neint.experiment.worker import execute
from neint.runtime.errors import RunError, UserError
from neint.runtime.hardware import Device

_SECONDS_BETWEEN_QUEUE_LOOKS = 10
_SECONDS_WITHOUT_WORKERS = 300
_SECONDS_TO_CONNECT = 15
_ONE_STEP_A_PROCESS = threading.Lock()
"""torch's seed and thread count belong to the whole process."""


class DaskCluster:
    def __init__(self, settings: DaskSettings, folder: Path) -> None:
        self._settings, self._folder = settings, folder
        if settings.slurm is None:
            with _connect(settings.scheduler) as client:
                workers = _workers(client).values()
            if not workers:
                raise UserError(f"The scheduler at {settings.scheduler} has no workers yet.")
            has_gpus = any(GPU in worker["resources"] for worker in workers)
            self.threads: int = min(worker["nthreads"] for worker in workers)
        else:
            has_gpus, self.threads = settings.slurm.gpus, settings.slurm.cores
        self.device: Device = "cuda" if has_gpus else "cpu"

    @contextmanager
    def workers(self, accelerated: Compute) -> Iterator["DaskWorkers"]:
        slurm = self._settings.slurm
        with (
            slurm_cluster(slurm, self._folder) if slurm else nullcontext() as jobs,
            _connect(jobs.cluster if jobs else self._settings.scheduler) as client,
        ):
            yield DaskWorkers(client, accelerated, jobs)


def _connect(scheduler: Any) -> Client:
    try:
        return Client(scheduler, set_as_default=False, timeout=_SECONDS_TO_CONNECT)
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from error


class DaskWorkers:
    """Gives each worker one step at a time. Dask hands a dead worker's step to another."""

    def __init__(self, client: Client, accelerated: Compute, jobs: SlurmJobs | None) -> None:
        self._client, self._accelerated, self._jobs = client, accelerated, jobs
        self._placed: dict[Output, str] = {}
        self._last_hope = time.monotonic()
        """When a worker that can train was last seen, or a Slurm job that may yet start one."""

    def check(self) -> None:
        needed = {GPU} if self._accelerated.device == "cuda" else set()
        if any(needed <= worker["resources"].keys() for worker in _workers(self._client).values()):
            self._last_hope = time.monotonic()
        elif self._jobs and time.monotonic() - self._last_hope > _SECONDS_BETWEEN_QUEUE_LOOKS:
            self._jobs.check_alive()
            self._last_hope = time.monotonic()
        elif time.monotonic() - self._last_hope > _SECONDS_WITHOUT_WORKERS:
            raise RunError(
                "The cluster has no worker left to train. Start one, and run this again."
            )

    def submit(self, step: Step) -> Future[None] | None:
        compute = self._accelerated if step.accelerated else Compute("cpu", 1)
        resources = {GPU: 1} if compute.device == "cuda" else {}
        free = [
            (GPU in worker["resources"], address)
            for address, worker in _workers(self._client).items()
            if address not in self._placed.values()
            and resources.keys() <= worker["resources"].keys()
        ]
        if not free:
            return None
        _, self._placed[step.output] = min(free)  # a GPU's worker only if no other is free
        executor = self._client.get_executor(
            workers=[self._placed[step.output]],
            allow_other_workers=True,
            resources=resources,
            pure=False,
        )
        return executor.submit(_Remote(step, compute).run)

    def collect(self, step: Step, future: Future[None]) -> None:
        del self._placed[step.output]
        try:
            future.result()
        except KilledWorker as error:
            raise RunError(
                f"Every worker that tried '{step}' died, perhaps for lack of memory."
            ) from error
        except CancelledError as error:
            raise _lost_scheduler() from error


class _Remote:
    """Keeps Dask from looking inside a step's arguments for tasks of its own."""

    def __init__(self, step: Step, compute: Compute) -> None:
        self._step, self._compute = step, compute

    def run(self) -> None:
        worker, steps = get_worker(), self._step.output.path.parents[1]
        if not steps.is_dir():
            raise UserError(
                f"The worker {worker.address} cannot see {steps}. Give --out a shared folder."
            )
        task = worker.state.tasks[worker.get_current_task()]

        def stop_if_abandoned() -> None:
            if task.state == "cancelled":
                raise RunError("The run was stopped.")

        with _ONE_STEP_A_PROCESS:
            execute(self._step, self._compute, stop_if_abandoned)


def _workers(client: Client) -> dict[str, Any]:
    if client.status != "running":
        raise _lost_scheduler()
    try:
        return client.scheduler_info(n_workers=-1)["workers"]
    except (CommClosedError, OSError) as error:
        raise _lost_scheduler() from error


def _lost_scheduler() -> RunError:
    return RunError("The Dask scheduler went away. The same command goes on from here.")
