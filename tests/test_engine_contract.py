"""What every engine must do, on the real toolkits. `make test-engines` runs this."""

import shutil

import ctranslate2
import psutil
import pytest
from tasks import accuracy, factor_task, recipe

import neint
from ne_translator.engine import Sequences
from neint.engines import ENGINES, toolkit_of
from neint.engines.shape import Shape
from neint.files.lines import read_lines
from neint.runtime.errors import RunError, UserError

pytestmark = pytest.mark.engines


@pytest.fixture(scope="module", params=ENGINES)
def name(request):
    toolkit = toolkit_of(request.param)
    if toolkit and toolkit.obstacle:
        pytest.skip(toolkit.obstacle)
    neint.install_engine(request.param)
    return request.param


def start(name, **changes):
    return ENGINES[name](recipe(**changes), 1, "cpu", 1)


@pytest.mark.parametrize("combine", ["sum", "concat"])
def test_learns_a_task_that_only_a_factor_can_solve(name, combine, tmp_path):
    task, engine, seen = factor_task(combine), start(name, updates=900, validate_every=300), []
    history = engine.train(task, tmp_path / "first", lambda done, total: seen.append(done))
    assert [validation.update for validation in history] == [300, 600, 900]
    assert history[-1].loss < history[0].loss
    assert len(set(seen)) > 2

    decoder = engine.load(shutil.move(tmp_path / "first", tmp_path / "moved"))
    assert accuracy(decoder, task.dev) >= 0.9
    sources = task.dev.sources
    for nbest in decoder.decode(Sequences(sources.tokens, sources.offsets[:6]), beam=3):
        assert len({tuple(one.ids) for one in nbest}) > 1
        if name != "opennmt":
            assert 0 >= nbest[0].score == max(one.score for one in nbest)


class Killed(Exception):
    pass


def test_goes_on_from_a_checkpoint_in_a_moved_folder(name, tmp_path, monkeypatch):
    monkeypatch.setattr("neint.engines.loop.CHECKPOINT_SECONDS", 0)
    task, engine, seen = factor_task(), start(name, updates=600, validate_every=100), []

    def kill(done, total):
        if done > 200:
            raise Killed

    with pytest.raises(Killed):
        engine.train(task, tmp_path / "first", kill)
    assert not [
        child for child in psutil.Process().children() if "launch.py" in str(child.cmdline())
    ]
    folder = shutil.move(tmp_path / "first", tmp_path / "moved")
    history = engine.train(task, folder, lambda done, total: seen.append(done))
    assert min(seen) > 100
    assert [validation.update for validation in history] == list(range(100, 601, 100))


def test_a_failure_shows_the_toolkits_own_error(name, tmp_path):
    if name == "torch":
        pytest.skip("it is no outside toolkit")
    task, engine = factor_task(), start(name)
    Shape.for_task(task, engine.recipe).save(tmp_path)
    with pytest.raises(RunError, match=r"failed with status(.|\n)*Error.*model"):
        engine.load(tmp_path).decode(task.dev.sources, beam=1)


def test_finishes_a_toy_comparison(name, toy_settings, corpus, tmp_path):
    settings = toy_settings | {"engine": name, "updates": 400, "methods": "factors,tagreplace"}
    run = neint.compare(out=tmp_path / "run", **settings)
    scores = {one.name: one for one in run.results.systems}
    assert len(scores) == 5
    assert all(one.bleu > 1 for one in scores.values())
    assert scores["tagreplace"].ne_match["all"] > scores["baseline"].ne_match["all"]
    assert scores["tagreplace"].fillings["model"] > 0
    assert scores["factors"].training.updates == 400

    model = shutil.move(run.folder / "models/tagreplace", tmp_path / "model")
    translated = neint.Translator.load(model).translate(read_lines(corpus / "test.zh"))
    assert translated == list(read_lines(run.folder / "translations/tagreplace.txt"))
    (candidates,) = neint.translate_names(model / "name-model", ["王伟"], nbest=2)
    assert {one.origin for one in candidates} == {"model"}

    if name.startswith("sockeye"):
        with pytest.raises(UserError, match="no converter"):
            neint.export(model, out=tmp_path / "exported")
    else:
        neint.export(run.folder / "models/factors", out=tmp_path / "exported")
        stock = ctranslate2.Translator(str(tmp_path / "exported"))
        (result,) = stock.translate_batch([["▁￨0￨0", "王￨1￨1", "伟￨1￨2", "。￨0￨0"]])
        assert any(token.startswith("▁") for token in result.hypotheses[0])
