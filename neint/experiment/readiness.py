"""Finds out before any work where the steps will run, and that they will have their tools."""

from collections.abc import Sequence
from pathlib import Path

from neint.engines import Compute, check_ready, runs_on_gpu
from neint.experiment.config import Config
from neint.experiment.executor import Cluster
from neint.experiment.graph import Step
from neint.experiment.local import LocalMachine
from neint.experiment.steps import learning, name_models, systems, texts
from neint.experiment.survey import usable_gpus
from neint.names.pairing import find_program
from neint.ner import make_ready
from neint.runtime.errors import UserError


def open_cluster(config: Config, folder: Path) -> tuple[Cluster, Compute]:
    """The executor's machines, and what a training gets on them."""
    if config.device == "cuda" and not runs_on_gpu(config.engine):
        raise UserError(f"The device is set to cuda, but {config.engine} uses no GPU.")
    choice = config.device if runs_on_gpu(config.engine) else "cpu"
    if config.executor == "dask":
        cluster = _dask_cluster(config, folder)
        if choice == "cuda" and cluster.device == "cpu":
            raise UserError("The device is set to cuda, but no worker has the resource GPU.")
    else:
        trainings = len(config.name_models) or len(config.chosen_systems()) * len(config.seeds)
        cluster = LocalMachine(trainings, usable_gpus(choice))
    device = "cpu" if choice == "cpu" else cluster.device
    return cluster, Compute(device, config.threads or cluster.threads)


def _dask_cluster(config: Config, folder: Path) -> Cluster:
    if (config.dask.scheduler is None) == (config.dask.slurm is None):
        raise UserError(
            "The dask executor needs either --set dask.scheduler=tcp://HOST:PORT, "
            "or Slurm settings such as --set dask.slurm.jobs=4."
        )
    try:
        from neint.experiment.dask import DaskCluster
    except ImportError as error:
        raise UserError("Dask is an extra. In neint's folder: pip install '.[dask]'") from error
    return DaskCluster(config.dask, folder)


def check_tools(steps: Sequence[Step], config: Config) -> None:
    """Fetch the taggers that the steps need, and refuse to start without an engine or aligner."""
    functions = {step.function for step in steps}
    if functions & {systems.train, systems.decode}:
        check_ready(config.engine)
    if functions & {learning.train_names, name_models.train_alone}:
        check_ready(config.name_model_engine)
    if functions & {learning.link, learning.align_test}:
        find_program(config.aligner)
    for tagger in {step.arguments["tagger"].value for step in steps if step.function is texts.tag}:
        make_ready(tagger)
