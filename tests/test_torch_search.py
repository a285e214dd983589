import numpy as np
import pytest
import torch
from tasks import accuracy, factor_task, recipe

from ne_translator.engine import EOS, UNK, Sequences
from neint.engines.packing import POSITION, TOKEN, one_to_a_row
from neint.engines.shape import Shape
from neint.engines.torch import TorchEngine
from neint.engines.torch.beams import search_with
from neint.engines.torch.model import attention_mask, load_model


@pytest.fixture(scope="module", params=["sum", "concat"])
def half_trained(request, tmp_path_factory):
    """A model that is still unsure, so that beams compete. Some of its sources are far too long."""
    folder, task = tmp_path_factory.mktemp("model"), factor_task(request.param)
    engine = TorchEngine(recipe(updates=60, decoder_layers=2), 1, "cpu", 1)
    engine.train(task, folder)
    sources = task.dev.sources
    sources = Sequences(
        sources.tokens, np.concatenate([sources.offsets[:60], sources.offsets[60::8]])
    )
    return engine.load(folder), load_model(folder), Shape.load(folder), sources


def greedy(model, shape, source, limit):
    """The plainest search: no cache, no batch."""
    visible = attention_mask(torch.ones(1, 1, source.size(1), dtype=torch.bool), torch.float32)
    memories = model.encode(source[..., TOKEN:], source[..., POSITION], visible)
    ids = [EOS]
    while len(ids) <= limit:
        causal = attention_mask(
            torch.ones(1, len(ids), len(ids), dtype=torch.bool).tril(), torch.float32
        )
        states, _ = model.decode(
            torch.tensor([ids]), torch.arange(len(ids)), causal, memories, visible
        )
        logits = model.words[shape.outputs] @ states[0, -1]
        logits[UNK] = -torch.inf
        if (best := shape.outputs[logits.argmax()]) == EOS:
            break
        ids.append(best)
    return ids[1:]


@torch.no_grad()
def test_beam_1_equals_greedy(half_trained):
    _, model, shape, sources = half_trained
    found = search_with(model, shape).decode(sources, beam=1)
    for index, limit in enumerate(shape.output_limits(sources)):
        source = torch.from_numpy(one_to_a_row(sources, np.array([index])))
        assert [one.ids for one in found[index]] == [greedy(model, shape, source, limit)]


def assert_same(first, second):
    assert [[one.ids for one in nbest] for nbest in first] == [
        [one.ids for one in nbest] for nbest in second
    ]
    scores = [[one.score for nbest in outputs for one in nbest] for outputs in (first, second)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-4)


@pytest.mark.parametrize("beam", [1, 2, 5])
def test_the_two_decoders_agree_in_fp32(half_trained, beam):
    ctranslate2, model, shape, sources = half_trained
    assert_same(
        search_with(model, shape).decode(sources, beam=beam), ctranslate2.decode(sources, beam=beam)
    )


def test_the_two_decoders_agree_at_the_length_limit(half_trained, monkeypatch):
    ctranslate2, model, shape, sources = half_trained
    monkeypatch.setattr(Shape, "output_limits", lambda self, sources: 2 + sources.lengths % 2)
    assert_same(
        search_with(model, shape).decode(sources, beam=3), ctranslate2.decode(sources, beam=3)
    )


def test_a_translation_does_not_depend_on_its_batch(half_trained):
    ctranslate2, model, shape, sources = half_trained
    alone = Sequences(sources.tokens, sources.offsets[:2])
    for decoder in (ctranslate2, search_with(model, shape)):
        assert_same(decoder.decode(alone, beam=5), decoder.decode(sources, beam=5)[:1])


def test_a_wide_model_decodes_in_8_bits_to_much_the_same(tmp_path):
    task = factor_task()
    engine = TorchEngine(recipe(width=512, heads=8, updates=90, optimizer="muon"), 1, "cpu", 1)
    engine.train(task, tmp_path)
    decoders = engine.load(tmp_path), search_with(load_model(tmp_path), Shape.load(tmp_path))
    assert decoders[0]._model.get().compute_type.startswith("int8")
    assert accuracy(decoders[0], task.dev) > 0.8
    outputs = (decoder.decode(task.dev.sources, beam=2) for decoder in decoders)
    assert np.mean([a[0].ids == b[0].ids for a, b in zip(*outputs, strict=True)]) > 0.8


def test_a_beam_wider_than_the_vocabulary_gives_only_real_outputs(half_trained):
    ctranslate2, model, shape, sources = half_trained
    few = Sequences(sources.tokens, sources.offsets[:4])
    for decoder in (ctranslate2, search_with(model, shape)):
        for nbest in decoder.decode(few, beam=30):
            assert nbest
            assert all(one.score > -100 and {UNK, EOS}.isdisjoint(one.ids) for one in nbest)


def test_search_runs_in_bf16_as_on_a_gpu(half_trained):
    ctranslate2, model, shape, sources = half_trained
    halved = type(model)(shape)
    halved.load_state_dict(model.state_dict())
    outputs = (
        search_with(halved.bfloat16(), shape).decode(sources, beam=2),
        ctranslate2.decode(sources, beam=2),
    )
    assert np.mean([a[0].ids == b[0].ids for a, b in zip(*outputs, strict=True)]) > 0.7
