"""A real scheduler and real workers, on the loopback address."""

import json
import os
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import dask.config
import psutil
import pytest
from distributed import Client

import neint
from neint.engines import Compute
from neint.experiment.config import DaskSettings
from neint.experiment.dask import DaskCluster
from neint.experiment.executor import Tally, run_steps
from neint.experiment.graph import Graph, step

LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
# Checkpoints at every validation, since a toy training is over before the first is due.
WORKER = (
    "import neint.engines.loop as loop; loop.CHECKPOINT_SECONDS = 0\n"
    "from distributed.cli.dask_worker import main; main()"
)


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


@contextmanager
def cluster(folder, *workers):
    """Gives the scheduler's address and the workers' processes. A worker is its extra flags."""
    file = folder / "scheduler.json"
    quiet = {"stderr": subprocess.DEVNULL, "cwd": folder}
    scheduler = [sys.executable, "-m", "distributed.cli.dask_scheduler", "--port", "0"]
    processes = [subprocess.Popen([*scheduler, *LOOPBACK, "--scheduler-file", file], **quiet)]
    try:
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        worker = [sys.executable, "-c", WORKER, address, *LOOPBACK, "--nthreads", "1", "--no-nanny"]
        processes += [subprocess.Popen([*worker, *flags], **quiet) for flags in workers]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(len(workers), timeout=120)
        yield address, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_killed_workers_training_goes_on_and_the_results_equal_the_local_ones(
    tmp_path, toy_settings, finished_run
):
    out = tmp_path / "run"
    with cluster(tmp_path, [], [], []) as (address, processes), ThreadPoolExecutor(1) as thread:
        settings = toy_settings | {"executor": "dask", "dask": {"scheduler": address}}
        running = thread.submit(neint.compare, out=out, **settings)
        pattern = "steps/train/*.partial/engine/checkpoint.safetensors"
        checkpoint = wait_for(lambda: running.done() or next(out.glob(pattern), None))
        assert not running.done(), running.result()
        lock = f".{checkpoint.parents[1].stem}.lock"
        (victim,) = [
            process
            for process in processes
            if any(file.path.endswith(lock) for file in psutil.Process(process.pid).open_files())
        ]
        victim.kill()
        assert checkpoint.exists()
        results = running.result(timeout=400).results

    def scores(results):
        return [one.model_dump(exclude={"training"}) for one in results.systems]

    assert scores(results) == scores(finished_run.results)
    for weights in finished_run.folder.glob("models/**/weights.safetensors"):
        assert weights.read_bytes() == (out / weights.relative_to(finished_run.folder)).read_bytes()


def test_trainings_go_to_gpu_workers_one_at_a_time_and_a_lost_scheduler_is_an_error(tmp_path):
    @step(accelerated=True)
    def occupy(work, *, number):
        started = time.time()
        time.sleep(0.3)
        (work.folder / "ran").write_text(
            json.dumps([started, time.time(), os.getpid(), work.compute.device])
        )

    graph = Graph(tmp_path)
    outputs = [graph.add("train", "", occupy, number=number) for number in range(4)]
    with cluster(tmp_path, [], ["--resources", "GPU=1", "--nthreads", "2"]) as (address, processes):
        dask = DaskCluster(DaskSettings(scheduler=address), tmp_path)
        with dask.workers(Compute(dask.device, 1)) as workers:
            run_steps(graph.pending(outputs[:3], "train"), workers, Tally(4))
            processes[0].kill()
            with pytest.raises(neint.RunError, match="scheduler went away"):
                run_steps(graph.pending(outputs, "train"), workers, Tally(4))
    first, second, third = sorted(
        json.loads((output / "ran").read_text()) for output in outputs[:3]
    )
    assert first[1] <= second[0] < second[1] <= third[0]
    assert {tuple(one[2:]) for one in (first, second, third)} == {(processes[2].pid, "cuda")}


def fake_slurm(folder, monkeypatch, sbatch):
    for name, script in (
        ("sbatch", sbatch),
        ("scancel", 'kill -- "-$1" || true'),
        ("squeue", "true"),
    ):
        (folder / name).write_text(f"#!/bin/bash\n{script}\n")
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    workers = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
    return {
        "jobs": 1,
        "cores": 1,
        "host": "127.0.0.1",
        "queue": "short",
        "worker_extra_args": workers,
    }


def test_slurm_jobs_are_submitted_and_join_over_tls(tmp_path, toy_settings, monkeypatch):
    """`sbatch` is a stand-in that starts the job here. The rest is real."""
    monkeypatch.setattr("neint.experiment.dask._SECONDS_BETWEEN_QUEUE_LOOKS", 120)
    job = tmp_path / "job.sh"
    start = f'cp "$1" {job}; setsid bash {job} >/dev/null 2>&1 & echo "Submitted batch job $!"'
    slurm = fake_slurm(tmp_path, monkeypatch, start) | {"gpus": True}
    settings = toy_settings | {"executor": "dask", "dask": {"slurm": slurm}, "methods": "baseline"}
    run = neint.compare(out=tmp_path / "Zoë's 5%j run", until="subwords", **settings)
    assert list(run.folder.glob("steps/subwords/*/subwords.model"))
    for expected in (
        "#SBATCH -p short",
        "#SBATCH --gpus=1",
        "tls://127.0.0.1",
        "--resources=GPU=1",
    ):
        assert expected in job.read_text()
    (log,) = [line for line in job.read_text().splitlines() if line.startswith("#SBATCH -o")]
    assert shlex.split(log)[2:] == [
        f"{tmp_path}/Zoë's 5%%j run/steps/slurm-logs/dask-worker-%J.out"
    ]
    assert all(key.stat().st_mode & 0o077 == 0 for key in run.folder.glob("steps/.dask-jobqueue*"))


@pytest.mark.parametrize(
    ("site", "expected"),
    [
        (["--qos=long"], ["--qos=long", "--gpus=1"]),
        (["--qos=long", "--gres=gpu:a100:1"], ["--qos=long", "--gres=gpu:a100:1"]),
    ],
)
def test_the_sites_own_directives_stay(tmp_path, toy_settings, monkeypatch, site, expected):
    job = tmp_path / "job.sh"
    slurm = fake_slurm(tmp_path, monkeypatch, f'cp "$1" {job}; exit 1') | {"gpus": True}
    settings = toy_settings | {"executor": "dask", "dask": {"slurm": slurm}}
    sites_config = dask.config.set({"jobqueue.slurm.job-extra-directives": site})
    with sites_config, pytest.raises(neint.RunError):
        neint.compare(out=tmp_path / "run", **settings)
    directives = [line.split()[1] for line in job.read_text().splitlines() if "#SBATCH" in line]
    assert directives[-2:] == expected


def test_slurms_refusal_is_shown(tmp_path, toy_settings, monkeypatch):
    slurm = fake_slurm(tmp_path, monkeypatch, "echo 'invalid partition' >&2; exit 1")
    with pytest.raises(neint.RunError, match="invalid partition"):
        neint.compare(out=tmp_path / "run", executor="dask", dask={"slurm": slurm}, **toy_settings)


def test_jobs_that_end_without_a_worker_are_not_waited_for(tmp_path, toy_settings, monkeypatch):
    monkeypatch.setattr("neint.experiment.dask._SECONDS_BETWEEN_QUEUE_LOOKS", 0)
    slurm = fake_slurm(tmp_path, monkeypatch, "echo 'Submitted batch job 99999999'")
    with pytest.raises(neint.RunError, match="jobs have ended"):
        neint.compare(out=tmp_path / "run", executor="dask", dask={"slurm": slurm}, **toy_settings)


def test_dask_needs_to_be_told_where(cli, tmp_path):
    assert (
        "dask.scheduler" in cli("compare", "--executor", "dask", "--out", tmp_path, status=2).stderr
    )
