"""What neint's engines have beyond the `Engine` protocol."""

from dataclasses import dataclass
from pathlib import Path

from ne_translator.engine import Engine
from neint.engines.recipe import Recipe
from neint.runtime.errors import UserError
from neint.runtime.hardware import Device


@dataclass(frozen=True)
class BaseEngine(Engine):
    recipe: Recipe
    seed: int
    device: Device
    threads: int

    def export(self, folder: Path, out: Path) -> None:
        """Write a trained model in CTranslate2's format, with ids spelled as its tokens."""
        raise UserError(
            "CTranslate2 has no converter for this model's engine. "
            "Models of the torch and opennmt engines can be exported."
        )
