"""The JSON file that says what a model folder holds. Opening a folder runs none of its content."""

from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from neint.engines import Setup
from neint.errors import UserError
from neint.methods import find_method
from neint.methods.base import Method
from neint.text.languages import Pair
from neint.text.subwords import Subwords
from neint.text.vocabulary import Vocabulary

FORMAT = 1


class _Manifest(BaseModel):
    file: ClassVar[str]
    hint: ClassVar[str]

    format: int = FORMAT
    pair: Pair
    setup: Setup

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / cls.file
        if not path.is_file():
            raise UserError(f"{folder} has no {cls.file}. {cls.hint}")
        try:
            if _Versioned.model_validate_json(text := path.read_bytes()).format > FORMAT:
                raise UserError(f"{folder} was written by a later neint. Upgrade to open it.")
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise UserError(f"{path} is damaged: {error.errors()[0]['msg']}.") from error

    def save(self, folder: Path) -> None:
        (folder / self.file).write_text(self.model_dump_json(indent=2), encoding="utf-8")


def check_unused(folder: Path) -> None:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UserError(f"{folder} is in use. Give --out a new folder.")


class _Versioned(BaseModel):
    format: int


class MethodChoice(BaseModel):
    """A method by name, with all its settings."""

    model_config = ConfigDict(frozen=True)

    name: str
    settings: dict[str, Any]
    version: int

    def build(self) -> Method:
        return find_method(self.name).model_validate(self.settings)


class SystemManifest(_Manifest):
    file = "system.json"
    hint = "Give a folder from a run's models/."

    method: MethodChoice
    tagger: str | None
    longest_source: int
    """In pieces. A longer line is translated in parts."""
    unlearned_tokens: list[str]
    beam: int = 5

    def vocabulary(self, subwords_folder: Path) -> Vocabulary:
        tokens = self.method.build().tokens
        return Vocabulary(Subwords.load(subwords_folder), tokens, self.unlearned_tokens)


class NameModelManifest(_Manifest):
    file = "name-model.json"
    hint = "Give a folder that `neint ne-translator train` wrote, or a model's name-model/."
