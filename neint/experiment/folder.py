"""The run folder. It shows the current experiment's files, and keeps all earlier ones."""

import filecmp
import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from neint.evaluation.results import Results, check_format
from neint.experiment.graph import Output
from neint.experiment.steps.scores import RESULTS
from neint.experiment.worker import flush_to_disk
from neint.runtime.errors import UserError
from neint.runtime.parts import is_inside
from neint.runtime.progress import warn

CONFIG = "config.yaml"
_SHOWN = TypeAdapter(dict[str, str])


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.steps = self.path / "steps"
        self._record = self.steps / "shown.json"
        """What each file that neint put in the folder is a copy of."""
        self._written_config = self.steps / CONFIG
        """As neint last wrote it. The user may edit the other one."""

    @property
    def is_run(self) -> bool:
        return self._record.exists() or self._written_config.exists()

    def _shown(self) -> dict[str, str]:
        """With no usable record, nothing is known to be current, and all is shown anew."""
        try:
            shown = _SHOWN.validate_json(self._record.read_bytes())
        except (FileNotFoundError, ValidationError):
            return {}
        return {name: to for name, to in shown.items() if is_inside(name) and is_inside(to)}

    def check_config(self) -> None:
        """Refuse a config that was cut short: it could still parse, as another experiment."""
        current = self.path / CONFIG
        if self._written_config.exists():
            written = self._written_config.read_bytes()
            found = current.read_bytes() if current.exists() else b""
            if written.startswith(found) and written.rstrip() != found.rstrip():
                raise UserError(
                    f"{current} is missing or cut short. Copy {self._written_config} over it."
                )

    def check_format(self) -> None:
        """Refuse a run that a later neint made."""
        if self.is_run:
            check_format(self.path / RESULTS)

    def origin(self, name: str) -> Output | None:
        """The finished step that a shown file came from."""
        origin = self._shown().get(name)
        output = Output((self.steps / origin).parent) if origin else None
        return output if output and output.finished else None

    def results_of_format_1(self) -> Results | None:
        """The results, if this is a finished run of format 1, whose steps have other keys."""
        report = self.origin(RESULTS)
        if report is None or report.damage() or report.record().parts is not None:
            return None
        shown = (self.path / name for name in self._shown())
        return Results.load(report / RESULTS) if all(map(Path.exists, shown)) else None

    def check_free(self, names: list[str]) -> None:
        """Refuse a folder in which someone else's file has a name that the run needs."""
        if self.path.is_file():
            raise UserError(f"{self.path} is a file. Give --out a folder.")
        taken = [name for name in names if (self.path / name).exists()]
        if taken and not self.is_run:
            raise UserError(
                f"{self.path} is not a neint run, and already has {taken[0]}. "
                "Give --out another folder."
            )

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.steps.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.steps / ".lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise UserError(f"Another neint is working in {self.path}.") from None
        try:
            yield
        finally:
            lock.release()

    def show(self, config: str, files: Mapping[str, tuple[Output, str]]) -> None:
        """Put the config and finished files in place. What they supersede goes to `earlier/`.

        It may be cut short anywhere. The record goes before the files that it lists, so that they
        are never taken for someone else's, nor for those of another experiment.
        """
        origins = {
            name: (output / file).relative_to(self.steps).as_posix()
            for name, (output, file) in files.items()
        }
        shown, current = self._shown(), self.path / CONFIG
        earlier = self.path / "earlier" / datetime.now().strftime("%Y-%m-%d_%H-%M-%S.%f")
        outdated = {name for name in shown | origins if shown.get(name) != origins.get(name)}
        for name in (outdated | self._changed(files.keys() - outdated, files)) - {CONFIG}:
            if self._holds(name):
                (earlier / name).parent.mkdir(parents=True, exist_ok=True)
                (self.path / name).rename(earlier / name)
        if shown != origins:
            with self._whole(self._record) as record:
                record.write_text(json.dumps(origins, indent=1))

        if current.exists() and not _has_content(current, config):
            with self._whole(earlier / CONFIG) as copy:  # a copy, since a run is never without one
                shutil.copyfile(current, copy)
        for path in (current, self._written_config):
            if not _has_content(path, config):
                with self._whole(path) as written:
                    written.write_bytes(config.encode())
        for name, (output, file) in files.items():
            if output.finished and not (self.path / name).exists():
                with self._whole(self.path / name) as copy:
                    (shutil.copytree if (output / file).is_dir() else shutil.copyfile)(
                        output / file, copy
                    )

    def _holds(self, name: str) -> bool:
        """Whether the file is there, and not beyond a link that leads out of the run."""
        path = self.path / name
        return path.exists() and path.parent.resolve().is_relative_to(self.path.resolve())

    def _changed(self, names: set[str], files: Mapping[str, tuple[Output, str]]) -> set[str]:
        """Those of the shown files that no longer equal their steps' own."""
        changed = set()
        for name in sorted(filter(self._holds, names)):
            output, file = files[name]
            if output.finished and not _is_copy(self.path / name, output / file):
                warn(f"{self.path / name} has changed. It goes to earlier/, and is put back.")
                changed.add(name)
        return changed

    @contextmanager
    def _whole(self, destination: Path) -> Iterator[Path]:
        """A place to write what then appears at the destination all at once."""
        scratch = self.steps / ".showing" / destination.name
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True)
        yield scratch / "new"
        flush_to_disk(scratch)
        destination.parent.mkdir(parents=True, exist_ok=True)
        (scratch / "new").replace(destination)


def _has_content(path: Path, text: str) -> bool:
    return path.exists() and path.read_bytes() == text.encode()


def _is_copy(copy: Path, original: Path) -> bool:
    if original.is_dir():
        return all(_is_copy(copy / inner.name, inner) for inner in original.iterdir())
    return copy.is_file() and filecmp.cmp(copy, original, shallow=False)
