import json
from hashlib import sha256
from importlib.metadata import version

import pytest

import neint
from neint.evaluation.results import FORMAT, Results
from neint.files.lines import write_lines
from neint.runtime.errors import UserError


def digest(path):
    return sha256(path.read_bytes()).hexdigest()


def test_a_run_records_its_versions_hardware_and_data(finished_run, corpus):
    results = json.loads((finished_run.folder / "results.json").read_bytes())
    run = results["run"]
    assert results["format"] == FORMAT
    assert run["versions"]["torch"] == version("torch")
    assert run["hardware"]["cpu"] in results["systems"][0]["training"]["hardware"]
    for part in ("train", "dev", "test"):
        assert run["data"][f"{part}.zh"] == digest(corpus / f"{part}.zh")
    assert run["data"]["names"] == digest(corpus / "names.tsv")


def test_an_evaluation_records_them_too(corpus, tmp_path):
    write_lines(output := tmp_path / "output", ["Iceland"])
    write_lines(source := tmp_path / "source", ["冰岛"])
    files = {
        "source": source,
        "dictionary": corpus / "names.tsv",
        "train_target": corpus / "train.en",
    }
    run = neint.evaluate(output, pair="zh-en", **files).results.run
    assert run["data"] == {str(path): digest(path) for path in (output, *files.values())}
    assert run["versions"]["sacrebleu"] == version("sacrebleu")


@pytest.mark.parametrize(
    "command", [["resume"], ["bounds"], ["review", "--results"], ["compare", "--out"]]
)
def test_a_later_format_is_refused(run, cli, command):
    (run / "results.json").write_text(json.dumps({"format": FORMAT + 1, "all": "new"}))
    assert f"format {FORMAT + 1}, from a later neint" in cli(*command, run, status=2).stderr


def test_damaged_results_are_a_message(tmp_path):
    (tmp_path / "results.json").write_text('{"format": 1')
    with pytest.raises(UserError, match="damaged"):
        Results.load(tmp_path / "results.json")
