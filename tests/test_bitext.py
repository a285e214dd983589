import gzip
import subprocess
import sys
from pathlib import Path

import pytest

from neint.experiment.config_files import load_config, presets
from neint.files.bitext import sides
from neint.files.lines import write_lines
from neint.languages import Pair
from neint.runtime.errors import UserError

EN_DE = Pair.parse("en-de")
PAIRS = [('"Hi," she said.', "„Hallo“, sagte sie."), ("A & B", "A & B")]


def read(path, pair=EN_DE):
    return list(zip(*(side.lines() for side in sides([Path(path)], pair, "utf-8")), strict=True))


@pytest.mark.parametrize(
    "lines",
    [
        ['"Hi," she said.\t„Hallo“, sagte sie.', "A & B\tA & B"],
        [
            "id\tGerman\tEnglish",
            '1\t„Hallo“, sagte sie.\t"""Hi,"" she said."',
            "",
            "2\tA & B\tA & B",
        ],
        ['"""Hi,"" she said."\t"„Hallo“, sagte sie."', '"A & B"\t"A & B"'],
        ["Our memory", "en\tde", '"Hi," she said.\t„Hallo“, sagte sie.', "en\tde", "A & B\tA & B"],
    ],
    ids=["plain", "from-a-spreadsheet", "all-quoted", "title-and-two-headers"],
)
def test_tsv(tmp_path, lines):
    write_lines(tmp_path / "a.tsv.gz", lines)
    assert read(tmp_path / "a.tsv.gz") == PAIRS


def test_a_stray_tab_is_refused(tmp_path):
    write_lines(tmp_path / "a.tsv", ["a\tb", "a\tb\tc"])
    with pytest.raises(UserError, match="line 2: 3 tab-separated columns"):
        read(tmp_path / "a.tsv")


def test_tmx(tmp_path):
    (path := tmp_path / "a.tmx").write_text(
        """<?xml version="1.0" encoding="UTF-16"?><tmx version="1.4"><header/><body>
        <tu><tuv xml:lang="de-DE"><seg>„Hallo“,
            sagte sie.</seg></tuv>
            <tuv xml:lang="EN-US">
            <seg><bpt>&lt;b></bpt>"Hi,"<ept>&lt;/b></ept> she <hi>said</hi>.</seg></tuv></tu>
        <tu><tuv xml:lang="en"><seg>Alone</seg></tuv></tu>
        <tu><tuv lang="en"><seg>A &amp; B</seg></tuv><tuv lang="de"><seg>A &amp; B</seg></tuv></tu>
        </body></tmx>""",
        encoding="utf-16",
    )
    assert read(path) == PAIRS
    with pytest.raises(UserError, match=r"has the languages de, .* no entry of the pair en-fr"):
        read(path, Pair.parse("en-fr"))


def test_a_tmx_of_many_chunks_loses_no_unit(tmp_path):
    unit = '<tu><tuv lang="en"><seg>{0}</seg></tuv><tuv lang="de"><seg>{0}</seg></tuv></tu>'
    texts = [f"{number:0200}" for number in range(9000)]
    write_lines(tmp_path / "a.tmx", ["<tmx><body>", *map(unit.format, texts), "</body></tmx>"])
    assert read(tmp_path / "a.tmx") == [(text, text) for text in texts]


def test_one_corpus_or_several():
    def corpora(train):
        return [list(map(str, files)) for files in load_config(None, {"train": train}).train]

    assert corpora(["a.en", "a.de"]) == [["a.en", "a.de"]]
    assert corpora(["a.tsv", "b.tmx.gz"]) == [["a.tsv"], ["b.tmx.gz"]]
    assert corpora([["a.en", "a.de"], "b.tsv"]) == [["a.en", "a.de"], ["b.tsv"]]


def test_mtdata_knows_the_presets_corpora_and_fetches_one(tmp_path, monkeypatch):
    """mtdata is real. The corpus is planted in its download cache, so nothing is downloaded."""
    monkeypatch.setenv("MTDATA", str(tmp_path / "mtdata"))
    monkeypatch.setenv("NEINT_CACHE", str(tmp_path / "cache"))
    texts = "".join(path.read_text("utf-8") for path in presets().values())
    ids = {
        word.strip('"[]{},').removeprefix("mtdata:") for word in texts.split() if "mtdata:" in word
    }
    assert len(ids) == 8
    plant = """
import sys
from mtdata import cache_dir
from mtdata.cache import Cache
from mtdata.entry import DatasetId
from mtdata.index import INDEX
assert all(DatasetId.parse(id) in INDEX for id in sys.argv[1:])
entry, cache = INDEX[DatasetId.parse("Statmt-europarl-9-deu-eng")], Cache(cache_dir)
path = cache.get_local_path(entry.url, filename=entry.filename, fix_missing=False)
path.parent.mkdir(parents=True, exist_ok=True)
path.write_bytes(sys.stdin.buffer.read())
cache.get_flag_file(path).touch()
"""
    download = gzip.compress("".join(f"{de}\t{en}\n" for en, de in PAIRS).encode())
    subprocess.run(
        [sys.executable, "-c", plant, *ids], input=download, check=True, capture_output=True
    )
    assert read("mtdata:Statmt-europarl-9-deu-eng") == PAIRS
    with pytest.raises(UserError, match="is de-en, but the pair is en-zh"):
        read("mtdata:Statmt-europarl-9-deu-eng", Pair.parse("en-zh"))
