"""Says at the start how much there is to do, so that nobody begins a three-day run by accident."""

from collections.abc import Sequence

from neint.engines import Compute
from neint.engines.hardware import count_cores, count_gpus, describe
from neint.experiment.config import Config
from neint.experiment.graph import Step
from neint.experiment.inputs import Inputs
from neint.experiment.steps import names, systems, texts
from neint.system.name_model import name_setup

_LINES_TAGGED_A_SECOND = 1500
_CHARACTERS = 200
"""About the size of a name model's output layer."""


def forecast(steps: Sequence[Step], config: Config, inputs: Inputs, compute: Compute) -> list[str]:
    assert config.size and config.subwords
    trainings = [
        (s.arguments["setup"], config.subwords) for s in steps if s.function is systems.train
    ]
    if any(step.function is names.train_names for step in steps):
        training, engine = config.name_model.training, config.ne_engine or config.engine
        setup = name_setup(inputs.listed_names, config.size, training, engine, config.seed)
        trainings.append((setup, _CHARACTERS))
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
