"""The JSON file that says what a model folder holds. Opening a folder runs none of its content."""

import json
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    field_serializer,
    field_validator,
    model_validator,
)

from neint.engines import Setup
from neint.languages import Language, Pair, parse_language
from neint.methods import find_method, registered_method
from neint.methods.base import Method
from neint.names.knowledge import NAME_FILES
from neint.runtime.errors import UserError
from neint.runtime.parts import Parts, find_damage, list_parts
from neint.runtime.ranges import MAX_BEAM
from neint.text.vocabulary import Vocabulary, load_subwords

FORMAT = 2
"""Format 1 has no `parts` and no `digest`."""
_CODES = TypeAdapter(tuple[str, str])


class _Manifest(BaseModel):
    file: ClassVar[str]
    hint: ClassVar[str]

    format: int = Field(default=FORMAT, ge=1)
    pair: Pair
    parts: Parts = {}
    """All the other files of the folder."""
    digest: str = ""
    """A hash of this file's other fields."""

    @field_validator("pair", mode="plain")
    @classmethod
    def _parse_pair(cls, codes: Any) -> Pair:
        if isinstance(codes, Pair):
            return codes
        source, target = _CODES.validate_python(codes)
        return Pair(parse_language(source), parse_language(target))

    @field_serializer("pair")
    def _write_pair(self, pair: Pair) -> list[str]:
        return [language.tag for language in pair]

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the manifest of a folder that is whole, and refuse any other."""
        manifest = cls.read(folder)
        if damage := next(manifest._damage(folder), None):
            raise UserError(f"The model {folder} is damaged: {damage} Copy it again from its run.")
        return manifest

    @classmethod
    def read(cls, folder: Path) -> Self:
        """The manifest alone, with no look at the other files."""
        path = folder / cls.file
        if not path.is_file():
            raise UserError(f"{folder} has no {cls.file}. {cls.hint}")
        try:
            if _Versioned.model_validate_json(text := path.read_bytes()).format > FORMAT:
                raise UserError(f"{folder} was written by a later neint. Upgrade to open it.")
            manifest = cls.model_validate_json(text)
        except ValidationError as error:
            raise UserError(f"{path} is damaged: {error.errors()[0]['msg']}.") from error
        manifest._check_usable(path)
        is_signed = manifest.format > 1 or manifest.digest
        if is_signed and manifest.digest != _digest(json.loads(text)):
            raise UserError(f"{path} has changed since it was written. Copy it again from its run.")
        return manifest

    def save(self, folder: Path) -> None:
        """Call this last, since it lists what the folder holds."""
        self.parts = list_parts(folder, without=self.file)
        self.digest = _digest(self.model_dump(mode="json"))
        (folder / self.file).write_text(self.model_dump_json(indent=2), encoding="utf-8")

    def _check_usable(self, path: Path) -> None:
        """Refuse what this installation has no code for."""

    def _damage(self, folder: Path) -> Iterator[str]:
        if self.format == 1:
            yield from self._damage_to_format_1(folder)
            return
        if damage := find_damage(folder, self.parts):
            yield damage
        listed = {name.partition("/")[0] for name in self.parts}
        for name in NAME_FILES:
            if name not in listed and (folder / name).exists():
                yield f"{folder / name} is no part of it."

    def _damage_to_format_1(self, folder: Path) -> Iterator[str]:
        raise NotImplementedError


def _digest(fields: dict[str, Any]) -> str:
    """The tagger is left out, since it has a check of its own, and --ner can replace it."""
    signed = {key: value for key, value in fields.items() if key not in ("digest", "tagger")}
    return sha256(json.dumps(signed, sort_keys=True).encode()).hexdigest()


def check_unused(folder: Path) -> None:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UserError(f"{folder} is in use. Give --out a new folder.")


def check_pair(given: str | None, own: Pair, folder: Path) -> None:
    if given and not all(map(Language.is_written_as, Pair.parse(given), own)):
        raise UserError(f"{folder} translates {own}, not {given}.")


class _Versioned(BaseModel):
    format: int


class MethodChoice(BaseModel):
    """A method by name, with all its settings."""

    model_config = ConfigDict(frozen=True)

    name: str
    settings: dict[str, Any]
    version: int
    _registered: type[Method] | None = None
    """A class that only the caller knows. It goes with this to the workers."""

    def model_post_init(self, context: Any) -> None:
        self._registered = registered_method(self.name)

    def implementation(self) -> type[Method]:
        return self._registered or find_method(self.name)

    def build(self) -> Method:
        return self.implementation().model_validate(self.settings)

    def check_installed(self, path: Path) -> None:
        """`path` is the manifest that names it."""
        installed = self.implementation().version
        if self.version != installed:
            raise UserError(
                f"{path} is for version {self.version} of the method {self.name}, and this is "
                f"version {installed}. Install that version, or train the model again."
            )
        try:
            self.build()
        except ValidationError as error:
            reason = error.errors()[0]["msg"]
            raise UserError(f"{path} has settings that {self.name} refuses: {reason}.") from error


class SystemManifest(_Manifest):
    file = "system.json"
    hint = "Give a folder from a run's models/."

    setup: Setup
    method: MethodChoice
    tagger: str | None
    longest_source: int = Field(ge=1)
    """In pieces. A longer line is translated in parts."""
    unlearned_tokens: list[str]
    beam: int = Field(default=5, ge=1)

    @model_validator(mode="after")
    def _migrate(self) -> Self:
        if self.format == 1 and self.method.name == "hybrid":
            self.method = self.method.model_copy(update={"settings": {"keeps_spaces": False}})
        return self

    def vocabulary(self, subwords_folder: Path) -> Vocabulary:
        tokens = self.method.build().tokens
        return Vocabulary(load_subwords(subwords_folder), tokens, self.unlearned_tokens)

    def _check_usable(self, path: Path) -> None:
        self.setup.implementation()
        self.method.check_installed(path)

    def _damage_to_format_1(self, folder: Path) -> Iterator[str]:
        from neint.translation.format_1 import damage_to_system

        method = self.method.build()
        yield from damage_to_system(folder, self.setup, method, self.pair, self.unlearned_tokens)
        if (folder / "name-model").exists():
            NameModelManifest.load(folder / "name-model")


class SteeredManifest(_Manifest):
    """Of a system around a translator that was not trained. The folder holds only its names."""

    file = "translator.json"
    hint = SystemManifest.hint

    format: int = Field(default=FORMAT, ge=2)
    translator: str | None
    """As the user would name it. None is a Python function."""
    url: str | None
    method: MethodChoice
    tagger: str | None
    beam: int = Field(ge=1, le=MAX_BEAM)

    def _check_usable(self, path: Path) -> None:
        self.method.check_installed(path)


def manifest_kind(folder: Path) -> type[SystemManifest] | type[SteeredManifest]:
    return SteeredManifest if (folder / SteeredManifest.file).exists() else SystemManifest


class NameModelManifest(_Manifest):
    file = "name-model.json"
    hint = "Give a folder that `neint ne-translator train` wrote, or a model's name-model/."

    setup: Setup | None
    """Of a Transformer. A joint model has none."""

    def _check_usable(self, path: Path) -> None:
        if self.setup:
            self.setup.implementation()
        elif self.format == 1:
            raise UserError(f"{path} is damaged: it names no engine.")

    def _damage_to_format_1(self, folder: Path) -> Iterator[str]:
        from neint.translation.format_1 import damage_to_name_model

        assert self.setup
        return damage_to_name_model(folder, self.setup)
