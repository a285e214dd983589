"""neint away from its checkout, and away from the network."""

import os
import socket
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from neint.experiment.config_files import presets
from neint.ner.pipelines import find_pipeline
from neint.runtime.errors import UserError

ROOT = Path(__file__).parents[1]


@pytest.mark.wheel
def test_the_wheel_runs_the_demo_and_has_the_presets(tmp_path):
    """The new environment borrows this one's libraries, and so takes seconds to make."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    venv.create(tmp_path / "env", symlinks=True)
    python, neint = (tmp_path / "env/bin" / name for name in ("python", "neint"))
    pip = [sys.executable, "-m", "pip"]
    run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    run(*pip, "--python", python, "install", "--no-deps", *tmp_path.glob("*.whl"))
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    listed = "from neint.experiment.config_files import presets; print(*presets().values())"
    assert run(python, "-c", listed).split() == [
        str(packages / "neint/configs" / path.name) for path in presets().values()
    ]
    small = ["--set", "demo.pairs=200", "--set", "demo.test_lines=10", "--updates", "2"]
    assert "baseline" in run(neint, "compare", "--methods", "baseline", "--ner", "jieba", *small)
    assert "<script>" in (tmp_path / "runs/demo/report.html").read_text("utf-8")


def test_with_no_network_the_message_says_what_to_fetch_and_where_to_put_it(tmp_path):
    with socket.socket() as deaf:  # ours, and it accepts nothing
        deaf.bind(("127.0.0.1", 0))
        proxy = "http://{}:{}".format(*deaf.getsockname())
        variables = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        variables |= {"HTTPS_PROXY": proxy, "NEINT_CACHE": str(tmp_path)}
        command = [sys.executable, ROOT / "cli.py", "annotate", "--lang", "de"]
        done = subprocess.run(command, input="Köln", env=variables, capture_output=True, text=True)
    assert done.returncode == 2
    assert "python -m spacy download de_core_news_md-3.8.0" in done.stderr
    assert f"to {tmp_path}/taggers/de_core_news_md-3.8.0." in done.stderr


def test_a_tagger_put_there_by_hand_is_used_or_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("NEINT_CACHE", str(tmp_path))
    (folder := tmp_path / "taggers/de_core_news_md-3.8.0").mkdir(parents=True)
    with pytest.raises(UserError, match=r"lacks config\.cfg"):
        find_pipeline("de_core_news_md")
    (folder / "config.cfg").touch()
    assert find_pipeline("de_core_news_md") == folder
