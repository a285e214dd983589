"""A rough forecast of training time, from a moment's measurement of this machine."""

from neint.engines import Setup, toolkit_of
from neint.engines.recipe import Recipe
from neint.runtime.hardware import torch_threads

_SHARE_OF_PEAK = 0.4
"""How much of a bare matrix product's speed a whole training step reaches."""
_OUTSIDE_SHARE_OF_PEAK = 0.12


def training_seconds(setup: Setup, vocabulary_size: int, operations_a_second: float) -> float:
    recipe, width = setup.recipe, setup.recipe.width
    layers = recipe.encoder_layers + recipe.decoder_layers
    attentions = layers + recipe.decoder_layers
    weights = width * (4 * width * attentions + 2 * recipe.feed_forward * layers + vocabulary_size)
    operations = 6 * weights * recipe.batch_tokens * recipe.updates
    share = _OUTSIDE_SHARE_OF_PEAK if toolkit_of(setup.engine) else _SHARE_OF_PEAK
    return operations / (share * operations_a_second)


def cpu_speed(recipe: Recipe, threads: int) -> float:
    """Operations a second in a product of the recipe's size."""
    from neint.runtime.matrices import operations_a_second

    with torch_threads(threads):
        return operations_a_second(
            "cpu", rows=recipe.batch_tokens, inputs=recipe.width, outputs=recipe.feed_forward
        )
