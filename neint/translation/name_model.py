"""The NE translator on its own: training, translating and scoring, from users' files."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from ne_translator import metrics, model
from ne_translator.engine import Progress, Validation, no_progress
from ne_translator.names import Name, normalise
from ne_translator.ranking import copy_of
from ne_translator.translator import Candidate, NameTranslator
from ne_translator.units import Units
from neint.engines import Compute, Setup, check_engine, check_ready, runs_on_gpu
from neint.engines.sizes import NAME_SIZES, SizeName, pick_size
from neint.files.lines import StrPath
from neint.files.name_lists import read_names
from neint.languages import Pair
from neint.names.dictionary import Dictionary
from neint.runtime.errors import UserError, unknown
from neint.runtime.hardware import DeviceChoice, count_cores, pick_device
from neint.runtime.progress import say
from neint.runtime.ranges import MAX_BEAM, MAX_SEED, MAX_UPDATES, check_range
from neint.text.labels import entity_type
from neint.text.sentence import ENTITY_TYPES
from neint.translation.manifest import NameModelManifest, check_unused

_RANKED_CANDIDATES = 10
"""As many as the NEWS task's mean reciprocal rank looks at."""


def train_name_model(
    pairs: StrPath,
    *,
    pair: str,
    out: StrPath,
    dev: StrPath | None = None,
    units: Units = "char",
    plain: bool = False,
    types: Sequence[str] = (),
    engine: str = "torch",
    size: SizeName | None = None,
    updates: int | None = None,
    seed: int = 13,
    device: DeviceChoice = "auto",
    encoding: str = "utf-8",
    progress: Progress = no_progress,
) -> list[Validation]:
    """Train a character model on a name list, into the new folder `out`.

    If it is interrupted, the same call goes on from the last checkpoint.
    """
    languages, out = Pair.parse(pair), Path(out)
    check_range("seed", seed, MAX_SEED, least=0)
    if updates is not None:
        check_range("updates", updates, MAX_UPDATES)
    check_unused(out)
    check_ready(engine)

    def read(path: StrPath, fewest: int) -> list[Name]:
        return usable_names(
            read_names(path, languages, encoding=encoding), types, fewest, str(path)
        )

    names = read(pairs, model.MIN_NAMES)
    if dev is None:
        names, held_out = model.hold_out(names)
        say(f"No --dev: holding out {len(held_out):,} of the names.")
    else:
        held_out = read(dev, 1)
    compute = Compute(pick_device(device) if runs_on_gpu(engine) else "cpu", count_cores())
    size = size or pick_size(compute.device, len(names))
    setup = name_setup(names, size, {"updates": updates} if updates else {}, engine, seed)
    say(f"Training size {size} for {setup.recipe.updates:,} updates on {len(names):,} names.")

    work = sha256(repr((names, held_out, units, plain, setup)).encode()).hexdigest()[:12]
    partial = out.resolve().with_name(f"{out.resolve().name}-{work}.partial")
    manifest = NameModelManifest(pair=languages, setup=setup)
    history = fit_name_model(
        names, held_out, partial, manifest, compute, progress, units=units, plain=plain
    )
    if out.exists():
        out.rmdir()
    shutil.move(partial, out)
    return history


def usable_names(
    names: Iterable[Name], types: Sequence[str], fewest: int = 0, where: str = ""
) -> list[Name]:
    """The names of the given types, or of all, that a model can learn."""
    wanted = sorted(map(_parse_type, types))
    kept = [
        name for name in names if model.is_learnable(name) and (not wanted or name.type in wanted)
    ]
    if len({name.source for name in kept}) < fewest:
        kind = f"{' or '.join(wanted)} names".strip()
        raise UserError(f"{where} has {len(kept)} {kind}, and at least {fewest} are needed.")
    return kept


def _parse_type(label: str) -> str:
    if type := entity_type(label):
        return type
    raise unknown("type", label.upper(), ENTITY_TYPES)


def name_setup(
    names: Sequence[Name], size: SizeName, overrides: Mapping[str, Any], engine: str, seed: int
) -> Setup:
    recipe = NAME_SIZES[size].fit(sum(len(name.target) + 1 for name in names), overrides)
    return Setup(engine=check_engine(engine), recipe=recipe, seed=seed)


def fit_name_model(
    names: Sequence[Name],
    dev: Sequence[Name],
    folder: Path,
    manifest: NameModelManifest,
    compute: Compute,
    progress: Progress,
    *,
    units: Units,
    plain: bool,
) -> list[Validation]:
    engine = manifest.setup.start(compute)
    history = model.train(names, dev, folder, engine, units=units, plain=plain, progress=progress)
    manifest.save(folder)
    return history


def open_name_model(folder: Path, compute: Compute) -> model.NameModel:
    return model.NameModel(folder, NameModelManifest.load(folder).setup.start(compute))


def translate_names(
    folder: StrPath,
    names: Iterable[str],
    *,
    nbest: int = 1,
    dictionary: StrPath | None = None,
    device: DeviceChoice = "auto",
    encoding: str = "utf-8",
    progress: Progress = no_progress,
) -> list[list[Candidate]]:
    """Each name's candidates, the best first: those in `dictionary`, then the model's.

    A name may be followed by a tab and its type.
    """
    check_range("nbest", nbest, MAX_BEAM)
    pair = NameModelManifest.read(Path(folder)).pair
    listed = Dictionary.read(dictionary, pair, encoding)
    translator = NameTranslator(
        {"dictionary": listed},
        open_name_model(Path(folder), Compute(pick_device(device), count_cores())),
        lambda name: pair.shares_script or pair.needs_spelling(name),
    )
    columns = (name.partition("\t") for name in names)
    asked = [(normalise(name), entity_type(label.strip())) for name, _, label in columns]
    banned = [{one.target for one in listed.entries(name).forbidden} for name, _ in asked]
    spare = max(map(len, banned), default=0)
    found = translator.translate(asked, nbest=nbest + spare, progress=progress)
    return [
        [one for one in candidates if one.text not in forbidden][:nbest] or [copy_of(name)]
        for (name, _), candidates, forbidden in zip(asked, found, banned, strict=True)
    ]


def evaluate_name_model(
    folder: StrPath,
    pairs: StrPath,
    *,
    device: DeviceChoice = "auto",
    encoding: str = "utf-8",
    progress: Progress = no_progress,
) -> metrics.Scores:
    """Score the model's ten best spellings of each source in a name list."""
    gold = read_names(pairs, NameModelManifest.read(Path(folder)).pair, encoding=encoding)
    opened = open_name_model(Path(folder), Compute(pick_device(device), count_cores()))
    return score_name_model(opened, gold, progress)


def score_name_model(
    opened: model.NameModel, gold: Sequence[Name], progress: Progress
) -> metrics.Scores:
    sources = {name.source: name.type for name in reversed(gold)}
    found = opened.candidates([*sources.items()], nbest=_RANKED_CANDIDATES, progress=progress)
    return metrics.score(gold, dict(zip(sources, found, strict=True)))
