"""A rough forecast of a model's work, from a moment's measurement of this machine."""

from neint.engines import PRETRAINED, Compute, Setup, toolkit_of
from neint.engines.recipe import Recipe
from neint.runtime.hardware import torch_threads

_SHARE_OF_PEAK = 0.4
"""How much of a bare matrix product's speed a whole training step reaches."""
_OUTSIDE_SHARE_OF_PEAK = 0.12
_PRETRAINED_SHARE_OF_PEAK = 0.7
_TOKENS_A_LINE = 30
_OPERATIONS_TO_DECODE, _OPERATIONS_TO_TRAIN = 2, 6
"""For each weight and token: a product and a sum, and twice as many again for the gradients."""
_TYPICAL_PRODUCTS = {
    "cpu": {"rows": 2048, "inputs": 192, "outputs": 512},
    "cuda": {"rows": 8192, "inputs": 512, "outputs": 1024},
}


def _weights(recipe: Recipe, vocabulary_size: int) -> int:
    """An attention has four square matrices, and a feed-forward block two oblong ones."""
    layers, width = recipe.encoder_layers + recipe.decoder_layers, recipe.width
    attentions = layers + recipe.decoder_layers
    return width * (4 * width * attentions + 2 * recipe.feed_forward * layers + vocabulary_size)


def decoding_seconds(
    setup: Setup, vocabulary_size: int, beams: int, operations_a_second: float
) -> float:
    """`beams` is the lines times the beam.

    It assumes the peak speed: 8-bit products gain about as much as the search's overhead loses.
    """
    weights, tokens = _weights(setup.recipe, vocabulary_size), _TOKENS_A_LINE * beams
    return _OPERATIONS_TO_DECODE * weights * tokens / operations_a_second


def training_seconds(setup: Setup, vocabulary_size: int, operations_a_second: float) -> float:
    recipe = setup.recipe
    weights, tokens = _weights(recipe, vocabulary_size), recipe.batch_tokens * recipe.updates
    operations = _OPERATIONS_TO_TRAIN * weights * tokens
    share = _OUTSIDE_SHARE_OF_PEAK if toolkit_of(setup.engine) else _SHARE_OF_PEAK
    if setup.engine == PRETRAINED:
        share = _PRETRAINED_SHARE_OF_PEAK
    return operations / (share * operations_a_second)


def speed_of(compute: Compute) -> float:
    """Operations a second in a typical product."""
    from neint.runtime.matrices import operations_a_second

    with torch_threads(compute.threads):
        return operations_a_second(compute.device, **_TYPICAL_PRODUCTS[compute.device])
