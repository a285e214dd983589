"""Asks for the user's consent to the risky settings of a run, which may come from anyone.

Known taggers, this machine's workers and the run's own files need none. Consent is kept in the
user's cache, as a digest of exactly what it was given for.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from neint.backends import needs_trust
from neint.experiment.config import FUNCTION, Config
from neint.experiment.config_files import data_files
from neint.ner.choices import choose_taggers, is_known, parts_of, paths_in
from neint.runtime.cache import cache_folder
from neint.runtime.errors import UserError
from neint.runtime.parts import list_parts


class _Risk(NamedTuple):
    setting: str
    description: str
    content: str
    """What the user consents to."""

    @property
    def record(self) -> Path:
        return cache_folder() / "trusted" / sha256(self.content.encode()).hexdigest()


def check_trusted(stored: Config, run: Path, overrides: Mapping[str, Any]) -> None:
    """Refuse a run's own settings that the user has neither made, replaced nor trusted before."""
    replaced = {key for key, value in overrides.items() if value is not None}
    own = (*_risks_of_files(stored, run), *_risks_of_translator(stored, run))
    risks = [risk for risk in own if risk.setting not in replaced]
    if (overrides.get("executor") or stored.executor) == "dask":
        risks += _risks_of_cluster(stored)  # overrides only add to these
    if unknown := [risk for risk in risks if not risk.record.exists()]:
        shown = "".join(f"\n  {risk.setting}: {risk.description}" for risk in unknown)
        raise UserError(
            f"You did not make {run} on this machine, and it asks for what could run code, send "
            f"text or read your files:{shown}\nIf you trust whoever made it, add --trust."
        )


def remember_run(config: Config, run: Path) -> None:
    """Record consent to the settings that the user is running."""
    _remember(_risks_of_files(config, run))
    _remember(_risks_of_translator(config, run))
    if config.executor == "dask":
        remember_cluster(config)


def remember_cluster(config: Config) -> None:
    _remember(_risks_of_cluster(config))


def _remember(risks: Iterator[_Risk]) -> None:
    for risk in risks:
        with suppress(OSError):  # with no cache to write in, the user is asked again
            risk.record.parent.mkdir(parents=True, exist_ok=True)
            risk.record.touch()


def _risks_of_cluster(config: Config) -> Iterator[_Risk]:
    if settings := config.dask.model_dump(mode="json", exclude_none=True):
        text = json.dumps(settings, sort_keys=True)
        yield _Risk("dask", text, text)


def _risks_of_translator(config: Config, run: Path) -> Iterator[_Risk]:
    """Consent holds for this run alone: another would spend the user's API key on its own text."""
    name, content = config.translator, repr([config.translator, config.url, str(run.resolve())])
    if name and not name.startswith(FUNCTION) and needs_trust(name):
        yield _Risk("translator", f"hands its text to {name!r}", content)
    if config.url:
        yield _Risk("url", f"sends its text, and your key, to {config.url!r}", content)


def _risks_of_files(config: Config, run: Path) -> Iterator[_Risk]:
    def is_own(path: Path) -> bool:
        return path.resolve().is_relative_to(run.resolve())

    for setting, path in data_files(config):
        if not is_own(path):
            yield _Risk(setting, f"reads {str(path)!r}, which is outside the run", str(path))
    for setting in ("ner", "second_ner"):
        taggers = choose_taggers(getattr(config, setting), config.languages(), fill=False)
        for part in dict.fromkeys(part for one in taggers.values() for part in parts_of(one)):
            paths = paths_in(part)
            if is_known(part) or (part.startswith("file:") and all(map(is_own, paths))):
                continue
            folders = [list_parts(path) for path in paths if path.is_dir() and is_own(path)]
            yield _Risk(setting, f"loads {part!r}", repr(folders or part))
