"""A long run of any one character costs each command work in proportion to its length."""

import random
import time
from pathlib import Path

import pytest

from neint.files.lines import write_lines

STORED = Path(__file__).parent / "stored/format-2"
CHARACTERS = [*".=-·?!'\"(,，。、 \t0aA王斯é\u0301\u200d#<&@/\\_*😀"]
SHORT, LONG = 1000, 16_000
MOST_GROWTH = 4 * LONG / SHORT
"""Quadratic work would grow by 256."""
NOISE = 0.04
"""CPU-seconds that any command may take, however short its input."""
COMMANDS = [
    "translate {stored}/hybrid a.zh --beam 1 --dictionary names.tsv",
    "translate {stored}/tagreplace a.zh --beam 1",
    "annotate a.zh --lang zh --format conll",
    "annotate a.en --lang en --format inline",
    "stats a.en --lang en",
    "align a.zh a.en --pair zh-en --lexicon out.tsv",
    "evaluate a.en --pair zh-en --source a.zh --reference a.en --report out.html",
    "ne-translator translate {stored}/hybrid/name-model a.zh",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_work_is_linear(command, cli, tmp_path, monkeypatch):
    def work(run):
        write_lines("a.zh", ["王伟访问了冰岛。"] * 3 + [f"王伟{run}说"])
        write_lines("a.en", ["Wang Wei visited Iceland."] * 3 + [f"Wang Wei {run}said"])
        started = time.process_time()
        cli(*(word.format(stored=STORED) for word in command.split()))
        return time.process_time() - started

    monkeypatch.chdir(tmp_path)
    write_lines("names.tsv", ["王伟\tWang Wei"])
    work("")  # loads the libraries
    fixed = work("")
    for character in [".", "=", *random.Random(command).sample(CHARACTERS, 3)]:
        short, long = (work(character * length) - fixed for length in (SHORT, LONG))
        assert long < MOST_GROWTH * max(short, NOISE, fixed / 10), character
