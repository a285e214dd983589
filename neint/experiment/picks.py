"""Fills in what the user left open, so that a run's `config.yaml` says exactly what was done."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from neint.engines.sizes import NAME_SIZES, SENTENCE_SIZES, SUBWORDS, SUBWORDS_WITH_HAN, pick_size
from neint.experiment.config import Config, invalid
from neint.experiment.inputs import Inputs
from neint.runtime.hardware import Device

_BYTES_A_PIECE = 4


@contextmanager
def checking_recipes() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise invalid(error, "training") from error


def resolve(config: Config, inputs: Inputs, device: Device) -> tuple[Config, list[str]]:
    """The config with nothing left to pick, and a note on what was picked."""
    pairs = inputs.train.source.length
    size = config.size or pick_size(device, pairs)
    changes = config.training | ({"updates": config.updates} if config.updates else {})
    with checking_recipes():
        recipe = SENTENCE_SIZES[size].fit(inputs.target_bytes / _BYTES_A_PIECE, changes)
        name_recipe = NAME_SIZES[size].fit(0, config.name_model.training)
    # Unless they are given, the name model's updates follow from a lexicon that is yet to be made.
    name_training = name_recipe.model_dump(exclude={"updates"}) | config.name_model.training
    has_han = any("Hani" in language.scripts for language in inputs.pair)
    resolved = inputs.settings | {
        "methods": list(config.chosen_systems()),
        "size": size,
        "updates": recipe.updates,
        "subwords": config.subwords or max(SUBWORDS[size], has_han * SUBWORDS_WITH_HAN),
        "training": recipe.model_dump(exclude={"updates"}),
        "name_model": config.name_model.model_copy(update={"training": name_training}),
    }
    picked = [f"--size {size}"] * (not config.size)
    picked += [f"--updates {recipe.updates}"] * ("updates" not in changes)
    where = "a GPU" if device == "cuda" else "a CPU"
    notes = [f"Picked {' '.join(picked)} for {pairs:,} pairs on {where}."] if picked else []
    return config.model_copy(update=resolved), notes
