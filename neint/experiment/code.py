"""A digest of all the code that a function can run, found by reading it.

From the function it follows every name to its definition, through neint and through a plug-in's own
files, but not into libraries. A class brings only the methods whose names the other code mentions.
"""

import sys
from collections.abc import Iterable, Iterator
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cloudpickle

from neint.experiment.definitions import Definition, Dotted, Module

_OWN_PACKAGES = {"aligner", "ne_translator", "neint"}
_WITHOUT_EFFECT = {
    "neint.experiment.graph",
    "neint.ner.pipelines",
    "neint.runtime.cache",
    "neint.runtime.errors",
    "neint.runtime.gpus",
    "neint.runtime.parts",
    "neint.runtime.processes",
    "neint.runtime.progress",
    "neint.translation.format_1",
}
"""Modules that decide nothing about what a step writes."""
_REGISTRIES = {
    ("neint.methods", "METHODS"),
    ("neint.methods", "_REGISTERED"),
    ("neint.engines", "ENGINES"),
    ("neint.engines", "_ALL_ENGINES"),
}
"""They name every method and engine, of which a step runs only those that it is given."""
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}

Found = Definition | str
"""A definition that is used, or the name of a method that may be called on any object."""


class Code:
    """Reads each file once, so make a new one to see an edit."""

    def __init__(self) -> None:
        self._files: dict[str, Path | None] = {}
        self._modules: dict[str, Module | None] = {}
        self._found: dict[Definition, list[Found]] = {}
        self._digests: dict[frozenset[Any], str] = {}

    def digest(self, functions_and_classes: Iterable[Any]) -> str:
        roots = frozenset(functions_and_classes)
        if roots not in self._digests:
            start = [found for root in roots for found in self._root(root)]
            digests = sorted(definition.digest for definition in self._reach(start))
            digests += sorted(_pickled(root) for root in roots if not self._file(root.__module__))
            self._digests[roots] = sha256(" ".join(digests).encode()).hexdigest()
        return self._digests[roots]

    def _root(self, root: Any) -> Iterator[Found]:
        """One that is made inside a function counts as all of that function."""
        if module := self._module(root.__module__):
            yield from self._look_up(module, (root.__qualname__.partition(".")[0],))

    def _reach(self, start: list[Found]) -> set[Definition]:
        reached: set[Definition] = set()
        mentioned: set[str] = set()
        unmentioned: dict[str, list[Definition]] = {}
        waiting = list(start)
        while waiting:
            found = waiting.pop()
            if isinstance(found, str):
                mentioned.add(found)
                waiting += unmentioned.pop(found, [])
            elif found not in reached:
                reached.add(found)
                waiting += self._used_by(found)
                for name, methods in found.methods.items():
                    if name in mentioned:
                        waiting += methods
                    else:
                        unmentioned.setdefault(name, []).extend(methods)
        return reached

    def _used_by(self, definition: Definition) -> list[Found]:
        if definition not in self._found:
            module = self._module(definition.module)
            assert module
            used = (found for dotted in definition.uses for found in self._look_up(module, dotted))
            self._found[definition] = [*module.on_import, *used]
        return self._found[definition]

    def _look_up(self, module: Module, dotted: Dotted, *, depth: int = 0) -> Iterator[Found]:
        """What `a.b.c` stands for in a module."""
        name, *attributes = dotted
        if (module.name, name) in _REGISTRIES or depth > len(self._modules):  # imports in a ring
            return
        for definition in module.definitions.get(name, []):
            yield definition
            # `Shape.load` is that one method, and not every class's `load`.
            named = definition.methods.get(attributes[0]) if attributes else None
            yield from named or []
            yield from attributes[1:] if named else attributes
        for origin in module.imports.get(name, []):
            yield from self._follow(module, (*origin, *attributes), depth + 1)
        if name not in module.definitions and name not in module.imports:
            yield from attributes  # of an argument or a variable
            for *package, _ in module.imports.get("*", []):
                yield from self._follow(module, (*package, *dotted), depth + 1)

    def _follow(self, importer: Module, dotted: Dotted, depth: int) -> Iterator[Found]:
        """What a full name such as `neint.text.words.WORD.findall` stands for."""
        if not self._may_follow(importer.name.partition(".")[0], dotted[0]):
            return
        length = 1
        while length < len(dotted) and self._file(".".join(dotted[: length + 1])):
            length += 1
        module, rest = self._module(".".join(dotted[:length])), dotted[length:]
        if module and rest:
            yield from self._look_up(module, rest, depth=depth)
        elif module:  # handed on whole
            for definitions in module.definitions.values():
                yield from definitions

    def _may_follow(self, importer: str, package: str) -> bool:
        if package in _OWN_PACKAGES or package == importer:
            return True
        if importer in _OWN_PACKAGES or package in sys.stdlib_module_names:
            return False
        file = self._file(package)  # a plug-in may lean on other files of its author's
        return file is not None and _LIBRARY_FOLDERS.isdisjoint(file.parts)

    def _module(self, name: str) -> Module | None:
        if name not in self._modules:
            file = None if name in _WITHOUT_EFFECT else self._file(name)
            self._modules[name] = None
            if file and file.is_file():
                is_package = file.stem == "__init__"
                self._modules[name] = Module(name, file.read_bytes(), is_package=is_package)
        return self._modules[name]

    def _file(self, name: str) -> Path | None:
        if name not in self._files:
            self._files[name] = _find_source(name)
        return self._files[name]


def _pickled(root: Any) -> str:
    """For a class with no file, as in a notebook. It differs each time that it is defined."""
    return sha256(cloudpickle.dumps(root)).hexdigest()


def _find_source(name: str) -> Path | None:
    """A module's file, or the folder of a package that has none. Nothing is imported."""
    if file := getattr(sys.modules.get(name), "__file__", None):
        return Path(file) if file.endswith(".py") else None
    top, *inner = name.split(".")
    try:
        spec = find_spec(top)
    except ValueError:  # a notebook's `__main__`
        return None
    if spec is None:
        return None
    places = [Path(folder, *inner) for folder in spec.submodule_search_locations or []]
    if not places and not inner and spec.origin:
        places = [Path(spec.origin)]
    files = [file for at in places for file in (at / "__init__.py", at.with_suffix(".py"))]
    return next(filter(Path.is_file, files), None) or next(filter(Path.is_dir, places), None)
