"""A Dask scheduler in this process, with workers that Slurm starts."""

import re
import shlex
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import dask.config
from dask_jobqueue.slurm import SLURMCluster, SLURMJob

from neint.experiment.config import SlurmSettings
from neint.runtime.errors import RunError, UserError
from neint.runtime.progress import say

GPU = "GPU"
"""The Dask resource that marks a worker as having a GPU to itself."""
_ASKS_FOR_GPU = re.compile(r"(^|\s)(--gpus|-G|--gres[= ]\S*gpu)")


class SlurmJobs(NamedTuple):
    cluster: Any
    logs: Path

    def check_alive(self) -> None:
        """Raise if no job is queued or running any more."""
        ids = ",".join(job.job_id for job in self.cluster.workers.values())
        listed = subprocess.run(["squeue", "-h", "-j", ids], capture_output=True, text=True)
        # Any other failure of squeue means that Slurm is too busy to answer.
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
        _ask_for_gpu(options)
    scheduler: dict[str, object] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    if settings.host or "interface" not in options:
        scheduler["host"] = settings.host or socket.gethostname()
    # Whoever reaches a scheduler can run code on its workers, so it asks for this run's keys.
    options = {
        "job_cls": _job_that_quotes(str(folder), sys.executable),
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


def _ask_for_gpu(options: dict[str, Any]) -> None:
    """Add to the user's options or, where there are none, to those in the site's Dask config."""

    def given(option: str) -> list[str]:
        return list(options.get(option, dask.config.get(f"jobqueue.slurm.{option}", None)) or [])

    directives = given("job_extra_directives")
    if not any(map(_ASKS_FOR_GPU.search, directives)):
        directives.append("--gpus=1")
    options["job_extra_directives"] = directives
    options["worker_extra_args"] = [*given("worker_extra_args"), f"--resources={GPU}=1"]


def _job_that_quotes(*paths: str) -> type:
    """dask-jobqueue writes paths into its script as they are, where a space would split them."""
    any_path = re.compile("|".join(map(re.escape, paths)))

    def quote_paths(line: str) -> str:
        if line.startswith(("#SBATCH -e", "#SBATCH -o")):  # there, % starts a pattern
            return any_path.sub(lambda path: shlex.quote(path[0].replace("%", "%%")), line)
        if " -m distributed." in line:  # and not the user's own lines, which may have quotes
            return any_path.sub(lambda path: shlex.quote(path[0]), line)
        return line

    class Job(SLURMJob):
        def job_script(self) -> str:
            return "\n".join(map(quote_paths, super().job_script().split("\n")))

    return Job
