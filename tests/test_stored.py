"""What earlier releases stored still opens. The models were trained on made-up text."""

import json
from pathlib import Path

import pytest
import torch

import neint
from neint.engines.pretrained.network import Network
from neint.engines.shape import Shape
from neint.engines.torch import TorchEngine
from neint.engines.torch.beams import search_with
from neint.engines.torch.model import load_model
from neint.evaluation import results
from neint.files.lines import read_lines
from neint.translation import manifest

STORED = Path(__file__).parent / "stored"


@pytest.fixture(params=sorted(STORED.iterdir()), ids=lambda folder: folder.name)
def stored(request):
    return request.param


def test_the_current_formats_are_stored():
    assert (STORED / f"format-{max(manifest.FORMAT, results.FORMAT)}").is_dir()


@pytest.mark.parametrize("decoder", ["ctranslate2", "torch"])
@pytest.mark.parametrize("system", ["hybrid", "tagreplace"])
def test_a_stored_model_gives_its_old_output(stored, system, decoder, monkeypatch):
    if decoder == "torch":  # as on a GPU, which reads the other copy of the weights
        monkeypatch.setattr(
            TorchEngine, "load", lambda _, f: search_with(load_model(f), Shape.load(f))
        )
    translator = neint.Translator.load(stored / system, device="cpu")
    expected = list(read_lines(stored / f"{system}.txt"))
    assert translator.translate(read_lines(stored / "source.txt")) == expected


def test_translating_leaves_the_callers_torch_its_threads(stored):
    torch.set_num_threads(2)
    before = torch.get_num_threads()  # the first look also applies the setting to this thread
    neint.Translator.load(stored / "hybrid", device="cpu").translate(["王伟访问了冰岛。"])
    assert torch.get_num_threads() == before


def test_stored_results_keep_every_number(stored):
    written = json.loads((stored / "results.json").read_bytes())
    opened = results.Results.load(stored / "results.json").model_dump(mode="json")
    assert len(numbers := dict(_numbers(written["systems"]))) > 100
    assert numbers.items() <= dict(_numbers(opened["systems"])).items()


def _numbers(value, place=()):
    """Each number in some JSON, after the keys that lead to it."""
    if isinstance(value, int | float):
        yield place, value
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _numbers(inner, (*place, key))


def test_a_stored_name_model_spells_as_it_did(stored):
    rows = [line.split("\t") for line in read_lines(stored / "spelled.tsv")]
    found = neint.translate_names(stored / "hybrid/name-model", [name for name, _ in rows])
    assert [candidates[0].text for candidates in found] == [spelling for _, spelling in rows]


def test_a_stored_joint_model_spells_as_it_did():
    ((best,),) = neint.spell_names(STORED / "format-2/joint", ["Tomi-Bashou Ramixo"], device="cpu")
    assert best == ("Томи-Башу Рамиксо", pytest.approx(0.668, abs=0.001))


def test_a_stored_pretrained_model_translates_and_opens_for_training():
    """A tiny Marian model, which knows one sentence."""
    folder = STORED / "format-2/pretrained"
    expected = ["die katze sah den hund"]
    assert neint.Translator(folder, device="cpu").translate(["the cat sat on the mat"]) == expected
    assert Network.load(folder / "engine").model.config.model_type == "marian"
