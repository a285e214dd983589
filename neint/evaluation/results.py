"""The shape of `results.json`. Scores are percentages, and None where there is nothing to count."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

ByType = dict[str, float | None]
"""Under `all`, `PER`, `LOC` and `ORG`."""


class Training(BaseModel):
    updates: int
    """How many the model took before training stopped."""
    hardware: str
    curve: list[tuple[int, float, float]]
    """Update, dev loss and seconds at each validation."""


class SystemScores(BaseModel):
    name: str
    test: str
    bound: bool = False
    """A bound shows what filling could do at worst or best. It is never ranked."""
    bleu: float
    chrf: float
    length_ratio: float
    ne_match: ByType
    ne_strict: ByType
    ne_precision: ByType
    p: dict[str, float | None]
    """Against the baseline."""
    intervals: dict[str, tuple[float, float] | None]
    oracle_match: ByType | None = None
    """`ne_match` on the oracle's names in place of the tagger's."""
    tags: dict[str, int] | None = None
    """Tags masked, dropped, repeated and invented."""
    fillings: dict[str, int] | None = None
    """How many fillings came from where."""
    training: Training | None = None


class TestSet(BaseModel):
    name: str
    lines: int
    entities: dict[str, int]
    """In the reference, by type."""
    copy_source: SystemScores | None = None
    """The floor: what handing back the source untranslated scores."""
    lines_in_training: int | None = None


class Results(BaseModel):
    format: int = 1
    pair: str
    signatures: dict[str, str]
    systems: list[SystemScores]
    tests: list[TestSet]
    generated: bool = False
    """Whether the corpus is the demo's generated text."""
    run: dict[str, Any] = {}
    """The size, the corpus's counts and hashes, and library versions."""

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes())

    def save(self, path: Path) -> None:
        path.write_text(self.model_dump_json(indent=1) + "\n", encoding="utf-8")
