"""A rough forecast of training time, from a moment's measurement of this machine."""

from neint.engines import PRETRAINED, Compute, Setup, toolkit_of
from neint.runtime.hardware import torch_threads

_SHARE_OF_PEAK = 0.4
"""How much of a bare matrix product's speed a whole training step reaches."""
_OUTSIDE_SHARE_OF_PEAK = 0.12
_PRETRAINED_SHARE_OF_PEAK = 0.7
_TYPICAL_PRODUCTS = {
    "cpu": {"rows": 2048, "inputs": 192, "outputs": 512},
    "cuda": {"rows": 8192, "inputs": 512, "outputs": 1024},
}


def training_seconds(setup: Setup, vocabulary_size: int, operations_a_second: float) -> float:
    recipe, width = setup.recipe, setup.recipe.width
    layers = recipe.encoder_layers + recipe.decoder_layers
    attentions = layers + recipe.decoder_layers
    weights = width * (4 * width * attentions + 2 * recipe.feed_forward * layers + vocabulary_size)
    operations = 6 * weights * recipe.batch_tokens * recipe.updates
    share = _OUTSIDE_SHARE_OF_PEAK if toolkit_of(setup.engine) else _SHARE_OF_PEAK
    if setup.engine == PRETRAINED:
        share = _PRETRAINED_SHARE_OF_PEAK
    return operations / (share * operations_a_second)


def speed_of(compute: Compute) -> float:
    """Operations a second in a typical product."""
    from neint.runtime.matrices import operations_a_second

    with torch_threads(compute.threads):
        return operations_a_second(compute.device, **_TYPICAL_PRODUCTS[compute.device])
