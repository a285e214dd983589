"""`translate` answers a pipe as it fills, and holds only a part of its input at a time."""

import lzma
import multiprocessing
import subprocess
import sys
from pathlib import Path

import pytest

import neint
from neint.files.lines import read_lines, write_lines

STORED = Path(__file__).parent / "stored/format-2"
CLI = [sys.executable, str(Path(__file__).parents[1] / "cli.py")]
SOURCES, EXPECTED = ([*read_lines(STORED / name)] for name in ("source.txt", "hybrid.txt"))


def test_each_line_is_answered_while_the_pipe_is_open():
    command = ["timeout", "120", *CLI, "translate", STORED / "hybrid"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as process:
        for source, expected in zip(SOURCES[:3], EXPECTED, strict=False):
            print(source, file=process.stdin, flush=True)
            assert process.stdout.readline() == f"{expected}\n"
    assert process.returncode == 0


def test_a_large_file_is_translated_a_part_at_a_time(cli, tmp_path, monkeypatch):
    def some(self, lines, *_):
        sizes.append(sum(map(len, lines)))
        return [neint.methods.base.Translation("") for _ in lines], None

    sizes = []
    monkeypatch.setattr(neint.Translator, "_some", some)
    write_lines(tmp_path / "large.zh", SOURCES * 10_000)
    cli("translate", STORED / "hybrid", tmp_path / "large.zh", "-o", tmp_path / "out.en")
    assert max(sizes) < sum(sizes) / 10
    assert sum(1 for _ in read_lines(tmp_path / "out.en")) == len(SOURCES) * 10_000


def test_a_bomb_in_a_pipe_is_refused_as_it_is_by_path(cli):
    bomb = lzma.compress("你好\n".encode() * 10_000_000, preset=0)
    result = cli("translate", STORED / "hybrid", input=bomb, status=2)
    assert "standard input" in result.stderr
    assert not result.stdout


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_translates_too():
    def child():
        sys.exit(translator.translate(SOURCES) != EXPECTED)

    translator = neint.Translator.load(STORED / "hybrid", device="cpu")
    assert translator.translate(SOURCES) == EXPECTED
    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(timeout=120)
    assert process.exitcode == 0
