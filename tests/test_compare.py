import json
import re
import shutil

import pytest
import yaml

import neint
from neint.files.lines import read_lines, write_lines
from neint.files.name_lists import load_names, save_names
from neint.runtime.errors import UserError

SYSTEMS = ["baseline", "factors", "inline", "tagreplace", "hybrid"]
BOUNDS = ["tagreplace-unk", "tagreplace-oracle", "hybrid-unk", "hybrid-oracle"]


def translations(folder):
    return {path.stem: path.read_bytes() for path in (folder / "translations").glob("*.txt")}


def test_a_run_has_its_table_translations_and_models(finished_run):
    folder = finished_run.folder
    results = json.loads((folder / "results.json").read_bytes())
    rows = {row["name"]: row for row in results["systems"]}
    assert list(rows) == SYSTEMS + BOUNDS
    assert [row["bound"] for row in rows.values()] == [False] * 5 + [True] * 4
    match = {name: row["ne_match"]["all"] for name, row in rows.items()}
    assert match["tagreplace-unk"] < match["tagreplace"] < match["tagreplace-oracle"]
    assert min(match["tagreplace"], match["hybrid"]) > match["baseline"] + 10
    assert rows["tagreplace"]["p"]["ne_match"] < 0.05
    assert rows["baseline"]["bleu"] > 15
    assert {text.count(b"\n") for text in translations(folder).values()} == {60}
    assert sorted(path.name for path in (folder / "models").iterdir()) == sorted(SYSTEMS)
    missed = 1 - rows["tagreplace"]["ne_accuracy"]["all"] / 100
    explained = (
        sum(rows["tagreplace"]["miss_causes"].values()) + rows["tagreplace"]["untraced_misses"]
    )
    assert explained == round(sum(results["tests"][0]["shared_entities"].values()) * missed)
    assert "| tagreplace-oracle (bound) |" in (folder / "report.md").read_text("utf-8")


def test_a_rerun_does_nothing(run, toy_settings, cli):
    assert neint.compare(out=run, **toy_settings).steps == []
    assert "tagreplace-oracle" in cli("resume", run).stdout
    assert not (run / "earlier").exists()


def test_changing_the_reference_changes_no_translation_but_the_oracles(run, toy_settings, tmp_path):
    source, reference = toy_settings["test"]
    write_lines(tmp_path / "other.en", (line.replace("an", "on") for line in read_lines(reference)))
    before, old_results = translations(run), (run / "results.json").read_bytes()
    # With the cached outputs gone, equal translations cannot be the cache's doing.
    for stage in ("decode", "restore"):
        shutil.rmtree(run / "steps" / stage)
    shutil.rmtree(run / "translations")
    rerun = neint.compare(out=run, **toy_settings | {"test": (source, tmp_path / "other.en")})
    assert not [step for step in rerun.steps if step.startswith(("encode", "train", "name-model"))]
    changed = {name for name, text in translations(run).items() if text != before[name]}
    assert changed == {"tagreplace-oracle", "hybrid-oracle"}
    assert [path.read_bytes() for path in run.glob("earlier/*/results.json")] == [old_results]


@pytest.mark.parametrize(
    ("change", "trained"),
    [
        (
            {
                "methods": "factors,concat",
                "systems": {"concat": {"method": "factors", "combine": "concat"}},
            },
            ["train concat"],
        ),
        ({"ner": "jieba"}, ["name-model", *(f"train {system}" for system in SYSTEMS[1:])]),
        ({"names": None}, ["name-model", "train hybrid"]),
        ({"beam": 3}, []),
    ],
    ids=["one-more-system", "tagger", "name-list", "beam"],
)
def test_a_change_costs_only_the_steps_that_depend_on_it(
    finished_run, toy_settings, change, trained
):
    steps = neint.compare(out=finished_run.folder, dry_run=True, **toy_settings | change).steps
    assert [step for step in steps if step.startswith(("train", "name-model"))] == trained
    assert steps[-1].startswith("package")


def test_the_same_text_saved_another_way_is_the_same_input(finished_run, toy_settings, tmp_path):
    source, target = toy_settings["train"]
    windows = tmp_path / "train.zh"
    windows.write_bytes(source.read_text("utf-8").replace("\n", "\r\n").encode("utf-16"))
    settings = toy_settings | {"train": (windows, target)}
    assert neint.compare(out=finished_run.folder, dry_run=True, **settings).steps == []


def test_decoded_output_alone_is_enough_to_score(run, finished_run):
    """As when a GPU machine sends back no models."""
    for gone in (
        "models",
        "steps/train",
        "steps/package",
        "steps/restore",
        "steps/score",
        "steps/report",
    ):
        shutil.rmtree(run / gone)
    resumed = neint.resume(run, until="report")
    assert {step.split()[0] for step in resumed.steps} == {"restore", "score", "report"}
    assert resumed.results == finished_run.results


def test_until_then_resume_elsewhere_without_the_original_files(
    corpus, toy_settings, tmp_path, cli
):
    originals = shutil.copytree(corpus, tmp_path / "originals")
    english, chinese = (list(read_lines(originals / f"train.{side}")) for side in ("en", "zh"))
    english[1:40:10] = ["", " ", "word " * 200, ""]
    write_lines(originals / "train.en", english)
    config = {key: toy_settings[key] for key in ("size", "subwords", "training", "name_model")}
    config |= {"train": ["train.en", "train.zh"], "updates": 30, "ner": "jieba", "beam": 1}
    (originals / "config.yaml").write_text(yaml.safe_dump(config))
    flags = [
        "--config",
        originals / "config.yaml",
        "--methods",
        "TagReplace",
        "--out",
        tmp_path / "here",
    ]

    planned = cli("compare", *flags, "--dry-run")
    assert "train tagreplace" in planned.stdout
    assert "No --dev: holding out 125" in planned.stderr
    assert not (tmp_path / "here").exists()
    cli("compare", *flags, "--until", "encode")
    assert not (tmp_path / "here/steps/train").exists()

    shutil.rmtree(originals)
    resumed = neint.resume(shutil.move(tmp_path / "here", tmp_path / "there"))
    assert resumed.steps[0] == "name-model"
    pairs = resumed.results.run["pairs"]
    assert pairs["kept"] + pairs["blank"] + pairs["too_long"] == len(chinese) - 250
    assert pairs["blank"] >= 2
    assert "tok:zh" in resumed.results.signatures["bleu"]


def test_bounds_take_the_users_oracle(run, corpus, tmp_path, cli):
    names = [
        name._replace(target="Atlantis") for name in load_names(run / "translations/oracle.tsv")
    ]
    save_names(tmp_path / "oracle.tsv", names)
    shown = cli("bounds", run, "--oracle", tmp_path / "oracle.tsv")
    assert "Accuracy on the oracle's names" in shown.stdout
    assert "factors" not in shown.stdout.split("p: paired")[0]
    assert "train" not in shown.stderr
    assert b"Atlantis" in translations(run)["tagreplace-oracle"]


def test_several_test_sets_get_a_folder_and_a_table_each(run, toy_settings):
    settings = toy_settings | {
        "test": [toy_settings["test"], toy_settings["dev"]],
        "methods": "baseline",
    }
    results = neint.compare(out=run, **settings).results
    assert [(one.name, one.test) for one in results.systems] == [
        ("baseline", "test"),
        ("baseline", "dev"),
    ]
    assert (run / "translations/dev/baseline.txt").exists()
    assert list(run.glob("earlier/*/models/tagreplace/system.json"))


def test_a_corpus_with_no_entities_finishes(toy_settings, tmp_path, cli):
    words = {"rot": "red", "blau": "blue", "und": "and", "oder": "or"}
    lines = [[list(words)[(n >> shift) % 4] for shift in (0, 2, 4)] for n in range(64)]
    write_lines(tmp_path / "a.de", map(" ".join, lines))
    write_lines(tmp_path / "a.en", (" ".join(map(words.get, line)) for line in lines))
    files = [tmp_path / "a.de", tmp_path / "a.en"]
    flags = [
        "--methods",
        "tagreplace",
        "--updates",
        5,
        "--set",
        "training.width=48",
        "--out",
        tmp_path / "run",
    ]
    assert "n/a (n/a/n/a/n/a)" in cli("compare", "--train", *files, "--test", *files, *flags).stdout


def test_the_demo_says_that_it_is_no_evidence(tmp_path, cli):
    small = ["--set", "demo.pairs=200", "--set", "demo.test_lines=20", "--updates", 5]
    shown = cli("compare", "--methods", "baseline", *small, "--out", tmp_path).stdout
    for text in (shown, (tmp_path / "report.md").read_text("utf-8")):
        assert "no evidence about real text" in text
    assert neint.resume(tmp_path).steps == []


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--methods", "factor"], "Did you mean 'factors'"),
        (["--set", "update=5"], "Did you mean 'updates'"),
        (["--set", "training.drop_out=0.1"], "Did you mean 'dropout'"),
        (["--set", "training.dropout=2"], "training.dropout"),
        (
            ["--set", "systems.x.method=factors", "--set", "systems.x.combin=sum"],
            "Did you mean 'combine'",
        ),
        (["--config", "dmeo"], "Did you mean 'demo'"),
        (["--until", "trian"], "Did you mean 'train'"),
        (["--train", "missing.en", "missing.de"], "missing.en: No such file"),
        (["--train", "a", "b"], "--pair"),
        (["--test", "a.en", "a.de"], "no training data"),
    ],
)
def test_a_mistake_is_one_message(cli, tmp_path, flags, message):
    assert message in cli("compare", *flags, "--out", tmp_path / "run", status=2).stderr
    assert not (tmp_path / "run").exists()


def test_someone_elses_files_are_not_touched(tmp_path, toy_settings):
    (tmp_path / "config.yaml").write_text("theirs")
    with pytest.raises(UserError, match="not a neint run"):
        neint.compare(out=tmp_path, **toy_settings)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["theirs"]


def test_a_run_counts_its_steps_as_a_dry_run_does_and_warns_of_empty_output(
    tmp_path, toy_settings, capfd
):
    settings = toy_settings | {"methods": "baseline", "updates": 15, "ner": "jieba"}
    total = len(neint.compare(out=tmp_path, dry_run=True, **settings).steps)
    (baseline,) = neint.compare(out=tmp_path, **settings).results.systems
    counts = re.findall(r"^\[(\d+)/(\d+)\]", capfd.readouterr().err, re.MULTILINE)
    assert counts == [(str(done), str(total)) for done in range(1, total + 1)]

    empty = [*read_lines(tmp_path / "translations/baseline.txt")].count("")
    assert baseline.empty_lines == empty > 0
    warning = f"Warning: of 60 translations, some are empty: baseline {empty}."
    for report in ("report.md", "report.html"):
        assert warning in (tmp_path / report).read_text("utf-8")
