"""Says at the start how much there is to do, so that nobody begins a three-day run by accident."""

from collections.abc import Sequence

from neint.engines import Compute
from neint.engines.estimate import decoding_seconds, speed_of, training_seconds
from neint.experiment.executor import Cluster
from neint.experiment.graph import Step
from neint.experiment.local import LocalMachine
from neint.experiment.planner import Plan
from neint.experiment.steps import learning, name_models, steering, systems, texts, tuning
from neint.runtime.hardware import count_cores, describe
from neint.runtime.progress import roughly
from neint.translation.name_recipes import seconds_of, updates_of

_LINES_TAGGED_A_SECOND = 3000
_TUNED_OUTPUTS = 8000
"""About how many tokens a fine-tuning's targets have."""


def forecast(steps: Sequence[Step], plan: Plan, cluster: Cluster, compute: Compute) -> list[str]:
    config = plan.config
    if config.translator:
        return _of_translating(steps)
    setups = [step.arguments["setup"] for step in steps if step.function is systems.train]
    name_recipes = [
        step.arguments["recipe"]
        for step in steps
        if step.function in (name_models.train_alone, learning.train_names)
    ]
    tagged = [step.arguments for step in steps if step.function is texts.tag]
    lines = sum(shard["stop"] - shard["start"] for shard in tagged)
    if not (setups or name_recipes or lines):
        return []
    updates = sum(setup.recipe.updates for setup in setups)
    updates += sum(updates_of(recipe, plan.listed_names) for recipe in name_recipes)
    work = f"{len(steps)} steps to run, with {lines:,} lines to tag and {updates:,} updates"
    if not isinstance(cluster, LocalMachine):  # this machine's speed says nothing about a cluster's
        return [f"{work}."]

    gpus = cluster.gpus
    speed = gpus[0].operations_a_second if gpus else speed_of(compute)
    outputs = config.subwords or _TUNED_OUTPUTS
    times = [training_seconds(setup, outputs, speed) for setup in setups]
    times += [seconds_of(recipe, plan.listed_names, speed) for recipe in name_recipes]
    for step in steps:
        if step.function in (systems.decode, tuning.translate_untouched):
            model = step.arguments.get("system") or step.arguments["init"]
            beams = step.arguments["source"].length * config.beam
            times.append(decoding_seconds(model.setup, outputs, beams, speed))
    at_once = len(gpus) or max(1, count_cores() // compute.threads)
    seconds = lines / _LINES_TAGGED_A_SECOND / count_cores()
    seconds += max([*times, sum(times) / at_once])  # side by side, but no step is shared out
    return [f"{work}: roughly {roughly(seconds)} on {gpus[0].name if gpus else describe('cpu')}."]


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
