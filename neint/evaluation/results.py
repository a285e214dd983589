"""The shape of `results.json`. Scores are percentages, and None where there is nothing to count."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from neint.runtime.errors import UserError
from neint.text.sentence import ENTITY_TYPES

FORMAT = 1
"""Raise it when a key goes or changes its meaning. A new key needs no new format."""
ByType = dict[str, float | None]
"""Under `all`, `PER`, `LOC` and `ORG`."""
_NO_SCORES: ByType = dict.fromkeys(("all", *ENTITY_TYPES))


class Training(BaseModel):
    updates: int
    """How many the model took before training stopped."""
    hardware: str
    curve: list[tuple[int, float, float]]
    """Update, dev loss and seconds at each validation."""


class Scores(BaseModel):
    bleu: float | None = None
    chrf: float | None = None
    length_ratio: float | None = None
    ne_accuracy: ByType = _NO_SCORES
    ne_match: ByType = _NO_SCORES
    ne_strict: ByType = _NO_SCORES
    ne_precision: ByType = _NO_SCORES
    m_eta: float | None = None
    dictionary_compliance: float | None = None
    by_frequency: dict[str, float | None] | None = None
    """`ne_match` on names that the training targets have `never`, `rarely` and `often`."""
    non_ne_bleu: float | None = None
    random300: ByType | None = None
    """`ne_match` on that subset."""
    second_opinion: ByType | None = None
    """`ne_match` with another tagger on the references."""
    oracle_match: ByType | None = None
    """`ne_match` on the oracle's names in place of the tagger's."""

    def overall(self, metric: str) -> float | None:
        value = getattr(self, metric)
        return value["all"] if isinstance(value, dict) else value


class SystemScores(Scores):
    """With several seeds, the scores are their means, and the details are the first seed's."""

    name: str
    test: str
    bound: bool = False
    """A bound shows what filling could do at worst or best. It is never ranked."""
    p: dict[str, float | None]
    """Against the baseline."""
    intervals: dict[str, tuple[float, float] | None]
    seeds: dict[str, Scores] | None = None
    spread: dict[str, float | None] | None = None
    """The standard deviation over seeds."""
    empty_lines: int = 0
    """Blank translations of lines that are not blank. With several seeds, the worst seed's."""
    tags: dict[str, int] | None = None
    """Tags masked, dropped, repeated and invented."""
    fillings: dict[str, int] | None = None
    """How many fillings came from where."""
    carriers: dict[str, int] | None = None
    """How many names each took through a translator that was not trained."""
    miss_causes: dict[str, int] | None = None
    """Of the misses in `missed/`."""
    untraced_misses: int | None = None
    """The others, which nothing ties surely to a name of the source."""
    training: Training | None = None


class Ranking(BaseModel):
    metric: str
    order: list[str]
    """The systems, the best first, bounds left out."""
    p_first_second: float | None


class TestSet(BaseModel):
    name: str
    lines: int
    entities: dict[str, int]
    """In the first reference, by type."""
    shared_entities: dict[str, int] | None = None
    """Those that `ne_accuracy` counts."""
    subsets: dict[str, int] = {}
    """The lines of `nonNE` and `random300`, and the entities in each band of training frequency."""
    ranking: Ranking | None = None
    copy_source: SystemScores | None = None
    """The floor: what handing back the source untranslated scores."""
    lines_in_training: int | None = None


class NameModelScores(BaseModel):
    name: str
    accuracy: ByType
    mean_f: float
    mrr: float
    training: Training | None = None


class _Versioned(BaseModel):
    format: int


def check_format(path: Path) -> None:
    """Refuse the results of a later neint. Any other fault is for whoever reads them."""
    try:
        found = _Versioned.model_validate_json(path.read_bytes()).format
    except (OSError, ValidationError):
        return
    if found > FORMAT:
        raise UserError(
            f"{path} has format {found}, from a later neint. This one reads up to {FORMAT}: "
            "upgrade it."
        )


class Results(BaseModel):
    format: int = FORMAT
    pair: str
    signatures: dict[str, str]
    systems: list[SystemScores]
    tests: list[TestSet]
    name_models: list[NameModelScores] = []
    """Of a run that compares name models, and so has no systems."""
    generated: bool = False
    """Whether the corpus is the demo's generated text."""
    run: dict[str, Any] = {}
    """The size, the corpus's counts, the data's hashes, library versions and hardware."""

    def of(self, test: TestSet) -> list[SystemScores]:
        """A test set's rows, the baseline first."""
        return [one for one in self.systems if one.test == test.name]

    @classmethod
    def load(cls, path: Path) -> Self:
        check_format(path)
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            raise UserError(f"{path} is damaged: {error.errors()[0]['msg']}.") from error

    def save(self, path: Path) -> None:
        path.write_text(self.model_dump_json(indent=1) + "\n", encoding="utf-8")
