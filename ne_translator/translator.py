"""The NE translator: look a name up, and failing that spell or copy it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ne_translator.engine import Progress, no_progress
from ne_translator.names import Asked, Table
from ne_translator.spelling import NameModel


class Candidate(NamedTuple):
    text: str
    origin: str
    """A table's key, `model` or `copy`."""


@dataclass(frozen=True)
class NameTranslator:
    tables: Mapping[str, Table]
    """Looked up in this order."""
    model: NameModel | None = None
    needs_spelling: Callable[[str], bool] = lambda name: True
    """Whether the model is for this name. One that is already in the target's script is copied."""

    def translate(
        self,
        names: Sequence[Asked],
        *,
        nbest: int = 1,
        progress: Progress = no_progress,
    ) -> list[list[Candidate]]:
        """Give between one and `nbest` candidates for each name and its type, the best first."""
        found = [self._look_up(name, type) for name, type in names]
        short = [
            index
            for index, (name, _) in enumerate(names)
            if len(found[index]) < nbest and self.needs_spelling(name)
        ]
        if self.model and short:
            asked = [names[index] for index in short]
            spelled = self.model.candidates(asked, nbest=nbest, progress=progress)
            for index, texts in zip(short, spelled, strict=True):
                for text in texts:
                    found[index].setdefault(text, "model")
        return [
            [Candidate(*item) for item in (origins or {name: "copy"}).items()][:nbest]
            for (name, _), origins in zip(names, found, strict=True)
        ]

    def _look_up(self, name: str, type: str | None) -> dict[str, str]:
        origins: dict[str, str] = {}
        for origin, table in self.tables.items():
            for entry in table.variants(name, type):
                origins.setdefault(entry.target, origin)
        return origins
