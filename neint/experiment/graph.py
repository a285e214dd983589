"""Steps and their cache.

A step's key hashes its function's name and version and its arguments, where an input file counts
as its content and another step as its key. So every key is known before anything runs, and a
finished step is of use even where the steps that it came from are absent.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from pydantic import BaseModel

from ne_translator.engine import Progress
from neint.engines import Compute

STAGES = (
    "read", "tag", "subwords", "align", "encode", "name-model", "train", "decode", "restore",
    "score", "report", "package",
)  # fmt: skip
"""What `--until` takes. A step needs only steps of its own stage and of earlier ones."""

Arguments = ParamSpec("Arguments")
Function = TypeVar("Function", bound=Callable[..., None])


class Work(NamedTuple):
    """What a running step is handed."""

    folder: Path
    """To write in. It may hold what an interrupted attempt left."""
    compute: Compute
    progress: Progress


@dataclass(frozen=True)
class Output:
    """The folder that a step makes."""

    path: Path

    def __truediv__(self, name: str) -> Path:
        return self.path / name

    @property
    def partial(self) -> Path:
        return self.path.with_suffix(".partial")

    @property
    def finished(self) -> bool:
        return self.path.is_dir()


@dataclass(frozen=True)
class Content:
    """An argument that counts as its digest, wherever its value comes from."""

    digest: str
    value: Any = field(compare=False)


class Step(NamedTuple):
    stage: str
    label: str
    function: Callable[..., None]
    arguments: dict[str, Any]
    needs: list[Output]
    output: Output

    def __str__(self) -> str:
        return f"{self.stage} {self.label}".strip()

    @property
    def accelerated(self) -> bool:
        accelerated = vars(self.function)["accelerated"]
        return accelerated(self.arguments) if callable(accelerated) else accelerated


def step(
    *, version: int, accelerated: bool | Callable[[dict[str, Any]], bool] = False
) -> Callable[[Function], Function]:
    """Mark a function as a step. Raise its version when it would write something else than before.

    An accelerated step gets a GPU, or else several cores. That may depend on its arguments.
    """

    def mark(function: Function) -> Function:
        vars(function).update(version=version, accelerated=accelerated)
        return function

    return mark


class Graph:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.steps: dict[Output, Step] = {}

    def add(
        self,
        stage: str,
        label: str,
        function: Callable[Concatenate[Work, Arguments], None],
        /,
        *_: Arguments.args,
        **arguments: Arguments.kwargs,
    ) -> Output:
        """Add a step, unless one with the same key is there. Arguments go by keyword."""
        needs: list[Output] = []

        def stand_in(value: object) -> object:
            match value:
                case Output():
                    needs.append(value)
                    return value.path.name
                case Content():
                    return value.digest
                case BaseModel():
                    return value.model_dump(mode="json")
            raise TypeError(f"A step's key cannot hold {value!r}")

        identity = [function.__name__, vars(function)["version"], arguments]
        key = sha256(json.dumps(identity, default=stand_in, sort_keys=True).encode()).hexdigest()
        output = Output(self._folder / stage / key[:16])
        self.steps.setdefault(output, Step(stage, label, function, arguments, needs, output))
        return output

    def pending(self, goals: Iterable[Output], until: str) -> list[Step]:
        """The unfinished steps on the way to the goals, up to a stage, in an order to run them."""
        # Only packaging needs the trained models once they have decoded. A run that stops short
        # of it must not train them again just because they stayed on another machine.
        needed = {
            goal for goal in goals if self.steps[goal].stage != "package" or until == "package"
        }
        for output, one in reversed(self.steps.items()):
            if output in needed and not output.finished:
                needed.update(one.needs)
        stages = STAGES[: STAGES.index(until) + 1]
        steps = [
            one
            for output, one in self.steps.items()
            if output in needed and not output.finished and one.stage in stages
        ]
        return sorted(steps, key=lambda one: STAGES.index(one.stage))
