"""Installing and running an outside toolkit. Their pins conflict, so none is a dependency."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from neint.runtime.cache import cache_folder, make_once
from neint.runtime.errors import RunError, UserError

_LAUNCHER = Path(__file__).with_name("launch.py")
_LINES_OF_AN_ERROR, _LONGEST_LINE_OF_AN_ERROR = 15, 400
_BYTES_OF_A_TAIL = 20_000
_SECONDS_BETWEEN_WATCHES = 0.3


@dataclass(frozen=True)
class Toolkit:
    name: str
    title: str
    packages: tuple[str, ...]
    """Installed without their dependencies: the rest comes from neint's own environment."""
    isolated: bool = False
    """Whether `packages` are all that it may see."""
    newest_python: tuple[int, int] = (3, 99)
    needs_newest_python: str = ""
    """Which package sets that limit."""
    runs_on_gpu: bool = True

    @property
    def folder(self) -> Path:
        return cache_folder() / "engines" / f"{self.name}-{sys.implementation.cache_tag}"

    @property
    def obstacle(self) -> str | None:
        """Why it cannot run on this Python, if it cannot."""
        if sys.version_info[:2] <= self.newest_python:
            return None
        this, newest = (f"{v[0]}.{v[1]}" for v in (sys.version_info, self.newest_python))
        return f"cannot run on Python {this}: {self.needs_newest_python} needs {newest} or older"

    @property
    def is_installed(self) -> bool:
        return self.folder.is_dir()

    def check_ready(self) -> None:
        self._check_python()
        if not self.is_installed:
            raise UserError(
                f"The engine {self.name} is not installed. Run: neint engines install {self.name}"
            )

    def _check_python(self) -> None:
        if self.obstacle:
            raise UserError(f"The engine {self.name} {self.obstacle}.")

    def install(self) -> None:
        self._check_python()
        make_once(self.folder, self._install_in)

    def _install_in(self, scratch: Path) -> Path:
        target = scratch / "packages"
        pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", str(target)]
        done = subprocess.run([*pip, *self.packages], capture_output=True, text=True)
        if done.returncode:
            raise RunError(f"pip could not install {self.title}:\n{_ending(done.stderr)}")
        return target

    def run(
        self,
        module: str,
        options: Mapping[str, object],
        *,
        log: Path,
        threads: int,
        watch: Callable[[], None],
    ) -> None:
        """Run a module in the log's folder, calling `watch` now and then until it ends."""
        self.check_ready()
        # -P keeps our sockeye.py from hiding the real one, and -S hides the user's packages.
        python = [sys.executable, "-u", "-P", *(["-S"] if self.isolated else [])]
        users_path = None if self.isolated else os.environ.get("PYTHONPATH")
        path = os.pathsep.join(filter(None, [str(self.folder), users_path]))
        environment = os.environ | {"PYTHONPATH": path, "OMP_NUM_THREADS": str(threads)}
        environment["MKL_NUM_THREADS"] = environment["OPENBLAS_NUM_THREADS"] = str(threads)
        with (
            log.open("ab") as output,
            subprocess.Popen(
                [*python, str(_LAUNCHER), module, *_arguments(options)],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                cwd=log.parent,
                env=environment,
            ) as process,
        ):
            while process.returncode is None:
                try:
                    process.wait(timeout=_SECONDS_BETWEEN_WATCHES)
                except subprocess.TimeoutExpired:
                    watch()
        if process.returncode:
            raise self.failure(f"failed with status {process.returncode}", log)

    def failure(self, what: str, log: Path) -> RunError:
        return RunError(f"{self.title} {what}. Its log ends:\n{_ending(tail(log))}")


def tail(log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - _BYTES_OF_A_TAIL))
        return file.read().decode(errors="replace")


def _ending(text: str) -> str:
    lines = text.strip().splitlines()[-_LINES_OF_AN_ERROR:]
    return "\n".join(f"  {line[:_LONGEST_LINE_OF_AN_ERROR]}" for line in lines)


def _arguments(options: Mapping[str, object]) -> Iterator[str]:
    """True is a bare flag, a list is several values, and False or an empty list is left out."""
    for name, value in options.items():
        values = value if isinstance(value, list) else [value]
        if value is True:
            yield f"--{name}"
        elif value is not False and values:
            yield from (f"--{name}", *map(str, values))
