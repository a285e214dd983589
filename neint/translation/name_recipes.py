"""The kinds of name model: choosing one, training it, and saying how long that takes."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict

from ne_translator import model
from ne_translator.engine import Progress, Validation
from ne_translator.joint.schedule import SCHEDULES
from ne_translator.names import Name
from ne_translator.units import Units
from neint.engines import Compute, EngineChoice, Setup, toolkit_of
from neint.engines.estimate import training_seconds
from neint.engines.sizes import NAME_SIZES, SizeName
from neint.languages import Pair
from neint.runtime.errors import UserError, unknown
from neint.runtime.hardware import Device
from neint.translation.manifest import NameModelManifest

Kind = Literal["quick", "joint", "transformer"]
_CHARACTERS = 200
"""About the size of a Transformer's output layer."""
_LETTERS_COUNTED_A_SECOND = 120_000
_SHARE_OF_PEAK = 0.5
_SECONDS_AN_UPDATE_AT_LEAST = 0.006
"""A GPU waits for the network's many small kernels to be launched."""


def choose_kind(kind: str | None, default: Kind, *, of_transformer: Mapping[str, object]) -> Kind:
    """`of_transformer` holds the settings that only a Transformer has, falsy where not given."""
    given = next((name for name, value in of_transformer.items() if value), None)
    if kind is None:
        return "transformer" if given else default
    if kind not in get_args(Kind):
        raise unknown("kind of name model", kind, get_args(Kind))
    if given and kind != "transformer":
        raise UserError(
            f"The setting {given} is for a transformer, and not for a {kind} name model."
        )
    return kind  # type: ignore[return-value]


class Transformer(EngineChoice):
    """The settings of a name model of the kind `transformer`."""

    size: SizeName
    units: Units = "char"
    plain: bool = False
    training: dict[str, Any]

    def setup(self, names: Sequence[Name], seed: int) -> Setup:
        tokens = sum(len(name.target) + 1 for name in names)
        recipe = NAME_SIZES[self.size].fit(tokens, self.training)
        return Setup(engine=self.engine, recipe=recipe, seed=seed)


class Joint(BaseModel):
    """The settings of a name model of the kind `joint` or `quick`."""

    model_config = ConfigDict(frozen=True)

    network_for: Device | None
    """The device whose schedule its network follows. A quick model has no network."""


NameRecipe = Transformer | Joint


def joint_recipe(kind: Kind, device: Device) -> Joint:
    return Joint(network_for=None if kind == "quick" else device)


def fit_name_model(
    names: Sequence[Name],
    dev: Sequence[Name],
    folder: Path,
    recipe: NameRecipe,
    *,
    pair: Pair,
    seed: int,
    compute: Compute,
    progress: Progress,
    seconds: float = math.inf,
) -> list[Validation]:
    setup = None
    if isinstance(recipe, Transformer):
        setup = recipe.setup(names, seed)
        if math.isfinite(seconds) and toolkit_of(recipe.engine):
            raise UserError(f"{recipe.engine} cannot be held to --minutes. Give it --updates.")
        engine, units, plain = setup.start(compute, seconds), recipe.units, recipe.plain
        history = model.train(
            names, dev, folder, engine, units=units, plain=plain, progress=progress
        )
    else:
        from ne_translator.joint.training import train

        schedule = SCHEDULES[recipe.network_for] if recipe.network_for else None
        if schedule:
            import torch

            torch.set_num_threads(compute.threads)
        history = train(
            names, dev, folder, schedule,
            device=compute.device, seed=seed, seconds=seconds, progress=progress,
        )  # fmt: skip
    NameModelManifest(pair=pair, setup=setup).save(folder)
    return history


def updates_of(recipe: NameRecipe, names: Sequence[Name]) -> int:
    if isinstance(recipe, Transformer):
        return recipe.setup(names, 0).recipe.updates
    return SCHEDULES[recipe.network_for].updates(_letters(names)) if recipe.network_for else 0


def seconds_of(recipe: NameRecipe, names: Sequence[Name], operations_a_second: float) -> float:
    """A rough forecast. A quick model's does not depend on the speed that is given."""
    if isinstance(recipe, Transformer):
        return training_seconds(recipe.setup(names, 0), _CHARACTERS, operations_a_second)
    seconds = sum(len(one.source) + len(one.target) for one in names) / _LETTERS_COUNTED_A_SECOND
    if recipe.network_for:
        operations = SCHEDULES[recipe.network_for].operations(_letters(names))
        at_least = updates_of(recipe, names) * _SECONDS_AN_UPDATE_AT_LEAST
        seconds += max(at_least, operations / (_SHARE_OF_PEAK * operations_a_second))
    return seconds


def _letters(names: Sequence[Name]) -> int:
    return sum(len(name.source) for name in names)
