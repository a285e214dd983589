"""The toolkits that train and decode, behind the `Engine` protocol of `ne_translator.engine`."""

from collections.abc import Callable
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

from ne_translator.engine import Engine
from neint.engines.hardware import Device
from neint.engines.recipe import Recipe
from neint.engines.torch import TorchEngine
from neint.errors import unknown

ENGINES: dict[str, Callable[[Recipe, int, Device, int], Engine]] = {"torch": TorchEngine}


class Compute(NamedTuple):
    """What an engine may run on."""

    device: Device
    threads: int


class Setup(BaseModel):
    """All that decides how a model is trained, and so all that it takes to open it again."""

    model_config = ConfigDict(frozen=True)

    engine: str
    recipe: Recipe
    seed: int

    def start(self, compute: Compute) -> Engine:
        return ENGINES[check_engine(self.engine)](self.recipe, self.seed, *compute)


def check_engine(name: str) -> str:
    if name not in ENGINES:
        raise unknown("engine", name, ENGINES)
    return name
