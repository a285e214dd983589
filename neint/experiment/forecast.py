"""Says at the start how much there is to do, so that nobody begins a three-day run by accident."""

from collections.abc import Sequence

from neint.engines import Compute, Setup
from neint.engines.estimate import cpu_speed, training_seconds
from neint.experiment.executor import Cluster
from neint.experiment.graph import Step
from neint.experiment.local import LocalMachine
from neint.experiment.planner import Plan
from neint.experiment.steps import learning, name_models, steering, systems, texts
from neint.runtime.hardware import count_cores, describe
from neint.translation.name_model import name_setup

_LINES_TAGGED_A_SECOND = 3000
_TUNED_OUTPUTS = 8000
"""About how many tokens a fine-tuning's targets have."""
_CHARACTERS = 200
"""About the size of a name model's output layer."""


def forecast(steps: Sequence[Step], plan: Plan, cluster: Cluster, compute: Compute) -> list[str]:
    config = plan.config
    if config.translator:
        return _of_translating(steps)
    assert config.size
    trainings: list[tuple[Setup, int]] = []
    for step in steps:
        if step.function is systems.train:
            trainings.append((step.arguments["setup"], config.subwords or _TUNED_OUTPUTS))
        elif step.function is name_models.train_alone:
            trainings.append((step.arguments["setup"], _CHARACTERS))
        elif step.function is learning.train_names:
            training, engine = step.arguments["training"], step.arguments["engine"].engine
            trainings.append(
                (name_setup(plan.listed_names, config.size, training, engine, 0), _CHARACTERS)
            )
    tagged = [step.arguments for step in steps if step.function is texts.tag]
    lines = sum(shard["stop"] - shard["start"] for shard in tagged)
    if not trainings and not lines:
        return []
    updates = sum(setup.recipe.updates for setup, _ in trainings)
    work = f"{len(steps)} steps to run, with {lines:,} lines to tag and {updates:,} updates"
    if not isinstance(cluster, LocalMachine):  # this machine's speed says nothing about a cluster's
        return [f"{work}."]

    gpus = cluster.gpus
    times = [
        training_seconds(
            setup,
            outputs,
            gpus[0].operations_a_second if gpus else cpu_speed(setup.recipe, compute.threads),
        )
        for setup, outputs in trainings
    ]
    at_once = len(gpus) or max(1, count_cores() // compute.threads)
    seconds = lines / _LINES_TAGGED_A_SECOND / count_cores() + max([*times, sum(times) / at_once])
    return [f"{work}: roughly {_roughly(seconds)} on {gpus[0].name if gpus else describe('cpu')}."]


def _of_translating(steps: Sequence[Step]) -> list[str]:
    """Nothing tells how fast a translator is, or what it costs."""
    sources = [step.arguments["source"] for step in steps if step.function is steering.translate]
    if not sources:
        return []
    lines = sum(source.length for source in sources)
    return [
        f"{len(steps)} steps to run, with {lines:,} lines to translate for all systems and bounds. "
        "No text is sent twice."
    ]


def _roughly(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:.0f} {unit}"
    return "a minute"
