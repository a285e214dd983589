import sys
from dataclasses import replace

import ctranslate2
import pytest
import sentencepiece

import neint
from ne_translator.engine import no_progress
from ne_translator.model import Way
from neint.engines import Compute, toolkit_of
from neint.files.lines import read_lines
from neint.runtime.errors import UserError
from neint.translation.name_model import open_name_model


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="OpenNMT-py cannot run here at all")
@pytest.mark.parametrize("flag", ["--engine", "--ne-engine"])
def test_a_missing_engine_gives_the_command(cli, tmp_path, monkeypatch, flag):
    monkeypatch.setenv("NEINT_CACHE", str(tmp_path / "cache"))
    assert [line.endswith("ready") for line in cli("engines").stdout.splitlines()] == [True] + [
        False
    ] * 3
    refused = cli(
        "compare", flag, "opennmt", "--set", "demo.pairs=100", "--out", tmp_path / "run", status=2
    )
    assert "neint engines install opennmt" in refused.stderr
    assert not (tmp_path / "run").exists()


def test_an_engine_that_cannot_run_on_this_python_says_so():
    outdated = replace(toolkit_of("sockeye-mxnet"), newest_python=(3, 10))
    with pytest.raises(UserError, match=r"cannot run on Python 3\.1\d: .* 3\.10 or older"):
        outdated.install()


def test_stock_ctranslate2_translates_as_neint_does(finished_run, corpus, tmp_path, cli):
    """The example in docs/engines.md."""
    cli(
        "export",
        finished_run.folder / "models/baseline",
        "--to",
        "ctranslate2",
        "--out",
        tmp_path / "ct2",
    )
    subwords = sentencepiece.SentencePieceProcessor(str(tmp_path / "ct2/subwords.model"))
    translator = ctranslate2.Translator(str(tmp_path / "ct2"))
    pieces = [subwords.encode(" " + line, out_type=str) for line in read_lines(corpus / "test.zh")]
    results = translator.translate_batch(pieces, beam_size=2, disable_unk=True)
    stock = [subwords.decode(result.hypotheses[0]).strip() for result in results]
    ours = read_lines(finished_run.folder / "translations/baseline.txt")
    assert sum(a == b for a, b in zip(stock, ours, strict=True)) >= 57  # neint splits a long line


def test_a_name_model_exports_with_characters_as_tokens(finished_run, tmp_path):
    model = finished_run.folder / "models/tagreplace/name-model"
    neint.export(model, out=tmp_path / "ct2")
    (result,) = ctranslate2.Translator(str(tmp_path / "ct2")).translate_batch(
        [["<forward>", "王", "<Wang>", "伟", "<Wei>"]], beam_size=1, disable_unk=True
    )
    opened = open_name_model(model, Compute("cpu", 1))
    ((greedy,),) = opened._search([("王伟", None)], Way.FORWARD, 1, no_progress)
    assert "".join(result.hypotheses[0]).startswith(greedy)  # neint sets a length limit
