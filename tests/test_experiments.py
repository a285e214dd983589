"""The presets, and the settings that the papers' experiments need."""

import json
import shutil

import pytest
import spacy

import neint
from neint.experiment.config_files import presets
from neint.files.annotations import json_line
from neint.files.lines import read_lines, write_lines
from neint.runtime.errors import UserError

QUICK = ["--size", "tiny", "--updates", 4, "--engine", "torch", "--ne-engine", "torch"]
QUICK += ["--set", "training.width=48", "--set", "name_model.training.updates=4", "--set", "beam=1"]
MODELS = [f"model{number}" for number in range(1, 7)]
ROWS = {
    "thesis-en-de": ["baseline", *MODELS],
    "thesis-en-zh": ["baseline", *MODELS],
    "thesis-noise": ["baseline", "model3", "NA20", "IL20", "IL40", "NA10+IL10"],
    "yan-zh-en": ["baseline", "tagreplace", "tagreplace-per"]
    + [
        f"{system}-{bound}"
        for system in ("tagreplace", "tagreplace-per")
        for bound in ("unk", "oracle")
    ],
    "yan-names": ["c2c", "c2sub", "c2c-PER", "c2c-LOC", "c2c-ORG"],
}


@pytest.fixture(scope="module")
def bitext(corpus, tmp_path_factory):
    """Small files for each preset."""
    folder = tmp_path_factory.mktemp("bitext")
    english, chinese = (list(read_lines(corpus / f"train.{side}"))[:300] for side in ("en", "zh"))
    german = [line.replace("the ", "die ").replace(" and ", " und ") for line in english]
    for pair, sides in {
        "en-de": (english, german),
        "en-zh": (english, chinese),
        "zh-en": (chinese, english),
    }.items():
        write_lines(folder / f"{pair}.tsv", map("\t".join, zip(*sides, strict=True)))
    names = [line.split("\t") for line in read_lines(corpus / "names.tsv")][:450]
    write_lines(
        folder / "names.tsv",
        (f"{zh}\t{en}\t{['PER', 'LOC', 'ORG'][n % 3]}" for n, (zh, en, _) in enumerate(names)),
    )
    return folder


def test_every_preset_is_tested():
    assert set(presets()) == {"demo", *ROWS}


@pytest.mark.parametrize("preset", ROWS)
def test_a_preset_runs_at_toy_size(preset, bitext, tmp_path, cli):
    file = bitext / f"{'en-de' if preset == 'thesis-noise' else preset.partition('-')[2]}.tsv"
    data = ["--train", file, "--dev", file] + ["--test", file] * preset.startswith("thesis")
    shown = cli("compare", "--config", preset, *data, *QUICK, "--out", tmp_path).stdout
    results = json.loads((tmp_path / "results.json").read_bytes())
    assert [row["name"] for row in results["systems"] + results["name_models"]] == ROWS[preset]
    assert ROWS[preset][-1] in shown
    weights = {path.read_bytes() for path in tmp_path.glob("models/*/engine/weights.safetensors")}
    assert len(weights) == sum(not row.endswith(("-unk", "-oracle")) for row in ROWS[preset])
    assert neint.resume(tmp_path).steps == []


def test_a_run_of_name_models_keeps_its_pairs_region(bitext, tmp_path):
    settings = {"train": bitext / "names.tsv", "name_models": {"counts": {"kind": "quick"}}}
    neint.compare(pair="zh-en-GB", out=tmp_path, device="cpu", **settings)
    assert neint.resume(tmp_path, dry_run=True).steps == []


@pytest.mark.parametrize("preset", ["yan-zh-en", "yan-names"])
def test_a_preset_with_licensed_data_says_what_to_supply(preset, cli):
    assert "LDC2005T34" in cli("compare", "--config", preset, status=2).stderr


def test_seeds_references_outside_systems_and_a_second_opinion(run, toy_settings, corpus):
    source, reference = toy_settings["test"]
    more = {
        "methods": "baseline",
        "seeds": "13,14",
        "test": [source, reference, run / "translations/factors.txt"],
        "outputs": {"human <b>": reference},
        "second_ner": "intersection:md+md",
    }
    rerun = neint.compare(out=run, **toy_settings | more)
    assert [step for step in rerun.steps if step.startswith("train")] == ["train baseline.seed14"]
    baseline, human = rerun.results.systems
    first, second = baseline.seeds.values()
    assert first.bleu != second.bleu
    assert baseline.bleu == pytest.approx((first.bleu + second.bleu) / 2)
    assert (human.name, human.bleu) == ("human <b>", pytest.approx(100))
    assert human.ne_match == human.second_opinion != baseline.ne_match
    assert "nrefs:2" in rerun.results.signatures["bleu"]
    assert (run / "translations/baseline.seed14.txt").exists()
    assert "±" in (run / "report.md").read_text("utf-8")
    assert neint.resume(run).steps == []


def test_the_missed_names_can_be_passed_back_as_a_dictionary(run, toy_settings, tmp_path, cli):
    missed = shutil.copy(run / "missed/tagreplace.tsv", tmp_path)
    before = neint.resume(run).results.systems[3]
    after = neint.compare(out=run, dictionary=missed, **toy_settings).results.systems[3]
    assert after.ne_match["all"] > before.ne_match["all"] + 10
    assert after.dictionary_compliance == 100

    source = next(read_lines(toy_settings["test"][0]))
    shown = cli(
        "translate", run / "models/tagreplace", "--explain", tmp_path / "trace", input=source
    ).stdout
    (trace,) = map(json.loads, read_lines(tmp_path / "trace"))
    assert trace["translation"] == shown.strip()
    assert trace["tags"]
    assert all(
        tag["name"] in source and tag["filling"] in shown for tag in trace["tags"] if tag["written"]
    )


def test_the_users_own_taggers_travel_with_the_run_and_the_model(bitext, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "police"}])
    (own := tmp_path / "own").mkdir()
    nlp.to_disk(own / "pipeline")
    chinese = [line.split("\t")[1] for line in read_lines(bitext / "en-zh.tsv")]
    write_lines(
        own / "zh.jsonl",
        (json_line(one.sentence) for one in neint.annotate(chinese, lang="zh", ner="jieba")),
    )
    settings = {"train": bitext / "en-zh.tsv", "pair": "en-zh", "methods": "factors", "updates": 4}
    taggers = f"en={own / 'pipeline'},zh=file:{own / 'zh.jsonl'}"
    neint.compare(out=tmp_path / "run", until="read", ner=taggers, max_pairs=200, **settings)
    shutil.rmtree(own)
    resumed = neint.resume(shutil.move(tmp_path / "run", tmp_path / "moved"))
    assert resumed.results.run["pairs"]["kept"] == 180
    assert resumed.results.systems[0].ne_precision["all"] is None

    model = shutil.move(resumed.folder / "models/factors", tmp_path / "model")
    shutil.rmtree(resumed.folder)
    with pytest.raises(UserError, match="can run code") as asked:
        neint.Translator.load(model)
    trusted = str(asked.value).rpartition("--ner ")[2]
    assert len(neint.Translator.load(model, ner=trusted).translate(["The police came."])) == 1
    manifest = json.loads((model / "system.json").read_bytes())
    (model / "system.json").write_text(json.dumps(manifest | {"tagger": "file:annotations"}))
    with pytest.raises(UserError, match="Name a tagger"):
        neint.Translator.load(model)
