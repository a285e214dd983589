"""Steps that train and score name models with no sentence model around them."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from neint.evaluation.provenance import environment
from neint.evaluation.results import NameModelScores, Results
from neint.experiment.graph import Output, Work, step
from neint.experiment.steps.learning import NAME_MODEL, has_a_network
from neint.experiment.steps.scores import RESULTS
from neint.experiment.steps.systems import load_training, save_training
from neint.experiment.steps.texts import NAMES
from neint.files.name_lists import load_names
from neint.languages import Pair
from neint.report import Report
from neint.translation.name_model import open_name_model, score_name_model
from neint.translation.name_recipes import NameRecipe, fit_name_model
from neint.translation.name_training import usable_names

REPORTS = (RESULTS, "report.md")


@step(accelerated=has_a_network)
def train_alone(
    work: Work,
    *,
    train: Output,
    dev: Output,
    pair: Pair,
    types: Sequence[str],
    recipe: NameRecipe,
    seed: int,
) -> None:
    names, held_out = (usable_names(load_names(part / NAMES), types) for part in (train, dev))
    folder, compute, progress = work.folder / NAME_MODEL, work.compute, work.progress
    history = fit_name_model(
        names, held_out, folder, recipe, pair=pair, seed=seed, compute=compute, progress=progress
    )
    save_training(work, history)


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
    for file in REPORTS:
        report.save(work.folder / file)
