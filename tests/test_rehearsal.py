"""`benchmarks/gpu.py`, at toy size on a CPU."""

import json
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


@pytest.mark.rehearsal
def test_the_rehearsal_measures_every_row():
    command = [sys.executable, BENCHMARKS / "gpu.py", "--rehearse"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    rows = [line.strip("| ").split(" | ") for line in done.stdout.splitlines() if " | " in line]
    measured = {work: figure for work, figure, *_ in rows}
    assert measured["The GPU tests"].endswith("passed")
    for work in (
        "zh-en: hybrid's ne_match",
        "Training, 128 tokens a batch: neint over Sockeye 3",
        "Training, 128 tokens a batch: OpenNMT-py, target tokens a second",
        "Translating: neint over Sockeye 3",
        "Fine-tuning 600M: neint over Seq2SeqTrainer",
        "The name model: zh-en joint, accuracy",
        *("baseline", "factors", "inline", "tagreplace", "hybrid"),
    ):
        assert measured[work][0].isdigit()
    assert measured["en-de: five systems, seconds"] == "not measured"


def test_a_row_that_fails_or_hangs_is_recorded_and_the_next_one_runs(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    from visit import bundle, reporting, running

    (folder := tmp_path / "bundle").mkdir()
    python = "{}.{}".format(*sys.version_info)
    plan = dict.fromkeys(field.name for field in fields(bundle.Plan))
    plan |= {"id": "toy", "python": python, "parts": ["names"], "device": "cpu"}
    bundle.Plan(**plan).save(folder)
    bundle.pack(tmp_path / "toy.tar.xz", folder, list(folder.iterdir()))
    rows = [
        running.Row("torch:tiny:1", "spell", ["torch:tiny:1"], most_seconds=0.01),
        running.Row("torch:tiny:2", "spell", ["zh-en quick"]),  # the bundle has no names
    ]
    monkeypatch.setattr(running, "rows_of", lambda part, plan: rows)

    assert not running.run(tmp_path / "toy.tar.xz", tmp_path / "out", ["names"])
    hung, failed = map(json.loads, (tmp_path / "out/results.jsonl").read_text().splitlines())
    assert hung["failure"].startswith("Stopped after")
    assert "test.tsv" in failed["failure"]
    assert "\n".join(reporting.report([tmp_path])).count("Failed: toy names") == 2
