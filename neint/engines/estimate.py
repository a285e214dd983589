"""A rough forecast of training time, from a moment's measurement of this machine."""

import time

import torch

from neint.engines import Compute, Setup, toolkit_of
from neint.engines.recipe import Recipe
from neint.hardware import has_native_bf16

_SHARE_OF_PEAK = 0.4
"""How much of a bare matrix product's speed a whole training step reaches."""
_OUTSIDE_SHARE_OF_PEAK = 0.12


def training_seconds(setup: Setup, vocabulary_size: int, compute: Compute) -> float:
    recipe, width = setup.recipe, setup.recipe.width
    layers = recipe.encoder_layers + recipe.decoder_layers
    attentions = layers + recipe.decoder_layers
    weights = width * (4 * width * attentions + 2 * recipe.feed_forward * layers + vocabulary_size)
    operations = 6 * weights * recipe.batch_tokens * recipe.updates
    share = _OUTSIDE_SHARE_OF_PEAK if toolkit_of(setup.engine) else _SHARE_OF_PEAK
    return operations / (share * _operations_a_second(recipe, compute))


def _operations_a_second(recipe: Recipe, compute: Compute) -> float:
    dtype = torch.bfloat16 if has_native_bf16(compute.device) else torch.float32
    tokens = torch.ones(recipe.batch_tokens, recipe.width, dtype=dtype, device=compute.device)
    weights = tokens.new_ones(recipe.width, recipe.feed_forward)
    threads = torch.get_num_threads()
    torch.set_num_threads(compute.threads)
    times = []
    for _ in range(3):
        started = time.perf_counter()
        products = [(tokens @ weights)[0, 0] for _ in range(1 if tokens.is_cpu else 20)]
        products[-1].item()
        times.append((time.perf_counter() - started) / len(products))
    torch.set_num_threads(threads)
    return 2 * tokens.numel() * recipe.feed_forward / min(times)
