"""What travels to the GPU machine, and what comes back. This needs the standard library alone."""

import json
import tarfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

PARTS = ("tests", "compare", "training", "translating", "tuning", "names")

# In a bundle.
PLAN = "plan.json"
RUN = "run"
"""A comparison, stopped once it was tagged and aligned."""
NAME_LISTS = "names"
LIBRARIES = "libraries"
CACHE = "cache"
"""neint's cache folder, with the peers installed."""

# In the folder that comes back.
RESULTS = "results.jsonl"
LOG = "log.txt"
TRANSLATIONS = "{bundle}.translations.tar.xz"


@dataclass(frozen=True)
class Plan:
    """What a bundle's parts measure. A rehearsal differs from the real thing in this alone."""

    id: str
    """Ties results to the bundle that they came from."""
    pair: str
    python: str
    parts: list[str]
    device: str
    training_size: str
    training_batches: list[int]
    training_seconds: float
    """How long each training is timed for."""
    translating_size: str
    translating_updates: int
    sockeye_settings: list[tuple[str, int]]
    """Precisions, each with the sentences in a batch."""
    tuned_sizes: dict[str, int]
    """Of the model that is fine-tuned, as transformers names them."""
    tuning_batches: list[int]
    """Seq2SeqTrainer's, in pairs."""
    name_trainings: list[str]
    """Each a pair, a space, and a run of `spelling.py`."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / PLAN).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / PLAN).write_text(json.dumps(asdict(self), indent=1))


@dataclass(frozen=True)
class Result:
    """One row of a part."""

    bundle: str
    part: str
    row: str
    seconds: float
    """Of the row's whole process."""
    figures: dict[str, Any] = field(default_factory=dict)
    failure: str | None = None

    def append_to(self, folder: Path) -> None:
        with (folder / RESULTS).open("a", encoding="utf-8") as file:
            print(json.dumps(asdict(self)), file=file)

    @classmethod
    def read(cls, file: Path) -> Iterator[Self]:
        return (cls(**json.loads(line)) for line in file.read_text("utf-8").splitlines())


def pack(archive: Path, folder: Path, members: list[Path], *, effort: Any = 6) -> None:
    """Store members of `folder` under their paths within it. `effort` is xz's, from 0 to 9."""
    with tarfile.open(archive, "w:xz", preset=effort) as packed:
        for member in members:
            packed.add(member, member.relative_to(folder))


def unpack(archive: Path, folder: Path) -> None:
    with tarfile.open(archive) as packed:
        packed.extractall(folder, filter="data")
