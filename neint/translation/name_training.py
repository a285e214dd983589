"""Training a name model on its own, from a name list or from parallel text."""

import math
import shutil
import time
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from statistics import median
from typing import Any

from ne_translator.engine import Progress, Validation, no_progress
from ne_translator.names import Name
from ne_translator.spelling import MIN_NAMES, hold_out, is_learnable
from ne_translator.units import Units
from neint.engines import Compute, check_engine, check_ready, runs_on_gpu
from neint.engines.estimate import speed_of
from neint.engines.sizes import SizeName, pick_size
from neint.files.bitext import holds_both_sides
from neint.files.given import Lines, Names, is_path
from neint.files.lines import StrPath
from neint.files.name_lists import read_names
from neint.languages import Pair
from neint.runtime.errors import UserError, unknown
from neint.runtime.hardware import DeviceChoice, count_cores, describe, pick_device
from neint.runtime.progress import roughly, say
from neint.runtime.ranges import MAX_SEED, MAX_UPDATES, check_range
from neint.text.labels import entity_type
from neint.text.sentence import ENTITY_TYPES
from neint.translation.manifest import check_unused
from neint.translation.name_recipes import (
    Kind,
    NameRecipe,
    Transformer,
    choose_kind,
    fit_name_model,
    joint_recipe,
    seconds_of,
)

_LONGEST_USUAL_PAIR = 70
"""Characters in both sides of a name list's median row."""
_SENTENCE_ENDS = tuple(".?!。？！؟।")
_MOST_NAMES_ENDING_SO = 0.5


def train_name_model(
    pairs: Names | Lines,
    target: Lines | None = None,
    *,
    pair: str,
    out: StrPath,
    dev: Names | None = None,
    kind: Kind | None = None,
    minutes: float | None = None,
    types: Sequence[str] = (),
    units: Units = "char",
    plain: bool = False,
    engine: str = "torch",
    size: SizeName | None = None,
    updates: int | None = None,
    seed: int = 13,
    device: DeviceChoice = "auto",
    encoding: str = "utf-8",
    progress: Progress = no_progress,
) -> list[Validation]:
    """Train a name model into the new folder `out`.

    `pairs` is a name list, or parallel text whose names are mined first: a TMX, a TSV, or a source
    with its `target`. `units`, `plain`, `engine`, `size` and `updates` ask for a Transformer. If
    it is interrupted, the same call goes on from the last checkpoint.
    """
    started, languages, out = time.monotonic(), Pair.parse(pair), Path(out)
    check_range("seed", seed, MAX_SEED, least=0)
    if updates is not None:
        check_range("updates", updates, MAX_UPDATES)
    if minutes is not None and not minutes > 0:
        raise UserError(f"minutes has to be more than 0, and is {minutes}.")
    engine = check_engine(engine)
    settings = {"units": units != "char", "plain": plain, "engine": engine != "torch"}
    kind = choose_kind(kind, "joint", of_transformer=settings | {"size": size, "updates": updates})
    check_unused(out)
    check_ready(engine)

    given = _names_in(pairs, target, languages, encoding, progress)
    names = usable_names(given, types, MIN_NAMES, _called(pairs))
    if dev is None:
        names, held_out = hold_out(names)
        say(f"No --dev: holding out {len(held_out):,} of the names.")
    else:
        held_out = usable_names(
            read_names(dev, languages, encoding=encoding), types, 1, _called(dev)
        )
    wants_gpu = kind != "quick" and runs_on_gpu(engine)
    compute = Compute(pick_device(device) if wants_gpu else "cpu", count_cores())
    recipe: NameRecipe = joint_recipe(kind, compute.device)
    if kind == "transformer":
        size = size or pick_size(compute.device, len(names))
        training = {"updates": updates} if updates else {}
        recipe = Transformer(engine=engine, size=size, units=units, plain=plain, training=training)
    seconds = 60 * minutes if minutes else math.inf
    expected = seconds_of(recipe, names, math.inf if kind == "quick" else speed_of(compute))
    say(
        f"Training a {kind} model on {len(names):,} names: "
        f"roughly {roughly(min(expected, seconds))} on {describe(compute.device)}."
    )

    # Only the same training finds this folder, and goes on from its checkpoint.
    work = sha256(repr((names, held_out, recipe, seed)).encode()).hexdigest()[:12]
    partial = out.resolve().with_name(f"{out.resolve().name}-{work}.partial")
    history = fit_name_model(
        names,
        held_out,
        partial,
        recipe,
        pair=languages,
        seed=seed,
        compute=compute,
        progress=progress,
        seconds=seconds - (time.monotonic() - started),
    )
    if out.exists():
        out.rmdir()
    shutil.move(partial, out)
    return history


def _names_in(
    source: Any, target: Lines | None, pair: Pair, encoding: str, progress: Progress
) -> list[Name]:
    """The names of a list, or those that are mined from parallel text."""
    if target is None:
        names = read_names(source, pair, encoding=encoding)
        is_bitext = is_path(source) and holds_both_sides(Path(source)) and _are_sentences(names)
        if not is_bitext:
            return names
    from neint.names.alignment import align

    say("Mining the names of the parallel text.")
    aligned = align(source, target, pair=pair.tag, encoding=encoding, progress=progress)
    mined = aligned.lexicon(progress=progress)
    found = dict.fromkeys(Name(*entry[:3]) for entry in mined.entries)
    found |= dict.fromkeys(Name(*guess[:3]) for guess in mined.guesses)
    return [name for name in found if pair.shares_script or not pair.needs_spelling(name.target)]


def _called(given: object) -> str:
    return str(given) if is_path(given) else "What was given"


def _are_sentences(rows: Sequence[Name]) -> bool:
    ended = sum(row.source.endswith(_SENTENCE_ENDS) for row in rows)
    usual = median(len(row.source) + len(row.target) for row in rows)
    return usual > _LONGEST_USUAL_PAIR or ended > _MOST_NAMES_ENDING_SO * len(rows)


def usable_names(
    names: Iterable[Name], types: Sequence[str], fewest: int = 0, where: str = ""
) -> list[Name]:
    """The names of the given types, or of all, that a model can learn."""
    wanted = sorted(map(_parse_type, types))
    kept = [name for name in names if is_learnable(name) and (not wanted or name.type in wanted)]
    sources = len({name.source for name in kept})
    if sources < fewest:
        kind = f"{' or '.join(wanted)} names".strip()
        raise UserError(f"{where} has {sources} {kind}, and at least {fewest} are needed.")
    return kept


def _parse_type(label: str) -> str:
    if type := entity_type(label):
        return type
    raise unknown("type", label.upper(), ENTITY_TYPES)
