"""Input past a limit is refused by a process that has little memory and time to do it in."""

import bz2
import gzip
import lzma
import resource
import subprocess
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from neint.files import limits

ROOT = Path(__file__).parents[1]
LINES = b"the same old line\tover and over\n" * 500_000
SHEET = "xl/worksheets/sheet1.xml"
READ = """
import sys
from pathlib import Path
from neint.files.bitext import sides
from neint.files.checks import survey
from neint.files.limits import TEST_SET
from neint.files.lines import load_lines
from neint.files.name_lists import read_names
from neint.languages import Pair
path, pair = Path(sys.argv[2]), Pair.parse("en-de")
match sys.argv[1]:
    case "corpus": print(survey(path, sides([path], pair, "utf-8")[0].lines()).lines)
    case "text": load_lines(path)
    case "test": load_lines(path, limit=TEST_SET)
    case "names": read_names(path, pair)
"""


def read_capped(kind, path):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (400_000_000,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    command = ["env", "OPENBLAS_NUM_THREADS=1", sys.executable, "-c", READ, kind, path]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, cwd=ROOT)


def content(make):
    return lambda path: path.write_bytes(make())


def sparse(size):
    def write(path):
        with path.open("wb") as file:
            file.truncate(size)

    return write


def workbook(change):
    def write(path):
        book = Workbook()
        book.active.append(["Munich", "München"])
        book.save(plain := path.with_name("plain.xlsx"))
        with ZipFile(plain) as old, ZipFile(path, "w", ZIP_DEFLATED) as new:
            for part in old.namelist():
                new.writestr(part, change(old.read(part)) if part == SHEET else old.read(part))

    return write


CASES = {
    "line.txt": ("text", content(lambda: b"x" * 50_000_000), "100,000 characters"),
    "line.tmx": ("corpus", content(lambda: b"<tmx><tu>" + b"x" * 50_000_000), "100,000 characters"),
    "bomb.tsv.gz": ("corpus", content(lambda: gzip.compress(LINES) * 1000), "200 times its size"),
    "bomb.xz": (
        "text",
        content(lambda: lzma.compress(LINES, preset=0) * 1000),
        "200 times its size",
    ),
    "bomb.bz2": (
        "names",
        content(lambda: bz2.compress(b"a" * 999 + b"\n" * 2_000_000) * 9),
        "10,000,000 lines",
    ),
    "bomb.xlsx": ("names", workbook(lambda xml: xml + b" " * 50_000_000), "200 times its size"),
    "rows.xlsx": (
        "names",
        workbook(lambda xml: xml.replace(b'r="1"', b'r="999999999"')),
        "1,048,576 rows",
    ),
    "huge.tsv": ("corpus", sparse(101 * 10**9), "100,000 MB for a corpus"),
    "huge.txt": ("text", sparse(5 * 10**9), "4,000 MB"),
    "huge.csv": ("names", sparse(2 * 10**9), "1,000 MB for a name list"),
    "many.txt": ("test", content(lambda: LINES), "200,000 lines for a test set"),
}


@pytest.mark.parametrize("name", CASES)
def test_the_refusal_states_the_limit(tmp_path, name):
    kind, write, limit = CASES[name]
    write(path := tmp_path / name)
    last = read_capped(kind, path).stderr.splitlines()[-1]
    path.unlink()
    assert last.startswith("neint.runtime.errors.UserError")
    assert f"the limit of {limit}" in last


def test_a_corpus_larger_than_the_memory_is_streamed(tmp_path):
    with (path := tmp_path / "large.tsv").open("w") as file:
        file.writelines(["word " * 2000 + "\tWort\n"] * 50_000)
    counted = read_capped("corpus", path).stdout
    path.unlink()
    assert counted == "50000\n"


def test_the_manual_states_the_limits():
    page = (ROOT / "docs/inputs.md").read_text("utf-8")
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit):
            assert f"| {limit.megabytes:,} MB | {limit.lines:,} |" in page
    assert f"{limits.MAX_LINE:,} characters" in page
    assert f"{limits.MAX_EXPANSION} times" in page
