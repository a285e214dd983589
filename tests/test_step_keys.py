"""A step's key follows the code that it runs, and nothing else."""

import importlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from neint.experiment.code import Code

ROOT = Path(__file__).parents[1]
PLUG_IN = '''
from neint.methods.base import Method
from marks import mark


class Flag(Method):
    """One token before each entity."""

    def encode(self, source, vocabulary):
        return [[mark(), *vocabulary.subwords.encode(source.text)]]  # in front


def unused():
    return 1
'''


@pytest.mark.parametrize(
    ("file", "old", "new", "matters"),
    [
        ("flag.py", "[[mark(), ", "[[mark(), mark(), ", True),
        ("marks.py", "MARK = 7", "MARK = 8", True),
        ("flag.py", "# in front", "# first", False),
        ("flag.py", "One token", "A token", False),
        ("flag.py", "return 1", "return 2", False),
    ],
)
def test_an_edit_to_a_plug_in(file, old, new, matters, tmp_path, monkeypatch):
    (tmp_path / "flag.py").write_text(PLUG_IN)
    (tmp_path / "marks.py").write_text("MARK = 7\ndef mark():\n    return MARK\n")
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("flag", "marks"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    from neint.experiment.steps.pieces import encode

    roots = encode, importlib.import_module("flag").Flag
    before = Code().digest(roots)
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    assert (Code().digest(roots) != before) == matters


@pytest.fixture
def pending_after(finished_run, tmp_path):
    """The steps of a finished run that a copy of neint would run, after an edit to that copy."""
    for package in ("aligner", "configs", "ne_translator", "neint"):
        shutil.copytree(ROOT / package, tmp_path / package)

    def pending(file, old, new):
        text = (tmp_path / file).read_text("utf-8")
        assert old in text
        (tmp_path / file).write_text(text.replace(old, new), "utf-8")
        script = "import sys, neint; print(*neint.resume(sys.argv[1], dry_run=True).steps, sep=';')"
        command = [sys.executable, "-c", script, finished_run.folder]
        printed = subprocess.check_output(command, cwd=tmp_path, text=True)
        return set(filter(None, printed.strip().split(";")))

    return pending


def trainings(steps):
    return {step for step in steps if step.startswith("train")}


def test_an_edit_to_the_spotter_trains_only_the_method_that_spots(pending_after):
    steps = pending_after("neint/names/spotting/spaced.py", "_RARE = 10", "_RARE = 11")
    assert trainings(steps) == {"train hybrid"}


def test_an_edit_to_the_report_trains_nothing(pending_after):
    steps = pending_after("neint/report/formats.py", "toprule", "hline")
    assert "report" in steps
    assert not trainings(steps)


def test_a_comment_runs_nothing(pending_after):
    assert not pending_after("neint/engines/torch/model.py", "\nclass ", "\n# A layer.\nclass ")
