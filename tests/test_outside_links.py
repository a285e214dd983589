import os
import shutil
import sys

import numpy as np
import pytest

import neint
from aligner.pharaoh import agreement, parse_links
from neint.files.lines import read_lines, write_lines
from neint.names.given_links import import_links
from neint.runtime.errors import RunError, UserError
from neint.text.words import Words


def carried(links, lines, tokenised=None):
    (line,) = import_links("file", [links], [lines], [tokenised or lines], Words()).pharaoh()
    return line


def test_links_are_carried_from_their_tokens_to_words():
    assert carried("0-1 1-0", ("Merkel, left", "ging Merkel.")) == "0-1 2-0"
    moses = "默克尔 走 了", "merkel &apos;s gone"
    assert carried("0-0 1-2", ("默克尔走了", "Merkel's gone"), moses) == "0-0 1-0 2-0 3-3"


@pytest.mark.parametrize(
    ("links", "tokenised", "message"),
    [
        ("0-0 1:1", None, "line 1: '1:1' is not a link"),
        ("1-1 2-2", None, "line 1: 2-2 is beyond a pair of 2 and 2"),
        ("0-0", ("a b c", "a b"), "differs from the text"),
    ],
)
def test_links_that_do_not_fit_the_text(links, tokenised, message):
    with pytest.raises(UserError, match=message):
        carried(links, ("a b", "a b"), tokenised)


def test_alignment_error_rate():
    scores = agreement([({(0, 0), (1, 1), (2, 5)}, parse_links("0-0 1p1 2-2"))])
    assert scores == pytest.approx((40, 200 / 3, 50))


def test_published_links_get_their_published_error_rate(data, tmp_path, cli):
    folder = data / "alignments/de-en"
    sides = zip(*(line.split(" ||| ") for line in read_lines(folder / "deen.src-tgt")), strict=True)
    for language, lines in zip(("de", "en"), sides, strict=True):
        write_lines(tmp_path / language, lines)
    flags = [
        "--given-links",
        folder / "deen.fast_align.grow-diag.out",
        "--gold",
        folder / "deen.gold",
    ]
    shown = cli("align", tmp_path / "de", tmp_path / "en", "--pair", "de-en", "--tokenized", *flags)
    assert shown.stdout.startswith("AER 27.0")


def test_a_comparison_learns_its_lexicon_from_the_users_links(run, toy_settings, tmp_path):
    alignment = neint.align(*toy_settings["train"], pair="zh-en")
    sides = zip(*(line.split("\t") for line in alignment.bitext()), strict=True)
    for language, lines in zip(("zh", "en"), sides, strict=True):
        write_lines(tmp_path / language, lines)
    # Links for the first 100 pairs only, so that the lexicon shows whose links it is from.
    write_lines(
        tmp_path / "links", (line * (n < 100) for n, line in enumerate(alignment.links.pharaoh()))
    )
    before = set(run.glob("steps/align/*/guesses.tsv"))
    links = {"file": tmp_path / "links", "tokenized": [tmp_path / "zh", tmp_path / "en"]}
    neint.compare(out=run, until="align", links=links, **toy_settings)
    (guesses,) = set(run.glob("steps/align/*/guesses.tsv")) - before
    assert 50 < len([*read_lines(guesses), *read_lines(guesses.with_name("names.tsv"))]) < 250
    assert neint.resume(run, until="align").steps == []


@pytest.mark.skipif(not shutil.which("fast_align"), reason="fast_align is not on PATH")
def test_the_real_fast_align_gives_the_built_in_links(corpus):
    files = corpus / "train.zh", corpus / "train.en"
    links = (
        neint.align(*files, pair="zh-en", aligner=name).links.pharaoh()
        for name in ("builtin", "fast_align")
    )
    assert np.mean([a == b for a, b in zip(*links, strict=True)]) > 0.9999


def put_on_path(folder, monkeypatch, script):
    (folder / "fast_align").write_text(f"#!{sys.executable}\nimport sys\n{script}")
    (folder / "fast_align").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


def test_the_program_gets_numbers_and_no_blank_pair(tmp_path, monkeypatch):
    script = """
for line in open(sys.argv[2]):
    source, target = (list(map(int, side.split())) for side in line.split("|||"))
    print(f"{len(source) - 1}-0")
"""
    put_on_path(tmp_path, monkeypatch, script)
    write_lines(tmp_path / "a", ["a ||| b", "", "c d"])
    write_lines(tmp_path / "b", ["x", "y", "z"])
    aligned = neint.align(
        tmp_path / "a", tmp_path / "b", pair="en-de", tokenized=True, aligner="fast_align"
    )
    assert list(aligned.links.pharaoh()) == ["2-0", "", "1-0"]


def test_a_failing_or_missing_program_is_explained(corpus, tmp_path, monkeypatch):
    files = corpus / "test.zh", corpus / "test.en"
    put_on_path(tmp_path, monkeypatch, "sys.exit('out of luck')")
    with pytest.raises(RunError, match="status 1:\nout of luck"):
        neint.align(*files, pair="zh-en", aligner="fast_align")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UserError, match="not on PATH"):
        neint.align(*files, pair="zh-en", aligner="fast_align")
