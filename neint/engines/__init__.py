"""The toolkits that train and decode, behind the `Engine` protocol of `ne_translator.engine`."""

import math
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

from neint.engines.base import BaseEngine
from neint.engines.outside.base import OutsideEngine
from neint.engines.outside.opennmt import OpenNMT
from neint.engines.outside.sockeye import Sockeye, SockeyeMXNet
from neint.engines.outside.toolkit import Toolkit
from neint.engines.pretrained import PretrainedEngine
from neint.engines.recipe import Recipe
from neint.engines.torch import TorchEngine
from neint.runtime.errors import unknown
from neint.runtime.hardware import Device

ENGINES: dict[str, type[BaseEngine]] = {
    "torch": TorchEngine,
    "sockeye": Sockeye,
    "sockeye-mxnet": SockeyeMXNet,
    "opennmt": OpenNMT,
}
PRETRAINED = "pretrained"
"""The engine that comes with --init, and that nobody chooses."""
_ALL_ENGINES = ENGINES | {PRETRAINED: PretrainedEngine}


class Compute(NamedTuple):
    """What an engine may run on."""

    device: Device
    threads: int


class EngineChoice(BaseModel):
    model_config = ConfigDict(frozen=True)

    engine: str

    def implementation(self) -> type[BaseEngine]:
        return _ALL_ENGINES.get(self.engine) or ENGINES[check_engine(self.engine)]


class Setup(EngineChoice):
    """All that decides how a model is trained, and so all that it takes to open it again."""

    recipe: Recipe
    seed: int

    def start(self, compute: Compute, seconds: float = math.inf) -> BaseEngine:
        return self.implementation()(self.recipe, self.seed, *compute, seconds)


class EngineStatus(NamedTuple):
    name: str
    title: str
    status: str


def check_engine(name: str) -> str:
    if name.lower() not in ENGINES:
        raise unknown("engine", name, ENGINES)
    return name.lower()


def toolkit_of(name: str) -> Toolkit | None:
    engine = EngineChoice(engine=name).implementation()
    return engine.toolkit if issubclass(engine, OutsideEngine) else None


def check_ready(name: str) -> None:
    if toolkit := toolkit_of(name):
        toolkit.check_ready()


def runs_on_gpu(name: str) -> bool:
    toolkit = toolkit_of(name)
    return toolkit is None or toolkit.runs_on_gpu


def list_engines() -> list[EngineStatus]:
    """Each engine, and whether it is `ready`, `not installed` or cannot run on this Python."""
    found = []
    for name in ENGINES:
        if toolkit := toolkit_of(name):
            status = toolkit.obstacle or ("ready" if toolkit.is_installed else "not installed")
            found.append(EngineStatus(name, toolkit.title, status))
        else:
            found.append(EngineStatus(name, "neint's own", "ready"))
    return found


def install_engine(name: str) -> None:
    """Set an engine up in a folder of its own. The user's environment is not changed."""
    if toolkit := toolkit_of(name):
        toolkit.install()
