import json
import os
import time
from types import SimpleNamespace

import pytest

from neint.engines import Compute
from neint.experiment.executor import Tally, run_steps
from neint.experiment.graph import Graph, step
from neint.experiment.local import LocalMachine
from neint.experiment.survey import Gpu
from neint.runtime.processes import start_pool


def test_local_trainings_overlap_with_one_on_each_gpu(tmp_path):
    """The GPUs are pretended. The workers, and which GPU each is shown, are real."""

    @step(accelerated=True)
    def occupy(work, *, number):
        (tmp_path / f"started-{number}").touch()
        deadline = time.monotonic() + 60
        while len(running := list(tmp_path.glob("started-*"))) < 2 and time.monotonic() < deadline:
            time.sleep(0.01)
        (work.folder / "ran").write_text(
            json.dumps([os.environ["CUDA_VISIBLE_DEVICES"], len(running)])
        )

    graph = Graph(tmp_path)
    outputs = [graph.add("train", "", occupy, number=number) for number in range(2)]
    gpus = [Gpu("3", "Card", 1e14), Gpu("5", "Card", 1e14)]
    with LocalMachine(2, gpus).workers(Compute("cuda", 1)) as workers:
        run_steps(graph.pending(outputs, "train"), workers, Tally(2))
    assert [json.loads((output / "ran").read_text()) for output in outputs] == [["3", 2], ["5", 2]]


@pytest.mark.parametrize(("gigabytes", "workers"), [(4, 6), (16, 8), (512, 16)])
def test_many_cores_start_no_more_workers_than_memory_holds(monkeypatch, gigabytes, workers):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=gigabytes << 30))
    with start_pool(64) as pool:
        assert pool._max_workers == workers
