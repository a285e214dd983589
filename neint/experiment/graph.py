"""Steps and their cache.

A step's key hashes the code that it runs and its arguments, where an input file counts as its
content and another step as its key. So every key is known before anything runs, and a finished
step is of use even where the steps that it came from are absent.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from ne_translator.engine import Progress
from neint.backends.base import Backend
from neint.engines import Compute, EngineChoice
from neint.experiment.code import Code
from neint.languages import Language
from neint.runtime.parts import Parts, find_damage
from neint.translation.manifest import MethodChoice

STAGES = (
    "read", "tag", "subwords", "align", "encode", "name-model", "train", "decode", "restore",
    "score", "report", "package",
)  # fmt: skip
"""What `--until` takes. A step needs only steps of its own stage and of earlier ones."""

RECORD = "step.json"
_KEY_DIGITS = 16

Arguments = ParamSpec("Arguments")
Function = TypeVar("Function", bound=Callable[..., None])


class Work(NamedTuple):
    """What a running step is handed."""

    folder: Path
    """To write in. It may hold what an interrupted attempt left."""
    compute: Compute
    progress: Progress


class Record(BaseModel):
    """What a finished step says of itself."""

    model_config = ConfigDict(extra="forbid")

    step: str
    seconds: float
    parts: Parts | None = None
    """None in a run of format 1."""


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

    def record(self) -> Record:
        return Record.model_validate_json((self / RECORD).read_bytes())

    def damage(self) -> str | None:
        """What has become of a finished step's files, if they are not as it left them."""
        try:
            return find_damage(self.path, self.record().parts or {})
        except (FileNotFoundError, ValidationError):
            return f"{self / RECORD} is missing or cut short."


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

    @property
    def in_caller(self) -> bool:
        return vars(self.function)["in_caller"]

    @property
    def only_copies(self) -> bool:
        return vars(self.function)["only_copies"]


def step(
    *,
    accelerated: bool | Callable[[dict[str, Any]], bool] = False,
    only_copies: bool = False,
    in_caller: bool = False,
) -> Callable[[Function], Function]:
    """Mark a function as a step.

    An accelerated step gets a GPU, or else several cores. That may depend on its arguments.
    One that is `in_caller` runs in the calling process. So does one that only copies a user's file,
    which only that process is sure to see. The key of such a copy leaves out the code.
    """

    def mark(function: Function) -> Function:
        vars(function).update(accelerated=accelerated, only_copies=only_copies, in_caller=in_caller)
        return function

    return mark


class Graph:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.steps: dict[Output, Step] = {}
        self._code = Code()
        self._classes: dict[Output, set[type]] = {}
        """The methods, engines, backends and languages given to each step, or to one it needs."""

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
        classes: set[type] = set()

        def stand_in(value: object) -> object:
            match value:
                case Output():
                    needs.append(value)
                    classes.update(self._classes[value])
                    return value.path.name
                case Content():
                    return value.digest
                case MethodChoice() | EngineChoice():
                    classes.add(value.implementation())
                    return value.model_dump(mode="json")
                case Backend():
                    classes.add(type(value))
                    return value.identity
                case Language():
                    classes.add(type(value))
                    return value.tag
                case BaseModel():
                    return value.model_dump(mode="json")
            raise TypeError(f"A step's key cannot hold {value!r}")

        given = json.dumps([function.__name__, arguments], default=stand_in, sort_keys=True)
        code = "" if vars(function)["only_copies"] else self._code.digest([function, *classes])
        key = sha256((given + code).encode()).hexdigest()
        output = Output(self.folder / stage / key[:_KEY_DIGITS])
        self._classes[output] = classes
        self.steps.setdefault(output, Step(stage, label, function, arguments, needs, output))
        return output

    def damaged(self) -> dict[Output, str]:
        """The finished steps whose files have changed, each with a sentence that says how."""
        found = {output: output.damage() for output in self.steps if output.finished}
        return {output: damage for output, damage in found.items() if damage}

    def pending(
        self, goals: Iterable[Output], until: str, damaged: Collection[Output] = ()
    ) -> list[Step]:
        """The steps still to run for the goals, up to a stage, in an order to run them.

        The damaged ones are among them.
        """
        unmade = {output for output in self.steps if not output.finished or output in damaged}
        # Only packaging needs the trained models once they have decoded. A run that stops short
        # of it must not train them again just because they stayed on another machine.
        needed = {
            goal
            for goal in (*goals, *damaged)
            if self.steps[goal].stage != "package" or until == "package"
        }
        for output, one in reversed(self.steps.items()):
            if output in needed and output in unmade:
                needed.update(one.needs)
        stages = STAGES[: STAGES.index(until) + 1]
        steps = [
            one
            for output, one in self.steps.items()
            if output in needed and output in unmade and one.stage in stages
        ]
        return sorted(steps, key=lambda one: STAGES.index(one.stage))
