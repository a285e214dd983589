"""Damage to any one file of a model is refused by name, and in a run it is repaired."""

import json
import random
import shutil
from pathlib import Path

import pytest

import neint
from neint.runtime.errors import UserError

STORED = Path(__file__).parent / "stored"
MODELS = sorted(path.parent for path in STORED.glob("*/*/system.json"))


def remove(path, draw):
    path.unlink()


def empty(path, draw):
    path.write_bytes(b"")


def cut(path, draw):
    content = path.read_bytes()
    path.write_bytes(content[: draw.randrange(len(content) // 4, len(content) * 3 // 4)])


def cut_at_a_line_end(path, draw):
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[: len(lines) // 2]))


def change_a_byte(path, draw):
    content = bytearray(path.read_bytes())
    content[draw.randrange(len(content))] ^= 1
    path.write_bytes(content)


DAMAGES = remove, empty, cut, cut_at_a_line_end, change_a_byte


def files_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file() and path.stat().st_size)


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("system", ["hybrid", "tagreplace"])
def test_damage_to_any_file_of_a_model_is_refused_by_name(system, damage, tmp_path):
    model = shutil.copytree(STORED / "format-2" / system, tmp_path / "model")
    draw = random.Random(0)
    for path in files_in(model):
        whole = path.read_bytes()
        damage(path, draw)
        with pytest.raises(UserError, match=path.name):
            neint.Translator.load(model)
        path.write_bytes(whole)


@pytest.mark.parametrize(
    ("system", "part", "damage"),
    [
        ("hybrid", "memory.json", remove),
        ("hybrid", "memory.json", cut),
        ("hybrid", "name-model", lambda path, _: shutil.rmtree(path)),
        ("hybrid", "name-model/spellings.json", remove),
        ("hybrid", "name-model/units.json", cut),
        ("hybrid", "subwords.model", cut),
        ("hybrid", "engine/weights.safetensors", cut),
        ("hybrid", "engine/ctranslate2/model.bin", cut),
        ("tagreplace", "lexicon.tsv", empty),
        ("tagreplace", "lexicon.tsv", cut),
        ("tagreplace", "guesses.tsv", remove),
    ],
)
def test_a_model_of_format_1_is_checked_by_what_its_method_needs(system, part, damage, tmp_path):
    model = shutil.copytree(STORED / "format-1" / system, tmp_path / "model")
    damage(model / part, random.Random(0))
    with pytest.raises(UserError, match=part.removesuffix("/model.bin")):
        neint.Translator.load(model)


@pytest.mark.parametrize("stored", MODELS, ids=lambda model: f"{model.parent.name}-{model.name}")
def test_a_model_for_another_version_of_its_method_is_refused(stored, tmp_path):
    model = shutil.copytree(stored, tmp_path / "model")
    manifest = json.loads((model / "system.json").read_bytes())
    manifest["method"]["version"] = 99
    (model / "system.json").write_text(json.dumps(manifest))
    with pytest.raises(UserError, match="version 99"):
        neint.Translator.load(model)


def test_damage_to_any_file_of_any_step_is_noticed(run):
    draw = random.Random(0)
    steps = sorted(record.parent for record in run.glob("steps/*/*/step.json"))
    for step in draw.sample([step for step in steps if step.parent.name != "read"], 6):
        path = draw.choice([path for path in files_in(step) if path.name != "step.json"])
        whole = path.read_bytes()
        draw.choice(DAMAGES)(path, draw)
        name = json.loads((step / "step.json").read_bytes())["step"]
        assert name in neint.resume(run, dry_run=True).steps, path
        path.write_bytes(whole)
    assert neint.resume(run, dry_run=True).steps == []


def test_a_damaged_run_is_repaired_to_the_same_results(run, finished_run):
    draw = random.Random(0)
    cut_at_a_line_end(next(run.glob("steps/decode/*/nbest.jsonl")), draw)
    cut(next(run.glob("steps/score/*/step.json")), draw)
    for shown in ("translations/hybrid.txt", "models/hybrid/memory.json", "results.json"):
        cut(run / shown, draw)
    assert neint.resume(run).results.systems == finished_run.results.systems
    for shown in ("translations/hybrid.txt", "models/hybrid/memory.json", "results.json"):
        assert (run / shown).read_bytes() == (finished_run.folder / shown).read_bytes()


@pytest.mark.parametrize("pattern", ["config.yaml", "steps/read/*/*.*[!n]"])
def test_what_a_run_cannot_make_again_is_refused_by_name(run, pattern):
    cut_at_a_line_end(path := min(run.glob(pattern)), random.Random(0))
    with pytest.raises(UserError, match=path.name):
        neint.resume(run)
