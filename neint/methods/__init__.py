"""The ways to handle names. Other packages add theirs to the entry point group `neint.methods`."""

from importlib.metadata import entry_points

from neint.methods.base import Method
from neint.methods.baseline import Baseline
from neint.methods.factors import SourceFactors
from neint.methods.hybrid import Hybrid
from neint.methods.inline import Inline
from neint.methods.tagreplace import TagReplace
from neint.runtime.errors import unknown

METHODS: dict[str, type[Method]] = {
    "baseline": Baseline,
    "factors": SourceFactors,
    "inline": Inline,
    "tagreplace": TagReplace,
    "hybrid": Hybrid,
}


def find_method(name: str) -> type[Method]:
    if name in METHODS:
        return METHODS[name]
    plugins = entry_points(group="neint.methods")
    if name not in plugins.names:
        raise unknown("method", name, [*METHODS, *plugins.names])
    return plugins[name].load()
