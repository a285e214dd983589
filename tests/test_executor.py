import json
import os
import time

from neint.engines import Compute
from neint.experiment.executor import run_steps
from neint.experiment.graph import Graph, step
from neint.experiment.local import LocalMachine


def test_local_trainings_overlap_with_one_on_each_gpu(tmp_path, monkeypatch):
    """The GPUs are pretended. The workers, and which GPU each is shown, are real."""
    monkeypatch.setattr("neint.experiment.local.count_gpus", lambda: 2)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5")

    @step(version=1, accelerated=True)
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
    with LocalMachine(trainings=2).workers(Compute("cuda", 1)) as workers:
        run_steps(graph.pending(outputs, "train"), workers)
    assert [json.loads((output / "ran").read_text()) for output in outputs] == [["3", 2], ["5", 2]]
