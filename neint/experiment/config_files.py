"""Configs on disk: presets, users' files, and the flags that override them."""

from collections.abc import Callable, Iterable, Mapping
from itertools import starmap
from pathlib import Path
from typing import Any

import yaml

from neint.experiment.config import Config
from neint.files.limits import CONFIG
from neint.files.lines import StrPath, read_lines
from neint.files.public import PREFIX
from neint.languages import Language
from neint.ner.choices import map_paths, split_choices
from neint.runtime.errors import UserError, unknown

_FILES = ("train", "dev", "test", "dictionary", "names", "oracle", "variants", "outputs", "links")
_NEED_A_CORPUS = ("dev", "test", "name_models", "init")
_TIED_TO_SIZE = ("updates", "subwords", "training")


def presets() -> dict[str, Path]:
    """A wheel has them inside the package, and a checkout beside it."""
    package = Path(__file__).parents[1]
    folders = package / "configs", package.parent / "configs"
    return {path.stem: path for path in sorted(next(filter(Path.is_dir, folders)).glob("*.yaml"))}


def load_config(config: StrPath | None, overrides: Mapping[str, Any]) -> Config:
    """A preset or a file, with `overrides` laid over it. With no data at all, it is the demo."""
    given = {key: value for key, value in overrides.items() if value not in (None, ())}
    settings = _read(config) if config is not None else {}
    if settings.get("name_models") and "names" in given:  # name models train on the name list
        given["train"] = given.pop("names")
    needs = settings.pop("needs", None)
    if settings.get("translator") or "translator" in given:
        if not any(one.get(key) for one in (settings, given) for key in ("train", "test")):
            raise UserError("There is nothing to translate. Give it with --test SRC REF.")
    elif not (settings.get("train") or "train" in given or "demo" in settings):
        if needs or any(key in given or key in settings for key in _NEED_A_CORPUS):
            raise UserError(needs or "There is no training data. Give it with --train SRC TGT.")
        settings = _overridden(_read("demo"), settings)
    if "train" in given:
        settings.pop("demo", None)
    return Config.parse(_overridden(settings, given))


def _overridden(settings: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Another size drops the settings that were made for the old one. Test sets are not merged."""
    if "size" in settings and "size" in overrides and overrides["size"] != settings["size"]:
        settings = {key: value for key, value in settings.items() if key not in _TIED_TO_SIZE}
        if isinstance(name_model := settings.get("name_model"), Mapping):
            settings["name_model"] = {k: v for k, v in name_model.items() if k != "training"}
    if "test" in overrides:
        settings = {key: value for key, value in settings.items() if key != "test"}
    return merge(settings, overrides)


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = merge(base[key], value) if nested else value
    return merged


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """Settings from strings such as `training.dropout=0.3`."""
    settings: dict[str, Any] = {}
    for assignment in assignments:
        path, equals, text = assignment.partition("=")
        if not equals:
            raise UserError(
                f"--set needs KEY=VALUE, as in training.dropout=0.3, not '{assignment}'."
            )
        value = _parse_yaml(text, f"--set {assignment}")
        for key in reversed(path.strip().split(".")):
            value = {key: value}
        settings = merge(settings, value)
    return settings


def _read(config: StrPath) -> dict[str, Any]:
    path = Path(config)
    if not path.is_file() and not path.suffix:
        if str(config) not in presets():
            raise unknown("preset", str(config), presets())
        path = presets()[str(config)]
    settings = _parse_yaml("\n".join(read_lines(path, limit=CONFIG)), str(path)) or {}
    if not isinstance(settings, dict):
        raise UserError(f"{path} is not a config: it should hold lines such as `pair: en-de`.")
    folder = path.absolute().parent
    return _map_files(settings, lambda file: folder / file.expanduser(), folder)


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would silently keep the last."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.YAMLError(f"line {key.start_mark.line + 1} repeats the key {key.value}.")
            seen.add(str(key.value))
        return node


def _parse_yaml(text: str, name: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except RecursionError:
        raise UserError(f"{name} nests too deeply to be a config.") from None
    except (yaml.YAMLError, ValueError) as error:  # the second is for a number or a date
        raise UserError(f"{name} is not valid YAML: {' '.join(str(error).split())}") from error


def dump_config(config: Config, folder: Path) -> str:
    """The config as YAML for a file in `folder`, which holds all of its data."""
    settings = config.model_dump(mode="json", exclude_none=True)
    relative = _map_files(settings, lambda file: file.relative_to(folder).as_posix(), folder)
    return yaml.safe_dump(relative, sort_keys=False, allow_unicode=True)


def data_files(config: Config) -> list[tuple[str, Path]]:
    """Each file of data that a config names, with its setting."""

    def paths(value: Any) -> list[Path]:
        if isinstance(value, dict | list | tuple):
            inner = value.values() if isinstance(value, dict) else value
            return [path for one in inner for path in paths(one)]
        return [value] if isinstance(value, Path) else []

    settings = config.model_dump(include=set(_FILES))
    if config.init and Path(config.init).is_dir():
        settings["init"] = Path(config.init)
    return [(key, path) for key, value in settings.items() for path in paths(value)]


def _map_files(
    settings: Mapping[str, Any], change: Callable[[Path], Any], within: Path
) -> dict[str, Any]:
    """The settings with `change` applied to each path. Relative ones start from `within`."""

    def visit(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: visit(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return list(map(visit, value))
        if isinstance(value, str) and not value.startswith(PREFIX):
            return change(Path(value))
        return value

    def tagger(language: Language | None, name: str) -> str:
        changed = map_paths(name, change, within=within)
        return f"{language}={changed}" if language else changed

    mapped = {key: visit(value) if key in _FILES else value for key, value in settings.items()}
    if isinstance(init := mapped.get("init"), str) and _names_a_folder(init, within):
        mapped["init"] = change(Path(init))
    for key in ("ner", "second_ner"):
        if isinstance(mapped.get(key), str):
            mapped[key] = ",".join(starmap(tagger, split_choices(mapped[key])))
    return mapped


def _names_a_folder(init: str, within: Path) -> bool:
    """Whether `init` is a folder rather than a model on a hub. A run's copy need not exist yet."""
    return Path(init).is_relative_to(within) or (within / Path(init).expanduser()).is_dir()
