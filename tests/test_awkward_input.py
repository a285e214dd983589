"""Awkward files through every command that reads them."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import neint
from neint.files.lines import read_lines, write_lines
from neint.languages import Pair
from neint.translation.manifest import SystemManifest

CLI = Path(__file__).parents[1] / "cli.py"
COMPARE = "compare --pair zh-en --out {run} --until read --size tiny"
GOLD = "--pair zh-en --entities {gold}"
READERS = {
    # Each command reads {} as the file that its key ends in.
    "compare-train.zh": COMPARE + " --train {} {en}",
    "compare-dev.zh": COMPARE + " --train {zh} {en} --dev {} {en}",
    "compare-test.zh": COMPARE + " --train {zh} {en} --test {} {en}",
    "compare-names.tsv": COMPARE + " --train {zh} {en} --names {}",
    "compare-dictionary.tsv": COMPARE + " --train {zh} {en} --dictionary {}",
    "translate.zh": "translate {models}/baseline {}",
    "translate-dictionary.tsv": "translate {models}/tagreplace {zh} --dictionary {}",
    "evaluate-output.en": "evaluate {} " + GOLD,
    "evaluate-reference.en": "evaluate {en} --reference {} " + GOLD,
    "evaluate-source.zh": "evaluate {en} --source {} --dictionary {tsv} --pair zh-en",
    "evaluate-entities.jsonl": "evaluate {en} --pair zh-en --entities {}",
    "evaluate-names.tsv": "evaluate {en} --names {} " + GOLD,
    "evaluate-train-target.en": "evaluate {en} --train-target {} " + GOLD,
    "annotate.zh": "annotate {} --lang zh-CN --ner jieba",
    "stats.zh": "stats {} --lang ZH --ner jieba",
    "ner-eval.jsonl": "ner-eval {} --lang en --ner file:{gold} --json",
    "align.zh": "align {} {en} --pair ZH_EN",
    "ne-translator-translate.zh": "ne-translator translate {models}/tagreplace/name-model {}",
    "ne-translator-evaluate.tsv": "ne-translator evaluate {models}/tagreplace/name-model {}",
}
REFUSERS = READERS | {
    "bounds.tsv": "bounds {models}/.. --oracle {}",
    "ne-translator-train.tsv": "ne-translator train {} --pair zh-en --out {run}",
}


@pytest.fixture(scope="module")
def clean(corpus, finished_run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    for kind, file in (("zh", "test.zh"), ("en", "test.en"), ("tsv", "names.tsv")):
        write_lines(folder / kind, [*read_lines(corpus / file)][:20])
    marked = ({"text": line, "entities": [[0, 2, "PER"]]} for line in read_lines(folder / "en"))
    write_lines(folder / "jsonl", map(json.dumps, marked))
    files = {path.name: path for path in folder.iterdir()}
    return files | {"gold": files["jsonl"], "models": finished_run.folder / "models"}


@pytest.fixture
def feed(clean, tmp_path, cli):
    """Runs a command on a file whose content `save` makes from the clean text."""

    def run(key, save, status=0, flags=()):
        (path := tmp_path / "given").write_bytes(save(clean[key.split(".")[1]].read_text("utf-8")))
        shutil.rmtree(out := tmp_path / "run", ignore_errors=True)
        words = [word.format(path, run=out, **clean) for word in REFUSERS[key].split()]
        result = cli(*words, *flags, status=status)
        stored = sorted(file.read_bytes() for file in out.glob("steps/read/*/*.t[xs][tv]"))
        return result.stderr if status else (result.stdout.partition("per_second")[0], stored)

    return run


@pytest.mark.parametrize("key", READERS)
def test_a_file_from_windows_gives_what_the_clean_one_does(feed, key):
    def windows(text):
        return gzip.compress(text.rstrip("\n").replace("\n", "\r\n").encode("utf-16"))

    expected = feed(key, str.encode)
    assert any(expected)
    assert feed(key, windows) == expected


@pytest.mark.parametrize("key", REFUSERS)
def test_what_is_not_utf_8_text_is_refused(feed, key):
    message = feed(key, lambda text: f"\n北京{text}".encode("gbk"), status=2)
    assert "given, line 2" in message
    assert "--encoding" in message
    assert "binary" in feed(key, lambda _: b"ELF\0\1", status=2)
    assert "limit of 100,000" in feed(key, lambda _: b"x" * 200_000, status=2)


@pytest.mark.parametrize("key", [key for key in READERS if key.endswith(".zh")])
def test_the_encoding_option_is_heeded(feed, clean, tmp_path, monkeypatch, key):
    for kind in ("zh", "en", "tsv"):  # a byte order mark goes before the option
        (marked := tmp_path / kind).write_text(clean[kind].read_text("utf-8"), "utf-8-sig")
        monkeypatch.setitem(clean, kind, marked)
    given = feed(key, lambda text: text[1:].encode("gb18030"), flags=["--encoding", "gb18030"])
    assert given == feed(key, str.encode)


@pytest.mark.parametrize(
    "key", [key for key in READERS if key.endswith(".zh") and "ne-translator" not in key]
)
def test_text_in_another_script_is_refused(feed, clean, key):
    assert "does not look like Chinese" in feed(key, lambda _: clean["en"].read_bytes(), status=2)


@pytest.mark.parametrize("key", [key for key in REFUSERS if key.endswith(".tsv")])
def test_a_name_list_the_other_way_round_is_refused(feed, key):
    def swapped(text):
        rows = (line.split("\t") for line in text.splitlines())
        return "".join(f"{target}\t{source}\n" for source, target, _ in rows).encode()

    assert "swapped" in feed(key, swapped, status=2)


@pytest.mark.parametrize(
    "key",
    ["compare-train.zh", "compare-dev.zh", "compare-test.zh", "evaluate-source.zh", "align.zh"],
)
def test_a_missing_line_is_refused_with_both_counts(feed, key):
    message = feed(key, lambda text: text.partition("\n")[2].encode(), status=2)
    assert "has 19 lines" in message
    assert "has 20" in message


@pytest.mark.parametrize(
    "command",
    [
        "translate {models}/inline {} -o {out}",
        "translate {models}/tagreplace {} --explain {out}",
        "annotate {} --lang zh --ner jieba -o {out}",
        "annotate {} --lang zh --ner jieba --format inline -o {out}",
        "annotate {} --lang zh --ner jieba --format factors -o {out}",
        "align {} {} --pair zh-zh --links {out}",
        "align {} {} --pair zh-zh --words {out}",
        "ne-translator translate {models}/tagreplace/name-model {} -o {out}",
    ],
)
def test_odd_line_breaks_and_blank_lines_keep_their_places(clean, tmp_path, cli, command):
    write_lines(path := tmp_path / "given", ["王\r伟\u2028去\x85了\x0c北京", "", "你好"])
    cli(*(word.format(path, out=tmp_path / "out", **clean) for word in command.split()))
    assert len((tmp_path / "out").read_bytes().decode().splitlines()) == 3


def test_a_reference_in_another_language_of_the_same_script_is_warned_of(clean, cli):
    flags = ["--pair", "en-de", "--reference", clean["en"], "--entities", clean["gold"]]
    assert "reads as English, not German" in cli("evaluate", clean["en"], *flags).stderr


def test_translating_the_target_language_is_warned_of(clean, tmp_path, cli):
    model = shutil.copytree(clean["models"] / "baseline", tmp_path / "model")
    manifest = SystemManifest.load(model)
    manifest.pair = Pair.parse("de-en")
    manifest.save(model)
    assert "reads as English, not German" in cli("translate", model, clean["en"]).stderr


def test_a_column_of_numbers_is_not_taken_for_the_source(clean, tmp_path, cli):
    rows = (f"{n}\t{line}\t{line}" for n, line in enumerate(read_lines(clean["en"])))
    write_lines(path := tmp_path / "train.tsv", rows)
    flags = ["--train", path, "--pair", "de-en", "--dry-run"]
    assert "has no words" in cli("compare", *flags, status=2).stderr


def test_test_sentences_in_the_training_data_are_counted_and_shown(run, toy_settings, tmp_path):
    files = [tmp_path / path.name for path in toy_settings["train"]]
    for path, train in zip(files, toy_settings["train"], strict=True):
        write_lines(path, [*read_lines(train)][:7])
    settings = toy_settings | {"test": files, "methods": "baseline"}
    neint.compare(out=run, until="report", **settings)
    for report in ("report.md", "report.html"):
        assert "7 of the test sources are also in the training" in (run / report).read_text("utf-8")


@pytest.fixture
def entity_test_set(tmp_path):
    """Two references that mention Zoë, and a prediction for the first in the other Unicode form."""
    targets = [{"translation": "Zoë ging", "mention": "Zoë"}]
    write_lines(tmp_path / "ref", (json.dumps({"id": id, "targets": targets}) for id in "ab"))
    write_lines(tmp_path / "系统", [json.dumps({"id": "a", "prediction": "Zoe\u0308 ging"})])
    return [tmp_path / "系统", "--reference", tmp_path / "ref", "--pair", "en-de", "--json"]


def test_m_eta_takes_either_unicode_form_and_counts_missing_predictions(entity_test_set, cli):
    result = cli("evaluate", *entity_test_set)
    assert json.loads(result.stdout)["systems"][0]["m_eta"] == 50
    assert "no prediction for 1 of the 2" in result.stderr


def test_output_is_utf_8_on_a_console_that_is_not(entity_test_set):
    command = [sys.executable, CLI, "evaluate", *entity_test_set]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert json.loads(done.stdout)["systems"][0]["name"] == "系统"


def test_gold_labels_of_no_known_type_are_warned_of(tmp_path, cli):
    write_lines(tmp_path / "gold", ["Ann B-HUMAN", "left O"])
    write_lines(tmp_path / "out", ["Ann left"])
    result = cli("evaluate", tmp_path / "out", "--pair", "de-en", "--entities", tmp_path / "gold")
    assert "marks no PER, LOC or ORG, only HUMAN" in result.stderr


def test_gold_links_for_another_text_are_refused(clean, tmp_path, cli):
    write_lines(gold := tmp_path / "gold", ["0-0", "0-0 99-1"])
    flags = ["--pair", "zh-en", "--gold", gold]
    assert (
        "line 2: a link is beyond"
        in cli("align", clean["zh"], clean["en"], *flags, status=2).stderr
    )


def test_a_repeated_config_key_is_refused(tmp_path, cli):
    write_lines(path := tmp_path / "my.yaml", ["seeds: 1", "beam: 2", "seeds: 2"])
    assert "line 3 repeats the key seeds" in cli("compare", "--config", path, status=2).stderr


def test_a_data_flag_may_have_an_equals_sign(clean, cli):
    flags = [f"--train={clean['zh']}", clean["en"], "--pair", "zh-en", "--until", "read"]
    assert "read train.en" in cli("compare", *flags, "--dry-run").stdout


def test_methods_as_people_type_them(tmp_path, cli):
    flags = ["--methods", "factors, Inline", "--set", "demo.pairs=100", "--out", tmp_path]
    steps = cli("compare", *flags, "--pair", "EN_ZH", "--until", "encode", "--dry-run").stdout
    assert steps.splitlines()[-3:] == ["encode baseline", "encode factors", "encode inline"]


def test_an_output_that_cannot_be_written_is_refused_before_the_work(clean, cli):
    refused = cli("translate", "no-model", "-o", clean["zh"] / "out.txt", status=2)
    assert "not a folder that you can write in" in refused.stderr


@pytest.mark.parametrize("value", ["9" * 5000, "2027-13-45", "[" * 3000], ids=lambda v: v[:4])
def test_a_value_that_yaml_cannot_hold_is_a_message(value, tmp_path, cli):
    write_lines(path := tmp_path / "my.yaml", [f"beam: {value}"])
    assert "my.yaml" in cli("compare", "--config", path, status=2).stderr
