"""Says at the start how much there is to do, so that nobody begins a three-day run by accident."""

from collections.abc import Sequence

from neint.engines import Compute
from neint.experiment.graph import Step
from neint.experiment.plan import Plan
from neint.experiment.steps import name_models, names, systems, texts
from neint.hardware import count_cores, count_gpus, describe
from neint.system.name_model import name_setup

_LINES_TAGGED_A_SECOND = 3000
_CHARACTERS = 200
"""About the size of a name model's output layer."""


def forecast(steps: Sequence[Step], plan: Plan, compute: Compute) -> list[str]:
    config = plan.config
    assert config.size
    trainings = []
    for step in steps:
        if step.function is systems.train:
            trainings.append((step.arguments["setup"], config.subwords or 0))
        elif step.function is name_models.train_alone:
            trainings.append((step.arguments["setup"], _CHARACTERS))
        elif step.function is names.train_names:
            training, engine = step.arguments["training"], step.arguments["engine"]
            trainings.append(
                (name_setup(plan.listed_names, config.size, training, engine, 0), _CHARACTERS)
            )
    tagged = [step.arguments for step in steps if step.function is texts.tag]
    lines = sum(shard["stop"] - shard["start"] for shard in tagged)
    if not trainings and not lines:
        return []
    updates = sum(setup.recipe.updates for setup, _ in trainings)
    work = f"{len(steps)} steps to run, with {lines:,} lines to tag and {updates:,} updates"
    if config.executor != "local":  # this machine's speed says nothing about the cluster's
        return [f"{work}."]

    seconds = lines / _LINES_TAGGED_A_SECOND / count_cores()
    if trainings:
        from neint.engines.estimate import training_seconds

        times = [training_seconds(setup, size, compute) for setup, size in trainings]
        at_once = count_gpus() if compute.device == "cuda" else count_cores() // compute.threads
        seconds += max(*times, sum(times) / max(1, at_once))
    return [f"{work}: roughly {_roughly(seconds)} on {describe(compute.device)}."]


def _roughly(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:.0f} {unit}"
    return "a minute"
