"""The run folder. It shows the current experiment's files, and keeps all earlier ones."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from neint.errors import UserError
from neint.evaluation.results import check_format
from neint.experiment.graph import Output
from neint.experiment.steps.scores import RESULTS
from neint.experiment.worker import flush_to_disk

CONFIG = "config.yaml"


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.steps = self.path / "steps"
        self._record = self.steps / "shown.json"
        """What each file that neint put in the folder is a copy of."""

    @property
    def is_run(self) -> bool:
        return self._record.exists()

    def _shown(self) -> dict[str, str]:
        return json.loads(self._record.read_bytes()) if self.is_run else {}

    def check_format(self) -> None:
        """Refuse a run that a later neint made."""
        if self.is_run:
            check_format(self.path / RESULTS)

    def origin(self, name: str) -> Path | None:
        """The folder of the finished step that a shown file came from."""
        shown = self._shown()
        return (
            (self.steps / shown[name]).parent
            if name in shown and (self.steps / shown[name]).exists()
            else None
        )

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
        for name in (shown | origins).keys() - {CONFIG}:
            if shown.get(name) != origins.get(name) and (self.path / name).exists():
                (earlier / name).parent.mkdir(parents=True, exist_ok=True)
                (self.path / name).rename(earlier / name)
        if shown != origins:
            with self._whole(self._record) as record:
                record.write_text(json.dumps(origins, indent=1))

        if not current.exists() or current.read_bytes() != config.encode():
            if current.exists():  # a copy, since a run is never without one
                with self._whole(earlier / CONFIG) as copy:
                    shutil.copyfile(current, copy)
            with self._whole(current) as written:
                written.write_bytes(config.encode())
        for name, (output, file) in files.items():
            if output.finished and not (self.path / name).exists():
                with self._whole(self.path / name) as copy:
                    (shutil.copytree if (output / file).is_dir() else shutil.copyfile)(
                        output / file, copy
                    )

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
