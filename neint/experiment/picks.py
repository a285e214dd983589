"""Fills in what the user left open, so that a run's `config.yaml` says exactly what was done."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from neint.engines import PRETRAINED, Setup
from neint.engines.recipe import Recipe
from neint.engines.sizes import (
    ARCHITECTURE,
    NAME_SIZES,
    SENTENCE_SIZES,
    SUBWORDS,
    SUBWORDS_WITH_HAN,
    Size,
    SizeName,
    pick_size,
    pretrained_size,
    tuned_size,
)
from neint.experiment.config import Config, NameModelSettings, invalid
from neint.experiment.inputs import Inputs
from neint.languages import Pair
from neint.runtime.hardware import Device

_BYTES_A_PIECE = 4


@contextmanager
def checking_recipes() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise invalid(error, "training") from error


def target_tokens(inputs: Inputs) -> float:
    """About how many tokens the training targets have."""
    return inputs.target_bytes / _BYTES_A_PIECE


def recipe_of(config: Config, inputs: Inputs) -> Recipe:
    """The sentence model's recipe, from a config that has been through `resolve`."""
    kept = inputs.init.setup.recipe.model_dump(include=set(ARCHITECTURE)) if inputs.init else {}
    return Recipe.model_validate(kept | config.training | {"updates": config.updates})


def _size_for_tuning(setup: Setup, device: Device) -> Size:
    if setup.engine == PRETRAINED:
        return pretrained_size(setup.recipe, device)
    return tuned_size(setup.recipe)


def resolve(config: Config, inputs: Inputs, device: Device) -> tuple[Config, list[str]]:
    """The config with nothing left to pick, and a note on what was picked."""
    pairs = inputs.train.source.length
    size = config.size or pick_size(device, pairs)
    changes = config.training | ({"updates": config.updates} if config.updates else {})
    init = inputs.init
    chosen = _size_for_tuning(init.setup, device) if init else SENTENCE_SIZES[size]
    with checking_recipes():
        recipe = chosen.fit(target_tokens(inputs), changes)
    subwords = config.subwords or _pick_subwords(size, inputs.pair)
    resolved = inputs.settings | {
        "methods": list(config.chosen_systems()),
        "size": size,
        "updates": recipe.updates,
        "subwords": None if init else subwords,
        "training": recipe.model_dump(exclude={"updates", *(ARCHITECTURE if init else ())}),
        "name_model": _name_model(config, size),
    }
    picked = []
    if not config.size and not init:
        picked.append(f"--size {size}")
    if "updates" not in changes:
        picked.append(f"--updates {recipe.updates}")
    where = "a GPU" if device == "cuda" else "a CPU"
    notes = [f"Picked {' '.join(picked)} for {pairs:,} pairs on {where}."] if picked else []
    return config.model_copy(update=resolved), notes


def _pick_subwords(size: SizeName, pair: Pair) -> int:
    if any("Hani" in language.scripts for language in pair):
        return max(SUBWORDS[size], SUBWORDS_WITH_HAN)
    return SUBWORDS[size]


def _name_model(config: Config, size: SizeName) -> NameModelSettings:
    settings, engine = config.name_model, config.name_model_engine
    kind = settings.chosen_kind(engine, "quick" if size == "tiny" else "joint")
    if kind != "transformer":
        return settings.model_copy(update={"kind": kind})
    with checking_recipes():
        recipe = NAME_SIZES[size].fit(0, settings.training)
    # Unless they are given, its updates follow from a lexicon that is yet to be made.
    training = recipe.model_dump(exclude={"updates"}) | settings.training
    return settings.model_copy(update={"kind": kind, "training": training})
