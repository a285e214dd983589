"""Steps that train and score name models with no sentence model around them."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from ne_translator.units import Units
from neint.engines import Setup
from neint.evaluation.provenance import environment
from neint.evaluation.results import NameModelScores, Results
from neint.experiment.graph import Output, Work, step
from neint.experiment.steps.learning import NAME_MODEL
from neint.experiment.steps.scores import RESULTS
from neint.experiment.steps.systems import load_training, save_training
from neint.experiment.steps.texts import NAMES
from neint.files.name_lists import load_names
from neint.languages import Pair
from neint.report import Report
from neint.translation.manifest import NameModelManifest
from neint.translation.name_model import (
    fit_name_model,
    open_name_model,
    score_name_model,
    usable_names,
)


@step(accelerated=True)
def train_alone(
    work: Work,
    *,
    train: Output,
    dev: Output,
    pair: Pair,
    units: Units,
    plain: bool,
    types: Sequence[str],
    setup: Setup,
) -> None:
    names, held_out = (usable_names(load_names(part / NAMES), types) for part in (train, dev))
    manifest, folder = NameModelManifest(pair=pair, setup=setup), work.folder / NAME_MODEL
    save_training(
        work,
        fit_name_model(
            names, held_out, folder, manifest, work.compute, work.progress, units=units, plain=plain
        ),
    )


@step(accelerated=True)
def score_alone(work: Work, *, trained: Output, test: Output, types: Sequence[str]) -> None:
    gold = usable_names(load_names(test / NAMES), types, 1, "The test list")
    scores = score_name_model(
        open_name_model(trained / NAME_MODEL, work.compute), gold, work.progress
    )
    training = load_training(trained)
    assert training
    (work.folder / "scores.json").write_text(
        json.dumps({**scores, "training": training.model_dump()})
    )


@step()
def report_alone(
    work: Work, *, scored: Mapping[str, Output], pair: Pair, run: dict[str, Any]
) -> None:
    rows = [
        NameModelScores(name=name, **json.loads((output / "scores.json").read_bytes()))
        for name, output in scored.items()
    ]
    run = run | environment()
    report = Report(
        Results(pair=str(pair), signatures={}, systems=[], tests=[], name_models=rows, run=run), []
    )
    for file in (RESULTS, "report.md"):
        report.save(work.folder / file)
