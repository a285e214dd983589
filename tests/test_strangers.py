"""Someone else's model or run can name only what is known to be harmless."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

import neint
from neint.runtime.errors import UserError

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("format", ["format-1", "format-2"])
@pytest.mark.parametrize(
    "tagger",
    [
        "union:union:spacy:pipe-3.8.0+jieba",
        "union:jieba+spacy:/elsewhere/pipe",
        "/elsewhere/pipe",
        "spacy:../zh_core_web_md-3.8.0",
        "this.x",
        "spacy:this.x",
    ],
)
def test_a_model_cannot_name_an_unknown_tagger(tagger, format, tmp_path):
    model = shutil.copytree(STORED / format / "hybrid", tmp_path / "model")
    manifest = json.loads((model / "system.json").read_bytes())
    (model / "system.json").write_text(json.dumps(manifest | {"tagger": tagger}))
    with pytest.raises(UserError, match="--ner"):
        neint.Translator.load(model)


def test_the_user_can_name_the_tagger_instead(tmp_path):
    model = shutil.copytree(STORED / "format-2/hybrid", tmp_path / "model")
    manifest = json.loads((model / "system.json").read_bytes())
    (model / "system.json").write_text(json.dumps(manifest | {"tagger": "this.x"}))
    assert "Wang Wei" in neint.Translator.load(model, ner="md").translate(["王伟访问了冰岛。"])[0]


@pytest.mark.parametrize(
    ("settings", "shown"),
    [
        ({"ner": "hf:someone/model"}, "someone/model"),
        ({"dictionary": "/elsewhere/private.csv"}, "private.csv"),
        ({"executor": "dask", "dask": {"slurm": {"job_script_prologue": ["echo hi"]}}}, "echo hi"),
        ({"executor": "dask", "dask": {"scheduler": "tcp://elsewhere.invalid:1"}}, "elsewhere"),
    ],
)
def test_what_a_strangers_run_would_do_is_shown_first(run, settings, shown, cli):
    config = yaml.safe_load((run / "config.yaml").read_bytes())
    (run / "config.yaml").write_text(yaml.safe_dump(config | settings))
    message = cli("resume", run, status=2).stderr
    assert shown in message
    assert "--trust" in message


def test_a_trusted_run_goes_on(run, corpus, cli, tmp_path):
    shutil.copy(corpus / "names.tsv", outside := tmp_path / "outside.tsv")
    config = yaml.safe_load((run / "config.yaml").read_bytes())
    (run / "config.yaml").write_text(yaml.safe_dump(config | {"variants": str(outside)}))
    cli("resume", run, "--dry-run", status=2)
    assert "score" in cli("resume", run, "--dry-run", "--trust").stdout


@pytest.mark.parametrize(
    "command",
    [
        f"translate {STORED}/format-2/hybrid --beam 100000",
        "compare --seeds 99999999999999999999999 --dry-run",
        "compare --set beam=100000 --dry-run",
        "compare --set training.width=99999999999 --dry-run",
    ],
)
def test_an_absurd_number_is_refused_at_once(command, cli):
    assert "Traceback" not in (message := cli(*command.split(), status=2).stderr)
    assert any(word in message for word in ("beam", "seeds", "width"))
