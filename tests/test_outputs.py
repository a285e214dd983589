"""A user's file is never written over an input, and is written whole or not at all."""

import gzip
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from neint.files.lines import read_lines, write_lines

STORED = Path(__file__).parent / "stored/format-2"
CLI = [sys.executable, str(Path(__file__).parents[1] / "cli.py")]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines("a.zh", ["王伟访问了冰岛。"])
    write_lines("a.en", ["Wang Wei visited Iceland."])
    write_lines("names.csv", ["王伟,Wang Wei"])
    Path("soft.zh").symlink_to("a.zh")
    Path("hard.zh").hardlink_to("a.zh")
    Path("model").symlink_to(STORED / "hybrid")


@pytest.mark.parametrize(
    "command",
    [
        "translate model a.zh -o a.zh",
        "translate model a.zh -o soft.zh",
        "translate model a.zh -o hard.zh",
        "translate model a.zh -o missing/../a.zh",
        "translate model a.zh -o model/memory.json",
        "translate model a.zh --dictionary names.csv --explain names.csv",
        "translate model a.zh -o new.txt --explain ./new.txt",
        "annotate a.zh --lang zh -o a.zh",
        "align a.zh a.en --pair zh-en --links a.en",
        "align a.zh a.en --pair zh-en --links new.txt --lexicon new.txt",
        "evaluate a.en --pair zh-en --reference a.en --names names.csv --report names.csv",
        "ne-translator translate model/name-model a.zh -o a.zh",
    ],
)
def test_an_output_that_is_also_an_input_is_refused(command, cli):
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    message = cli(*command.split(), status=2).stderr
    assert "would overwrite" in message or "is the same file" in message
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


def test_an_interruption_leaves_the_old_file():
    def interrupted():
        yield from ["new"] * 60_000
        raise KeyboardInterrupt

    write_lines("out.gz", ["old"])
    before = set(Path().iterdir())
    with pytest.raises(KeyboardInterrupt):
        write_lines("out.gz", interrupted())
    assert gzip.decompress(Path("out.gz").read_bytes()) == b"old\n"
    assert set(Path().iterdir()) == before


def test_a_full_disk_leaves_the_old_file_and_is_named():
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    write_lines("out.en", ["old"])
    command = [*CLI, "translate", STORED / "tagreplace", STORED / "source.txt", "-o", "out.en"]
    done = subprocess.run(command, preexec_fn=fill_disk, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Cannot write out.en" in done.stderr
    assert [*read_lines("out.en")] == ["old"]


def test_a_replaced_file_keeps_its_link_and_its_permissions():
    Path("a.zh").chmod(0o600)
    write_lines("soft.zh", ["新"])
    assert Path("soft.zh").is_symlink()
    assert [*read_lines("a.zh")] == ["新"]
    assert Path("a.zh").stat().st_mode & 0o777 == 0o600


def test_a_named_pipe_is_written_and_stays_a_pipe():
    os.mkfifo("pipe")
    with subprocess.Popen(["cat", "pipe"], stdout=subprocess.PIPE) as reader:
        write_lines("pipe", ["one"])
        assert reader.stdout.read() == b"one\n"
    assert Path("pipe").is_fifo()


def test_a_formula_in_annotated_text_stays_text(cli):
    output = cli("annotate", "--lang", "en", "--format", "conll", input="=SUM(A1) in Oslo\n").stdout
    assert output.startswith("'=")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.po", 'msgid "你好"\n'),
        ("subtitles.txt", "1\n00:00:01,000 --> 00:00:02,000\n你好\n"),
        ("page.txt", "<!DOCTYPE html>\n<p>你好</p>\n"),
        ("job.txt", "<xliff version='2.0'>你好</xliff>\n"),
    ],
)
def test_a_document_is_not_taken_for_lines(name, text, cli):
    Path(name).write_text(text, encoding="utf-8")
    assert "plain text" in cli("translate", "model", name, status=2).stderr
