"""Turns what a Python caller gives `compare` in memory into what a config can name."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from neint.files.given import GivenLines, given_names, is_path
from neint.files.lines import write_lines
from neint.files.name_lists import write_names
from neint.files.several import are_paths
from neint.methods import register_method

_CORPORA = ("train", "dev", "test")
_NAME_LISTS = ("dictionary", "names", "oracle", "variants")


def with_files(settings: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Lines and names go into files in `folder`, which the run copies like any others."""
    numbers = count(1)

    def stored(given: Any, name: str) -> Any:
        """Lines, however deep in lists and mappings."""
        if given is None or is_path(given):
            return given
        if isinstance(given, Mapping):
            return {key: stored(inner, name) for key, inner in given.items()}
        items = list(given)
        if all(isinstance(item, str) for item in items) and not are_paths(items):
            path = folder / str(next(numbers)) / name
            write_lines(path, GivenLines(name, items).lines)
            return path
        return [stored(item, name) for item in items]

    changed = dict(settings)
    for key, given in settings.items():
        if key in (*_CORPORA, "outputs"):
            changed[key] = stored(given, key) if given != () else given
        elif key in _NAME_LISTS and given is not None and not is_path(given):
            names = given_names(given, is_dictionary=key == "dictionary")
            write_names(path := folder / f"{key}.tsv", ("source", "target", "type"), names)
            changed[key] = path if names else None
    if isinstance(methods := settings.get("methods"), list | tuple | type):
        listed = [methods] if isinstance(methods, type) else methods
        changed["methods"] = [
            register_method(one) if isinstance(one, type) else one for one in listed
        ]
    return changed
