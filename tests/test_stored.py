"""What earlier releases stored still opens. The models were trained on the demo corpus."""

from pathlib import Path

import pytest
import torch

import neint
from neint.corpus.lines import read_lines
from neint.engines.shape import Shape
from neint.engines.torch import TorchEngine, load_model
from neint.engines.torch.search import BeamSearch
from neint.evaluation import results
from neint.system import manifest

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
            TorchEngine, "load", lambda _, f: BeamSearch(load_model(f), Shape.load(f))
        )
    translator = neint.Translator.load(stored / system, device="cpu")
    expected = list(read_lines(stored / f"{system}.txt"))
    assert translator.translate(read_lines(stored / "source.txt")) == expected


def test_translating_leaves_the_callers_torch_its_threads(stored):
    torch.set_num_threads(2)
    before = torch.get_num_threads()  # the first look also applies the setting to this thread
    neint.Translator.load(stored / "hybrid", device="cpu").translate(["王伟访问了冰岛。"])
    assert torch.get_num_threads() == before


def test_stored_results_keep_their_scores(stored):
    systems = {row.name: row for row in results.Results.load(stored / "results.json").systems}
    assert systems["hybrid"].ne_match["all"] > systems["baseline"].ne_match["all"]
    assert systems["hybrid-oracle"].bound
