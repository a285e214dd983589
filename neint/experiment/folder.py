"""The run folder. It shows the current experiment's files, and keeps all earlier ones."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from neint.errors import UserError
from neint.experiment.graph import Output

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

    def origin(self, name: str) -> Path | None:
        """The folder of the finished step that a shown file came from."""
        shown = json.loads(self._record.read_bytes()) if self.is_run else {}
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
        """Put the config and finished files in place. What they supersede goes to `earlier/`."""
        origins = {
            name: (output / file).relative_to(self.steps).as_posix()
            for name, (output, file) in files.items()
        }
        origins[CONFIG] = sha256(config.encode()).hexdigest()
        shown: dict[str, str] = json.loads(self._record.read_bytes()) if self.is_run else {}
        earlier = self.path / "earlier" / datetime.now().strftime("%Y-%m-%d_%H-%M-%S.%f")
        for name in shown | origins:
            if shown.get(name) != origins.get(name) and (self.path / name).exists():
                (earlier / name).parent.mkdir(parents=True, exist_ok=True)
                if name == CONFIG:  # a run is never without one
                    shutil.copyfile(self.path / name, earlier / name)
                else:
                    (self.path / name).rename(earlier / name)

        if shown != origins or not (self.path / CONFIG).exists():
            with self._whole(self._record) as record, self._whole(self.path / CONFIG) as written:
                record.write_text(json.dumps(origins, indent=1))
                written.write_text(config, encoding="utf-8")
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
        destination.parent.mkdir(parents=True, exist_ok=True)
        (scratch / "new").replace(destination)
