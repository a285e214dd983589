"""The ways to handle names. Other packages add theirs to the entry point group `neint.methods`."""

from importlib.metadata import entry_points

from neint.methods.base import Method
from neint.methods.baseline import Baseline
from neint.methods.factors import SourceFactors
from neint.methods.hybrid import Hybrid
from neint.methods.inline import Inline
from neint.methods.tagreplace import TagReplace
from neint.runtime.errors import UserError, unknown

METHODS: dict[str, type[Method]] = {
    "baseline": Baseline,
    "factors": SourceFactors,
    "inline": Inline,
    "tagreplace": TagReplace,
    "hybrid": Hybrid,
}


_REGISTERED: dict[str, type[Method]] = {}


def register_method(method: type[Method]) -> str:
    """Make a class known in this process by its name in lower case, which this gives."""
    if not issubclass(method, Method):
        raise UserError(f"{method.__name__} is not a subclass of neint.methods.base.Method.")
    for name, own in METHODS.items():
        if method is own:
            return name
    if (name := method.__name__.lower()) in METHODS:
        raise UserError(f"One of neint's own methods is called {name}. Rename your class.")
    _REGISTERED[name] = method
    return name


def registered_method(name: str) -> type[Method] | None:
    return _REGISTERED.get(name)


def find_method(name: str) -> type[Method]:
    if known := METHODS.get(name) or registered_method(name):
        return known
    plugins = entry_points(group="neint.methods")
    if name not in plugins.names:
        raise unknown("method", name, [*METHODS, *_REGISTERED, *plugins.names])
    return plugins[name].load()
