"""`compare --init`: every system fine-tuned from a pretrained model, or from one of neint's."""

import json
import shutil

import ctranslate2
import pytest
import torch
from families import FAMILIES, TEXTS, best, make, tune

import neint
from ne_translator.engine import Sequences
from neint.backends.pretrained.checkpoints import find_checkpoint
from neint.engines.pretrained.beams import search_with
from neint.engines.pretrained.network import Network
from neint.engines.shape import Frame
from neint.experiment.config_files import load_config
from neint.files.lines import read_lines, write_lines
from neint.languages import Pair
from neint.runtime.errors import UserError
from neint.text.sentence import Sentence, Span
from neint.text.vocabulary import load_subwords
from neint.translation.importing import import_pretrained

pytestmark = pytest.mark.filterwarnings("ignore:Recommended")
T5 = "google-t5/t5-small"
STILL = 1e-30
"""A learning rate that changes nothing."""


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    cache, models = tmp_path_factory.mktemp("cache"), {}

    def model(family):
        if family not in models:
            original, tokenizer, batch = make(family, scratch := tmp_path_factory.mktemp(family))
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr("neint.backends.pretrained.checkpoints.cache_folder", lambda: cache)
                checkpoint = find_checkpoint(str(original))
            import_pretrained(checkpoint, Pair.parse("en-de"), scratch / "imported")
            models[family] = scratch / "imported", tokenizer, batch
        return models[family]

    return model


@pytest.mark.parametrize("family", FAMILIES)
def test_a_model_gets_its_own_tokens_and_translates_as_it_did(imported, family, tmp_path):
    folder, tokenizer, batch = imported(family)
    subwords, frame = load_subwords(folder), Network.load(folder / "engine").shape.frame
    ids = [*frame.before, *subwords.encode(TEXTS[0]), *frame.after]
    given = tokenizer.convert_ids_to_tokens(batch["input_ids"][0])
    assert [subwords.pieces()[id] for id in ids] == given
    assert neint.Translator(folder, device="cpu").translate(TEXTS[:1]) == TEXTS[-1:]

    decoder, sources, targets = tune(folder, tmp_path, updates=1, learning_rate=STILL)
    unmarked, _, with_factor = best(decoder, sources)
    assert unmarked == with_factor == targets[0]


@pytest.mark.parametrize("family", ["marian", "nllb", "mbart-25"])
def test_it_learns_tokens_and_factors_and_decodes_alike_on_a_gpu(imported, family, tmp_path):
    folder = imported(family)[0]
    decoder, sources, targets = tune(folder, tmp_path, updates=150, learning_rate=0.03)
    network = Network.load(tmp_path)
    assert best(decoder, sources) == targets
    assert best(search_with(network), sources) == targets
    before = Network.load(folder / "engine").model.get_input_embeddings().weight
    assert torch.equal(network.model.get_input_embeddings().weight, before)
    assert best(search_with(network.bfloat16()), sources) == targets


def test_a_killed_fine_tuning_ends_with_the_weights_of_an_unbroken_one(
    imported, tmp_path, monkeypatch
):
    monkeypatch.setattr("neint.engines.loop.CHECKPOINT_SECONDS", 0)
    folder, settings, updates = imported("m2m")[0], {"updates": 40, "dropout": 0.1}, []

    def kill(done, total):
        if done == 30:
            raise InterruptedError

    tune(folder, tmp_path / "unbroken", **settings)
    with pytest.raises(InterruptedError):
        tune(folder, tmp_path / "resumed", kill, **settings)
    tune(folder, tmp_path / "resumed", lambda done, total: updates.append(done), **settings)
    assert updates[0] == 21
    for file in ("additions.safetensors", "transformers/model.safetensors"):
        first, second = (tmp_path / name / file for name in ("unbroken", "resumed"))
        assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize("family", ["marian", "mbart-50"])
def test_cutting_at_a_name_adds_and_loses_no_space(imported, family):
    subwords = load_subwords(imported(family)[0])
    sentence = Sentence("the cats sat", (Span(4, 7, "PER"),))
    for attach_spaces, name in ((True, " cat"), (False, "cat")):
        stretches = subwords.cut(sentence, attach_spaces=attach_spaces)
        assert subwords.join(stretches[1].pieces) == name
        assert subwords.decode([id for ids, _ in stretches for id in ids]) == sentence.text


def test_a_frame_goes_around_empty_sources_too():
    framed = Frame(before=[7, 8], after=[9]).around(Sequences.of([[], [2, 3], []]))
    assert [framed[n][:, 0].tolist() for n in range(3)] == [[7, 8, 9], [7, 8, 2, 3, 9], [7, 8, 9]]


def test_t5_from_the_hub_to_an_export(tmp_path):
    people = ["Anna Becker", "John Miller", "Maria Lopez", "Peter Smith", "Susan Clark"] * 4
    write_lines(tmp_path / "a.en", [f"{name} lives in Paris." for name in people])
    write_lines(tmp_path / "a.de", [f"{name} lebt in Paris." for name in people])
    write_lines(tmp_path / "t.en", ["Tom Baker lives in Munich."])
    write_lines(tmp_path / "t.de", ["Tom Baker lebt in München."])
    write_lines(tmp_path / "names.tsv", ["Tom Baker\tTomasz Wałęsa"])
    data, test = ((tmp_path / f"{n}.en", tmp_path / f"{n}.de") for n in "at")
    settings = {"methods": "hybrid", "updates": 1, "training": {"batch_tokens": 32}, "beam": 1}
    run = neint.compare(init=T5, train=data, dev=test, test=test, out=tmp_path / "run", **settings)
    assert [one.name for one in run.results.systems][:3] == ["baseline", "hybrid", "untouched"]
    untouched = run.folder / "translations" / "untouched.txt"
    assert list(read_lines(untouched)) == ["Tom Baker lebt in München."]
    assert f"Fine-tuned from {T5}" in (run.folder / "report.md").read_text()

    moved = run.folder.rename(tmp_path / "moved")
    assert neint.resume(moved, dry_run=True).steps == []
    translator = neint.Translator(moved / "models" / "hybrid", dictionary=tmp_path / "names.tsv")
    assert "Tomasz Wałęsa" in translator.translate(["Tom Baker lives in Munich."])[0]

    neint.export(moved / "models" / "baseline", out=tmp_path / "exported")
    frame = json.loads((tmp_path / "exported" / "frame.json").read_text())
    source = [*frame["before"], "▁Thank", "▁you", ".", *frame["after"]]
    (result,) = ctranslate2.Translator(str(tmp_path / "exported")).translate_batch([source])
    assert "▁Dank" in "".join(result.hypotheses[0])
    shutil.rmtree(moved)  # it is large


@pytest.mark.parametrize("first", ["baseline", "hybrid"])
def test_from_one_of_neints_models_each_starts_as_that_one_translates(run, first):
    init = shutil.copytree(run / "models" / first, run.parent / "init")
    settings = {"methods": "factors,hybrid", "updates": 1, "training": {"learning_rate": STILL}}
    stored = load_config(run / "config.yaml", {})
    kept = stored.model_dump(
        include={"train", "dev", "test", "names", "name_model", "beam", "size"}
    )
    neint.compare(init=init, pair="zh-en", out=run, until="restore", threads=1, **kept, **settings)

    def lines(system):
        return list(read_lines(run / "translations" / f"{system}.txt"))

    def share_alike(one, other):
        return sum(map(str.__eq__, lines(one), lines(other))) / len(lines(one))

    assert share_alike(first, "untouched") > 0.9
    assert share_alike("factors", "baseline") > 0.9


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"subwords": 4000}, "subwords is for a new model"),
        ({"training": {"width": 64}}, "training.width is for a new model"),
        ({"engine": "sockeye"}, "engine is for a new model"),
        ({"translator": "cmd:cat"}, "init is for training"),
        ({"init": "./absent"}, "no folder"),
        ({}, "translates en-de, en-fr, en-ro"),
    ],
)
def test_what_cannot_be_fine_tuned_is_refused_before_any_work(corpus, tmp_path, settings, message):
    with pytest.raises(UserError, match=message):
        train = corpus / "train.zh", corpus / "train.en"
        neint.compare(train=train, out=tmp_path / "run", **{"init": T5} | settings)
    assert not (tmp_path / "run").exists()
