"""The named sizes of the sentence model and the name model, and how long each trains by default."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from neint.engines.recipe import Recipe
from neint.runtime.hardware import Device

SizeName = Literal["tiny", "small", "base"]
_MOST_PAIRS_FOR_SMALL = 1_500_000
_UPDATES_STEP = 100
"""A default number of updates is rounded to a multiple of this."""


class Size(NamedTuple):
    recipe: Recipe
    epochs: int
    most_updates: int
    fewest_updates: int = 400

    def fit(self, target_tokens: float, overrides: Mapping[str, Any]) -> Recipe:
        """The recipe for a corpus of about this many target tokens, with the user's changes."""
        recipe = Recipe.model_validate(self.recipe.model_dump() | dict(overrides))
        if "updates" in overrides:
            return recipe
        exact = self.epochs * target_tokens / recipe.batch_tokens
        updates = round(exact / _UPDATES_STEP) * _UPDATES_STEP
        bounded = min(max(updates, self.fewest_updates), self.most_updates)
        return recipe.model_copy(update={"updates": bounded})


def pick_size(device: Device, pairs: int) -> SizeName:
    if device == "cpu":
        return "tiny"
    return "small" if pairs <= _MOST_PAIRS_FOR_SMALL else "base"


_TINY = Recipe(
    encoder_layers=2,
    decoder_layers=1,
    width=192,
    feed_forward=512,
    heads=3,
    batch_tokens=2048,
    optimizer="muon",
    learning_rate=6e-3,
    warmup=0.05,
    hold=0.4,
    dropout=0,
    inner_dropout=0,
)
_SMALL = Recipe(
    encoder_layers=4,
    decoder_layers=3,
    width=512,
    feed_forward=1024,
    heads=8,
    batch_tokens=9600,
    optimizer="muon",
    learning_rate=4e-3,
    weight_decay=0.1,
    dropout=0.25,
    inner_dropout=0.1,
)
_BASE = Recipe(
    encoder_layers=6,
    decoder_layers=6,
    width=512,
    feed_forward=2048,
    heads=8,
    batch_tokens=4096,
    learning_rate=7e-4,
    warmup=0.05,
    dropout=0.1,
    inner_dropout=0.1,
)

SENTENCE_SIZES: dict[SizeName, Size] = {
    "tiny": Size(_TINY, epochs=4, most_updates=4000),
    "small": Size(_SMALL, epochs=10, most_updates=40_000),
    "base": Size(_BASE, epochs=15, most_updates=200_000),
}
SUBWORDS: dict[SizeName, int] = {"tiny": 4000, "small": 12_000, "base": 32_000}
SUBWORDS_WITH_HAN = 8000
"""The fewest that leave room for words beside the thousands of Chinese or Korean characters."""

_NAMES_TINY = _TINY.model_copy(
    update={"decoder_layers": 2, "width": 128, "feed_forward": 384, "heads": 4}
)
_NAMES_SMALL = _SMALL.model_copy(
    update={
        "decoder_layers": 4,
        "width": 256,
        "heads": 4,
        "batch_tokens": 8192,
        "dropout": 0.15,
        "warmup": 0.05,
    }
)
NAME_SIZES: dict[SizeName, Size] = {
    "tiny": Size(_NAMES_TINY, epochs=6, most_updates=4000),
    "small": Size(_NAMES_SMALL, epochs=30, most_updates=20_000, fewest_updates=1500),
    "base": Size(_BASE, epochs=30, most_updates=100_000),
}


ARCHITECTURE = frozenset({"encoder_layers", "decoder_layers", "width", "feed_forward", "heads"})
"""The settings that fine-tuning cannot change."""
_SLOWER_WHEN_TUNED = 4


def pretrained_recipe(settings: Mapping[str, Any]) -> Recipe:
    """From a model's `config.json`. Its learning rate is a share of each weight's size."""
    is_t5 = "d_ff" in settings
    layers = settings["num_layers" if is_t5 else "encoder_layers"]
    return Recipe(
        encoder_layers=layers,
        decoder_layers=settings.get("num_decoder_layers" if is_t5 else "decoder_layers") or layers,
        width=settings["d_model"],
        feed_forward=settings["d_ff" if is_t5 else "decoder_ffn_dim"],
        heads=1,  # only an estimate reads these sizes, and T5's heads need not divide its width
        batch_tokens=2048,
        learning_rate=5e-4,
        warmup=0.1,
        weight_decay=0,
        dropout=0.1,
        inner_dropout=0,
        label_smoothing=0 if is_t5 else 0.1,  # as it was trained
    )


def pretrained_size(recipe: Recipe, device: Device) -> Size:
    """A CPU has time for a few thousand pairs, each seen once, which calls for no dropout."""
    on_cpu = {"batch_tokens": 512, "dropout": 0.0}
    if device == "cpu":
        return Size(
            recipe.model_copy(update=on_cpu), epochs=2, most_updates=200, fewest_updates=100
        )
    return Size(recipe, epochs=2, most_updates=10_000, fewest_updates=200)


def tuned_size(recipe: Recipe) -> Size:
    """For going on from a model that neint trained with this recipe."""
    gentler = {"learning_rate": recipe.learning_rate / _SLOWER_WHEN_TUNED, "hold": 0.0}
    most = recipe.updates
    tuned = recipe.model_copy(update=gentler)
    return Size(tuned, epochs=2, most_updates=most, fewest_updates=min(200, most))
