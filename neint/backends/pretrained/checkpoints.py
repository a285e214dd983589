"""Finds a model, and converts it for CTranslate2 once. No code of its repository is ever run."""

import json
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from neint.runtime.cache import cache_folder, make_once
from neint.runtime.errors import UserError
from neint.runtime.progress import say

_WEIGHTS = "model.bin"
"""What marks a folder as CTranslate2's."""
_ORIGINAL_CONFIG = "transformers.json"
_VOCABULARIES = ("shared_vocabulary", "source_vocabulary", "target_vocabulary")
_MODEL_TYPES = ("bart", "m2m_100", "marian", "mbart", "mt5", "t5", "umt5")
_CONVERSION = 1
"""Raise it when a converted folder has to be made anew."""


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    """CTranslate2's model, with the tokeniser's files."""
    identity: str

    @property
    def is_converted(self) -> bool:
        """Whether `name` is a model that transformers can run as well."""
        return (self.folder / _ORIGINAL_CONFIG).exists()

    def settings(self, file: str = "config.json") -> dict[str, Any]:
        path = self.folder / file
        try:
            return dict(json.loads(path.read_bytes())) if path.exists() else {}
        except (ValueError, TypeError) as error:
            raise UserError(f"{path} is damaged.") from error

    @property
    def original_settings(self) -> dict[str, Any]:
        return self.settings(_ORIGINAL_CONFIG)

    @cached_property
    def tokens(self) -> list[str]:
        """Each at its id. With two vocabularies, the target's follow the source's."""
        tokens = []
        for name in _VOCABULARIES:
            if (path := self.folder / f"{name}.json").exists():
                tokens += json.loads(path.read_bytes())
            elif (path := self.folder / f"{name}.txt").exists():  # of CTranslate2 before 3.15
                tokens += path.read_text("utf-8").split("\n")
        return tokens


def find_checkpoint(name: str) -> Checkpoint:
    """A hub's model stays at the revision that was first fetched."""
    path = Path(name).expanduser()
    if path.is_dir():
        name = str(path.resolve())
        files = sorted(filter(Path.is_file, path.iterdir()))
        state = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    elif name.startswith((".", "/", "~")):
        raise UserError(f"There is no folder {name}.")
    else:
        state = []
    identity = sha256(repr([name, state, _CONVERSION]).encode()).hexdigest()[:32]
    if (path / _WEIGHTS).is_file():
        return Checkpoint(name, Path(name), identity)
    folder = cache_folder() / "translators" / identity
    make_once(folder, lambda scratch: _fetch(name, scratch / "model", folder))
    return Checkpoint(name, folder, identity)


def _fetch(name: str, folder: Path, destination: Path) -> Path:
    import huggingface_hub

    say(f"Preparing {name}, once, in {destination}")
    try:
        if not Path(name).is_dir() and _is_ctranslate2_repository(name):
            huggingface_hub.snapshot_download(name, local_dir=folder, ignore_patterns="*.py")
        else:
            _convert(name, folder)
    except (OSError, ValueError, KeyError, RuntimeError) as error:
        raise UserError(f"Cannot load {name}: {str(error).strip().splitlines()[0]}") from error
    return folder


def _is_ctranslate2_repository(name: str) -> bool:
    import huggingface_hub

    try:
        return _WEIGHTS in huggingface_hub.list_repo_files(name)
    except Exception:  # with no network, transformers may still have the model, or will say why not
        return False


def _convert(name: str, folder: Path) -> None:
    import transformers

    from neint.backends.pretrained.converting import Converter

    settings, _ = transformers.PreTrainedConfig.get_config_dict(name)
    if settings.get("model_type") not in _MODEL_TYPES:
        raise UserError(
            f"{name} is of the type {settings.get('model_type')}, and hf: runs "
            f"{', '.join(_MODEL_TYPES)}. Serve an LLM, and name it with openai:MODEL and --url."
        )
    Converter(name).write(folder)
    (folder / _ORIGINAL_CONFIG).write_text(json.dumps(settings))
