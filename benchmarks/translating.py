"""Sentences a second on a CPU, at beam 5: neint's decoder, and Sockeye 3 on the very same weights.

Sockeye is tried at several batch sizes and precisions. Loading is not timed, and both warm up.

Usage: python benchmarks/translating.py BASELINE_MODEL SOURCE REFERENCE
"""

import re
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import sacrebleu
import torch

from ne_translator.engine import EOS, Sequences
from neint.engines import Compute
from neint.engines.outside.sockeye import Sockeye
from neint.engines.shape import Shape
from neint.engines.torch import TorchEngine
from neint.engines.torch.model import load_model
from neint.files.lines import read_lines
from neint.runtime.hardware import count_cores, describe
from neint.text.subwords import Subwords
from neint.text.vocabulary import load_subwords

BEAM = 5
SETTINGS = [("float32", 16), ("bfloat16", 16), ("int8", 8), ("int8", 16), ("int8", 48)]
SENTENCES_TO_WARM_UP = 16
SPECIAL = ("<pad>", "<unk>", "<s>", "</s>")
"""Sockeye's first ids. The last two take the place of ours, so every id moves up by two."""
LONGEST = 400
RENAMED = {
    r"\.attention\.norm": ".pre_self_attention.layer_norm",
    r"\.attention\.qkv": ".self_attention.ff_in",
    r"\.attention\.out": ".self_attention.ff_out",
    r"source_attention\.norm": "pre_enc_attention.layer_norm",
    r"source_attention\.(q|kv|out)": r"enc_attention.ff_\1",
    r"feed_forward\.norm": "pre_ff.layer_norm",
    r"feed_forward\.up": "ff.ff1",
    r"feed_forward\.down": "ff.ff2",
    r"^(..coder)_norm": r"\1.final_process.layer_norm",
    r"(decoder.*\.)pre_self_attention": r"\1pre_autoregr_layer",
    r"(decoder.*\.)self_attention": r"\1autoregr_layer",
}

Translate = Callable[[list[list[int]]], list[list[int]]]


def sockeye_weights(folder: Path, shape: Shape) -> dict[str, torch.Tensor]:
    model, encoders = load_model(folder), shape.recipe.encoder_layers
    positions = model.positions[:LONGEST]
    weights = {f"{stack}.pos_embedding.weight": positions for stack in ("encoder", "decoder")}
    for name, weight in model.state_dict().items():
        if layer := re.match(r"layers\.(\d+)", name):
            at = int(layer[1])
            stack = f"encoder.layers.{at}" if at < encoders else f"decoder.layers.{at - encoders}"
            name = stack + name[layer.end() :]
        for ours, theirs in RENAMED.items():
            name = re.sub(ours, theirs, name)
        weights[name] = weight
    words = weights.pop("words")
    weights["embedding_source.embedding.weight"] = torch.cat([words[[0, 0, EOS]], words[1:]])
    weights["output_layer.bias"] = torch.full((len(words) + 2,), -1e4)
    weights["output_layer.bias"][torch.tensor(shape.outputs[1:]) + 2] = 0
    return weights


def sockeye(folder: Path, compute: Compute, dtype: str, batch: int) -> Translate:
    sys.path.append(str(Sockeye.toolkit.folder))
    from sockeye import encoder, inference, layers, model, transformer

    shape = Shape.load(folder)
    recipe, size = shape.recipe, shape.vocabulary_size + 2
    stacks = (
        transformer.TransformerConfig(
            *(recipe.width, recipe.heads, recipe.feed_forward, "relu", depth, 0, 0, 0, "fixed"),
            *("n", "dr", LONGEST, LONGEST),
            depth_key_value=recipe.width,
        )
        for depth in (recipe.encoder_layers, recipe.decoder_layers)
    )
    data = SimpleNamespace(
        data_statistics=SimpleNamespace(length_ratio_mean=shape.length_ratio, length_ratio_std=0.1),
        max_seq_len_source=LONGEST,
        max_seq_len_target=LONGEST,
        num_source_factors=1,
        num_target_factors=1,
        eop_id=-1,
    )
    embeddings = [encoder.EmbeddingConfig(size, recipe.width, 0)] * 2
    network: Any = model.SockeyeModel(
        model.ModelConfig(data, size, size, *embeddings, *stacks), inference_only=True
    )
    for name, parameter in network.named_parameters():
        if name.endswith("bias"):
            parameter.data.zero_()
    assert not network.load_state_dict(sockeye_weights(folder, shape), False).unexpected_keys
    network.apply(layers.interleave_kv).to(compute.device).eval().cast(dtype)
    vocabulary = {token: id for id, token in enumerate([*SPECIAL, *map(str, range(2, size - 2))])}
    translator = inference.Translator(
        torch.device(compute.device),
        "linear",
        inference.CandidateScorer(),
        batch,
        "all",
        [network],
        [vocabulary],
        [vocabulary],
        beam_size=BEAM,
    )

    def translate(sources: list[list[int]]) -> list[list[int]]:
        lines = (" ".join(map(str, ids)) for ids in sources)
        inputs = [inference.make_input_from_plain_string(*one) for one in enumerate(lines)]
        found = translator.translate(inputs)
        return [[int(token) for token in one.tokens if token.isdigit()] for one in found]

    return translate


def neint(folder: Path, compute: Compute) -> Translate:
    decoder = TorchEngine(Shape.load(folder).recipe, 0, *compute).load(folder)
    return lambda sources: [n[0].ids for n in decoder.decode(Sequences.of(sources), beam=BEAM)]


def measure(
    translate: Translate,
    subwords: Subwords,
    sources: list[str],
    references: list[str],
    compute: Compute,
) -> tuple[float, float]:
    """Sentences a second, and BLEU."""
    encoded = list(map(subwords.encode, sources))
    torch.set_num_threads(compute.threads)
    with torch.inference_mode():
        translate(encoded[:SENTENCES_TO_WARM_UP])
        started = time.perf_counter()
        outputs = translate(encoded)
    speed = len(sources) / (time.perf_counter() - started)
    return speed, sacrebleu.corpus_bleu(list(map(subwords.decode, outputs)), [references]).score


def main(model: str, source: str, reference: str) -> None:
    engine, compute = Path(model, "engine"), Compute("cpu", count_cores())
    sources, references = list(read_lines(source)), list(read_lines(reference))
    print(f"{len(sources):,} sentences on {describe(compute.device)}")
    rivals = {"neint": partial(neint, engine, compute)} | {
        f"Sockeye, {dtype}, batches of {batch}": partial(sockeye, engine, compute, dtype, batch)
        for dtype, batch in SETTINGS
    }
    for name, load in rivals.items():
        speed, bleu = measure(load(), load_subwords(Path(model)), sources, references, compute)
        print(f"{name}: {speed:,.1f}, BLEU {bleu:.2f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
