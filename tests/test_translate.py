import json
import shutil
import subprocess
import sys

import pytest
from sentences import knowing

import neint
from neint.files.lines import read_lines, write_lines
from neint.names.filling import Request, make_fill
from neint.names.knowledge import NameFiles
from neint.runtime.errors import UserError


@pytest.fixture(scope="module")
def models(finished_run):
    return finished_run.folder / "models"


@pytest.mark.parametrize("system", ["baseline", "factors", "inline", "tagreplace", "hybrid"])
def test_a_moved_model_translates_as_it_did_in_its_run(
    run, finished_run, corpus, tmp_path, cli, system
):
    model = shutil.move(run / "models" / system, tmp_path / "moved")
    shutil.rmtree(run)
    cli("translate", model, corpus / "test.zh", "-o", tmp_path / "out.txt")
    expected = finished_run.folder / "translations" / f"{system}.txt"
    assert (tmp_path / "out.txt").read_bytes() == expected.read_bytes()


def test_every_line_in_is_one_line_out(models, cli):
    lines = cli("translate", models / "tagreplace", input="你好\n\n再\r见\u2028了").stdout.split(
        "\n"
    )
    assert [bool(line) for line in lines] == [True, False, True, False]


def test_a_very_long_line_is_translated_to_its_end(models, corpus):
    sentences = [*read_lines(corpus / "dev.zh")][:40]
    translator = neint.Translator.load(models / "tagreplace")
    (whole,) = translator.translate(["".join(sentences)])
    assert len(whole) > 0.9 * len(" ".join(translator.translate(sentences)))


@pytest.mark.parametrize("system", ["tagreplace", "hybrid"])
def test_a_dictionary_is_obeyed_at_translation_time(models, tmp_path, cli, system):
    write_lines(dictionary := tmp_path / "names.csv", ["王伟,Wally Wong", "咕噜咕噜,Gurgleton,LOC"])
    text = "王伟为什么没有去咕噜咕噜？\n"
    output = cli("translate", models / system, "--dictionary", dictionary, input=text).stdout
    assert "Wally Wong" in output
    assert "Gurgleton" in output
    refused = cli("translate", models / "factors", "--dictionary", dictionary, input=text, status=2)
    assert "cannot obey" in refused.stderr


def test_text_in_the_wrong_language_is_refused(models, corpus, cli):
    assert "Chinese" in cli("translate", models / "baseline", corpus / "test.en", status=2).stderr


def test_folders_that_cannot_be_opened_say_why(run):
    with pytest.raises(UserError, match=r"no system\.json"):
        neint.Translator.load(run)
    (run / "models/baseline/system.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(UserError, match="later neint"):
        neint.Translator.load(run / "models/baseline")


def test_the_baseline_translates_on_a_cpu_without_torch_or_spacy(models):
    script = (
        "import sys, neint\n"
        "assert neint.Translator.load(sys.argv[1], device='cpu').translate(['你好'])[0]\n"
        "assert not {'torch', 'spacy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, models / "baseline"], check=True)


def test_the_sources_article_and_possessive_do_not_reach_the_target(tmp_path):
    write_lines(
        tmp_path / "lexicon.tsv", ["North Korea\tNordkorea\tLOC", "The Hague\tDen Haag\tLOC"]
    )
    fill = make_fill(knowing(), NameFiles.in_folder(tmp_path).existing(), None)
    asked = {
        "North Korea's": "LOC",
        "The Hague": "LOC",
        "the Red Cross": "ORG",
        "Ann's": "PER",
        "Macy's": "ORG",
    }
    found = fill([Request(0, name, type) for name, type in asked.items()])
    assert [one.text for one in found] == ["Nordkorea", "Den Haag", "Red Cross", "Ann", "Macy's"]
