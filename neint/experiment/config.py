"""A comparison's settings. docs/configuration.md describes each."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from secrets import token_hex
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)

from ne_translator.units import Units
from neint.backends.function import LinesToLines
from neint.engines import check_engine
from neint.engines.recipe import Recipe
from neint.engines.sizes import ARCHITECTURE, SizeName
from neint.files.bitext import holds_both_sides, pair_of_files
from neint.files.limits import TEST_SET
from neint.languages import Pair
from neint.methods import find_method
from neint.names.pairing import Aligner, Pairing
from neint.ner.noise import Noise
from neint.runtime.errors import UserError, unknown
from neint.runtime.hardware import DeviceChoice
from neint.runtime.ranges import (
    MAX_BEAM,
    MAX_COUNT,
    MAX_SEED,
    MAX_SUBWORDS,
    MAX_THREADS,
    MAX_UPDATES,
)
from neint.translation.manifest import MethodChoice
from neint.translation.name_recipes import Kind, NameRecipe, Transformer, choose_kind, joint_recipe

_DEFAULT_METHODS = ("factors", "inline", "tagreplace", "hybrid")
_UNTRAINED_METHODS = ("inline", "tagreplace", "hybrid")
_TRAINING_SETTINGS = (
    "init", "size", "updates", "subwords", "training", "seeds", "engine", "ne_engine",
    "name_models",
)  # fmt: skip
_NEW_MODEL_SETTINGS = ("subwords", "engine", "name_models")
UNTOUCHED = "untouched"
"""The row of the model that the systems are fine-tuned from."""
FUNCTION = "function:"
"""A translator's name starts so if it was a Python function."""
_FILE_NAME = re.compile(r"\w[\w.+-]*")
_MAX_DEMO_LINES = 10**7
_BOUND_SUFFIXES = ("-unk", "-oracle")


def _check_keys(settings: Mapping[str, Any], model: type[BaseModel], kind: str = "setting") -> None:
    for key in settings:
        if key not in model.model_fields:
            raise unknown(kind, str(key), model.model_fields)


def _recipe_changes(changes: dict[str, Any]) -> dict[str, Any]:
    _check_keys(changes, Recipe, "training setting")
    return changes


def _listed(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _one_corpus(value: Any) -> Any:
    return [value] if isinstance(value, str | Path) else value


def _corpora(value: Any) -> Any:
    """A flat list is the files of one corpus, unless each of them holds both sides."""
    is_flat = isinstance(value, list | tuple) and all(isinstance(one, str | Path) for one in value)
    groups = [value] if is_flat and value else _one_corpus(value)
    corpora = []
    for files in map(_one_corpus, groups):
        is_several = all(holds_both_sides(Path(str(file))) for file in files)
        corpora += [[file] for file in files] if is_several else [files]
    return corpora


def _numbers(value: Any) -> Any:
    return [value] if isinstance(value, int) else _listed(value)


def _links_file(value: Any) -> Any:
    return {"file": value} if isinstance(value, str | Path) else value


def _path_as_text(value: Any) -> Any:
    return str(value) if isinstance(value, Path) else value


def _file_name(name: str) -> str:
    if not _FILE_NAME.fullmatch(name):
        raise UserError(f"'{name}' will name a file: use only letters, digits and . _ + -")
    return name


Files = Annotated[tuple[Path, ...], BeforeValidator(_one_corpus), Field(min_length=1)]
"""A source and its targets, or one file that holds both sides."""
FileName = Annotated[str, AfterValidator(_file_name)]
RecipeChanges = Annotated[dict[str, Any], AfterValidator(_recipe_changes)]
EngineName = Annotated[str, AfterValidator(check_engine)]


class _Settings(BaseModel):
    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, settings: Any) -> Any:
        if isinstance(settings, Mapping):
            _check_keys(settings, cls)
        return settings


class DemoSettings(_Settings):
    pairs: int = Field(default=10_000, ge=100, le=_MAX_DEMO_LINES)
    test_lines: PositiveInt = Field(default=400, le=TEST_SET.lines)


class NameModelSettings(_Settings):
    kind: Kind | None = None
    units: Units = "char"
    plain: bool = False
    training: RecipeChanges = {}

    def chosen_kind(self, engine: str, default: Kind) -> Kind:
        given = {"units": self.units != "char", "plain": self.plain, "training": self.training}
        is_outside = engine != "torch" and self.kind is None
        return choose_kind(self.kind, default, of_transformer=given | {"engine": is_outside})

    def recipe(self, engine: str, size: SizeName) -> NameRecipe:
        """The recipe that these settings describe. Their `kind` must have been chosen."""
        assert self.kind
        if self.kind != "transformer":
            return joint_recipe(self.kind, "cpu" if size == "tiny" else "cuda")
        return Transformer(
            engine=engine, size=size, **self.model_dump(include={"units", "plain", "training"})
        )


class NameModelVariant(NameModelSettings):
    types: Annotated[list[str], BeforeValidator(_listed)] = []


class SystemChoice(NamedTuple):
    method: MethodChoice
    noise: Noise | None
    """Errors to add to the entities of the training sources."""


class GivenLinks(_Settings):
    file: Path
    tokenized: Files | None = None


class SlurmSettings(BaseModel):
    """Any further key goes to dask-jobqueue's `SLURMCluster`."""

    model_config = ConfigDict(frozen=True, extra="allow")

    jobs: PositiveInt = Field(default=1, le=MAX_THREADS)
    gpus: bool = False
    cores: PositiveInt = 4
    memory: str = "32GB"
    walltime: str = "24:00:00"
    host: str | None = None


class DaskSettings(_Settings):
    scheduler: str | None = None
    slurm: SlurmSettings | None = None


class Config(_Settings):
    pair: str | None = None
    train: Annotated[list[Files], BeforeValidator(_corpora)] = []
    dev: Files | None = None
    test: dict[FileName, Files] = {}
    max_pairs: PositiveInt | None = Field(default=None, le=MAX_COUNT)
    dictionary: Path | None = None
    names: Path | None = None
    oracle: Path | None = None
    variants: Path | None = None
    outputs: dict[str, Path | dict[str, Path]] = {}
    links: Annotated[GivenLinks | None, BeforeValidator(_links_file)] = None
    encoding: str = "utf-8"
    demo: DemoSettings | None = None

    init: Annotated[str | None, BeforeValidator(_path_as_text)] = None
    translator: Annotated[str | None, BeforeValidator(_path_as_text)] = None
    url: str | None = None
    _function: LinesToLines | None = None

    methods: Annotated[list[str] | None, BeforeValidator(_listed)] = None
    systems: dict[FileName, dict[str, Any]] = {}
    name_models: dict[FileName, NameModelVariant] = {}
    ner: str | None = None
    second_ner: str | None = None
    pairing: Pairing = "links"
    aligner: Aligner = "builtin"

    size: SizeName | None = None
    updates: PositiveInt | None = Field(default=None, le=MAX_UPDATES)
    subwords: int | None = Field(default=None, ge=300, le=MAX_SUBWORDS)
    max_pieces: int = Field(default=120, ge=4, le=400)
    training: RecipeChanges = {}
    name_model: NameModelSettings = NameModelSettings()
    beam: PositiveInt = Field(default=5, le=MAX_BEAM)
    seeds: Annotated[
        list[Annotated[int, Field(ge=0, le=MAX_SEED)]],
        BeforeValidator(_numbers),
        AfterValidator(lambda seeds: [*dict.fromkeys(seeds)]),
        Field(min_length=1),
    ] = [13]
    engine: EngineName = "torch"
    ne_engine: EngineName | None = None

    device: DeviceChoice = "auto"
    threads: PositiveInt | None = Field(default=None, le=MAX_THREADS)
    executor: Literal["local", "dask"] = "local"
    dask: DaskSettings = DaskSettings()

    @field_validator("test", mode="before")
    @classmethod
    def _name_test_sets(cls, tests: Any) -> Any:
        """Given as a list, test sets are named after their source files."""
        if isinstance(tests, Mapping):
            return tests
        named: dict[str, Any] = {}
        for files in _corpora(tests):
            stem = re.sub(r"[^\w+-]+", "-", Path(files[0]).name.partition(".")[0]).strip("+-")
            name = stem or "test"
            named[f"{name}-{len(named) + 1}" if name in named else name] = files
        return named

    @model_validator(mode="after")
    def _links_need_their_words(self) -> Self:
        if self.links and self.pairing == "joined":
            raise UserError("Given links count words, not joined entities. Set pairing to links.")
        return self

    @model_validator(mode="after")
    def _a_translator_is_not_trained(self) -> Self:
        if self.url and not self.translator:
            raise UserError("--url is the address of a --translator. Name one.")
        if self.translator and (key := next(self._changed(_TRAINING_SETTINGS), None)):
            raise UserError(f"The setting {key} is for training, and --translator trains none.")
        return self

    @model_validator(mode="after")
    def _a_trained_model_keeps_its_shape(self) -> Self:
        if self.init:
            sizes = (f"training.{key}" for key in self.training if key in ARCHITECTURE)
            if key := next(chain(self._changed(_NEW_MODEL_SETTINGS), sizes), None):
                raise UserError(f"The setting {key} is for a new model. With --init, leave it out.")
            if UNTOUCHED in (*self.systems, *self.outputs):
                raise UserError(f"With --init, {UNTOUCHED} is that model's row. Rename yours.")
        return self

    def _changed(self, keys: Iterable[str]) -> Iterator[str]:
        return (key for key in keys if getattr(self, key) != type(self).model_fields[key].default)

    @classmethod
    def parse(cls, settings: Mapping[str, Any]) -> Self:
        """A function gets a new name each time, since nothing tells that it is the same one."""
        function = settings.get("translator") if callable(settings.get("translator")) else None
        named = {"translator": f"{FUNCTION}{token_hex(8)}"} if function else {}
        try:
            config = cls.model_validate({**settings, **named})
        except ValidationError as error:
            raise invalid(error) from error
        config._function = function
        return config

    @property
    def function(self) -> LinesToLines | None:
        return self._function

    @property
    def name_model_engine(self) -> str:
        return self.ne_engine or self.engine

    def languages(self) -> Pair:
        """The pair as given, or else as the names of files such as `train.en.gz` say."""
        if self.pair:
            return Pair.parse(self.pair)
        corpora = self.train or [files[:2] for files in self.test.values()]
        return pair_of_files(corpora[0] if corpora else ())

    def chosen_systems(self) -> dict[str, SystemChoice]:
        """The systems to compare, by name, the baseline first."""
        usual = _UNTRAINED_METHODS if self.translator else _DEFAULT_METHODS
        listed: Iterable[str] | None = self.methods
        if listed is None:
            listed = self.systems or usual
        names = [name if name in self.systems else name.lower() for name in listed]
        for name in self.outputs:
            if name in ("baseline", *names) or name.endswith(_BOUND_SUFFIXES):
                raise UserError(f"outputs.{name} has the name of a system or a bound. Rename it.")
        return {name: self._choose(name) for name in ("baseline", *names)}

    def filling_systems(self) -> list[str]:
        """Those that write names in, and so obey a dictionary and have bounds."""
        methods = {name: one.method.build() for name, one in self.chosen_systems().items()}
        if self.translator:
            return [name for name, method in methods.items() if method.carriage().carriers]
        return [name for name, method in methods.items() if method.needs.filling]

    def _choose(self, system: str) -> SystemChoice:
        settings = dict(self.systems.get(system, {}))
        name = str(settings.pop("method", system)).lower()
        noise = settings.pop("noise", None)
        if system.endswith(_BOUND_SUFFIXES):
            raise UserError(f"'{system}' is a bound's name. Bounds come with their system.")
        if system == "baseline" and name != system:
            raise UserError("The system named baseline must use the baseline method.")
        kind = find_method(name)
        _check_keys(settings, kind, f"{name} setting")
        try:
            dumped = kind.model_validate(settings).model_dump(mode="json")
            method = MethodChoice(name=name, settings=dumped, version=kind.version)
            return SystemChoice(method, Noise.model_validate(noise) if noise else None)
        except ValidationError as error:
            raise invalid(error, f"systems.{system}") from error


def invalid(error: ValidationError, within: str = "") -> UserError:
    first = error.errors()[0]
    place = ".".join(str(part) for part in (within, *first["loc"]) if part != "")
    return UserError(f"The setting {place} is wrong: {first['msg']}.")
