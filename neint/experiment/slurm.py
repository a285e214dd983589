"""A Dask scheduler in this process, with workers that Slurm starts."""

import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from dask_jobqueue.slurm import SLURMCluster

from neint.errors import RunError, UserError
from neint.experiment.config import SlurmSettings
from neint.progress import say

GPU = "GPU"
"""The Dask resource that marks a worker as having a GPU to itself."""


class SlurmJobs(NamedTuple):
    cluster: Any
    logs: Path

    def check_alive(self) -> None:
        """Raise if no job is queued or running any more."""
        ids = ",".join(job.job_id for job in self.cluster.workers.values())
        listed = subprocess.run(["squeue", "-h", "-j", ids], capture_output=True, text=True)
        is_busy = listed.returncode and "Invalid job id" not in listed.stderr
        if not ids or not (listed.stdout.strip() or is_busy):
            raise RunError(
                f"All Slurm jobs have ended; their logs are in {self.logs}. "
                "The same command goes on from here."
            )


@contextmanager
def slurm_cluster(settings: SlurmSettings, folder: Path) -> Iterator[SlurmJobs]:
    """Submit `settings.jobs` jobs of one worker each, and cancel them at the end."""
    options: Any = settings.model_dump(exclude={"jobs", "gpus", "host"})
    if settings.gpus:
        for key, flag in (
            ("job_extra_directives", "--gpus=1"),
            ("worker_extra_args", f"--resources={GPU}=1"),
        ):
            options[key] = [flag, *options.get(key, [])]
    scheduler: dict[str, object] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    if settings.host or "interface" not in options:
        scheduler["host"] = settings.host or socket.gethostname()
    # Whoever reaches a scheduler can run code on its workers, so it asks for this run's keys.
    options = {
        "processes": 1,
        "security": True,
        "shared_temp_directory": str(folder),
        "log_directory": str(folder / "slurm-logs"),
        "scheduler_options": scheduler,
    } | options
    try:
        cluster = SLURMCluster(**options)
    except (TypeError, ValueError) as error:
        raise UserError(f"dask.slurm is wrong: {error}") from error

    async def submit() -> None:  # awaited at once, or a refusal would only show in a log
        cluster.scale(jobs=settings.jobs)
        await cluster

    try:
        try:
            cluster.sync(submit)
        except (OSError, RuntimeError) as error:
            raise RunError(f"Slurm did not take the job: {error}") from error
        say("Waiting for Slurm to start the workers.")
        yield SlurmJobs(cluster, Path(options["log_directory"]))
    finally:
        with suppress(AssertionError):  # Dask's last check fails on a job that never started
            cluster.close()
