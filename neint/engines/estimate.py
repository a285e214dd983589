"""A rough forecast of a model's work, from a moment's measurement of this machine."""

from neint.engines import PRETRAINED, Compute, Setup, toolkit_of
from neint.engines.recipe import Recipe
from neint.runtime.hardware import torch_threads

_SHARE_OF_PEAK = 0.4
"""How much of a bare matrix product's speed a whole training step reaches."""
_OUTSIDE_SHARE_OF_PEAK = 0.12
_PRETRAINED_SHARE_OF_PEAK = 0.7
_TOKENS_A_LINE = 30
_TYPICAL_PRODUCTS = {
    "cpu": {"rows": 2048, "inputs": 192, "outputs": 512},
    "cuda": {"rows": 8192, "inputs": 512, "outputs": 1024},
}


def _weights(recipe: Recipe, vocabulary_size: int) -> int:
    layers, width = recipe.encoder_layers + recipe.decoder_layers, recipe.width
    attentions = layers + recipe.decoder_layers
    return width * (4 * width * attentions + 2 * recipe.feed_forward * layers + vocabulary_size)


def decoding_seconds(
    setup: Setup, vocabulary_size: int, beams: int, operations_a_second: float
) -> float:
    """`beams` is the lines times the beam. What 8 bits gain, the search loses."""
    return (
        2 * _weights(setup.recipe, vocabulary_size) * _TOKENS_A_LINE * beams / operations_a_second
    )


def training_seconds(setup: Setup, vocabulary_size: int, operations_a_second: float) -> float:
    recipe = setup.recipe
    operations = 6 * _weights(recipe, vocabulary_size) * recipe.batch_tokens * recipe.updates
    share = _OUTSIDE_SHARE_OF_PEAK if toolkit_of(setup.engine) else _SHARE_OF_PEAK
    if setup.engine == PRETRAINED:
        share = _PRETRAINED_SHARE_OF_PEAK
    return operations / (share * operations_a_second)


def speed_of(compute: Compute) -> float:
    """Operations a second in a typical product."""
    from neint.runtime.matrices import operations_a_second

    with torch_threads(compute.threads):
        return operations_a_second(compute.device, **_TYPICAL_PRODUCTS[compute.device])
