"""Running a comparison, resuming it, and asking for its bounds."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from neint.evaluation.results import Results
from neint.experiment.config import Config, Files
from neint.experiment.config_files import data_files, dump_config, load_config
from neint.experiment.executor import Tally, run_here, run_steps
from neint.experiment.folder import CONFIG, RunFolder
from neint.experiment.forecast import forecast
from neint.experiment.given import with_files
from neint.experiment.graph import STAGES, Graph, Output
from neint.experiment.name_plan import plan_name_models
from neint.experiment.planner import Plan
from neint.experiment.readiness import check_tools, open_cluster
from neint.experiment.steps import scores
from neint.experiment.training_plan import plan_systems
from neint.experiment.translator_plan import plan_translator
from neint.experiment.trust import check_trusted, remember_cluster, remember_run
from neint.files.given import Names
from neint.files.lines import StrPath
from neint.files.name_lists import read_names, save_names
from neint.ner.choices import paths_in, split_choices
from neint.runtime.errors import UserError, unknown
from neint.runtime.hardware import Device
from neint.runtime.progress import say, warn

_WHERE_IT_RUNS = {"dask", "device", "executor", "threads"}
"""Settings that change where an experiment runs, and not what it is."""


@dataclass(frozen=True)
class Run:
    folder: Path
    steps: list[str]
    """The steps that ran or, in a dry run, would."""
    results: Results | None
    """None if the run stopped before its report."""


def compare(
    config: StrPath | None = None,
    *,
    out: StrPath | None = None,
    until: str | None = None,
    dry_run: bool = False,
    **settings: Any,
) -> Run:
    """Train a baseline and each method on one corpus, and score them on names and BLEU.

    `config` is a preset's name or a YAML file, and `settings` override its keys, as in
    `compare(pair="en-de", train=("train.en", "train.de"), methods=["factors"])`. With no data, it
    runs the demo. With `init`, every system is fine-tuned from that model. With `translator`,
    nothing is trained, and the methods take names through that one. Steps that the folder `out`
    already holds are not run again.
    """
    with TemporaryDirectory() as scratch:
        loaded = load_config(config, with_files(settings, Path(scratch)))
        if not dry_run:
            remember_cluster(loaded)
        return _run(loaded, out, until, dry_run)


def resume(
    run: StrPath,
    *,
    until: str | None = None,
    dry_run: bool = False,
    trust: bool = False,
    **settings: Any,
) -> Run:
    """Go on with a run from its own settings and copies of its data, here or on another machine.

    `settings` override the run's, as `device="cpu"` or `executor="dask"` would. Someone else's
    run may ask for what could run code, such as a tagger of its own. That needs `trust`.
    """
    folder = _open(run)
    if settings.keys() <= _WHERE_IT_RUNS and (results := _earlier_results(folder)):
        return Run(folder.path, [], None if dry_run else results)
    with TemporaryDirectory() as scratch:
        config = _config_of(folder, with_files(settings, Path(scratch)), trust)
        return _run(config, run, until, dry_run)


def bounds(
    run: StrPath, *, oracle: Names | None = None, encoding: str = "utf-8", trust: bool = False
) -> Results:
    """A run's baseline, the systems that fill in names, and their UNK and oracle bounds.

    `oracle` is a name list to use in place of the names found by aligning the test set.
    `trust` is as for `resume`.
    """
    folder = _open(run)
    results = _earlier_results(folder) if oracle is None else None
    runs_nothing = results is not None
    config = _config_of(folder, {}, trust or runs_nothing)
    filled = config.filling_systems()
    if not filled:
        methods = ",".join([*config.chosen_systems(), "tagreplace"])
        raise UserError(
            f"No system in {run} fills in names. Add one: "
            f"neint resume {run} --set methods={methods}"
        )
    with TemporaryDirectory() as scratch:
        if oracle is not None:  # the run's own files are UTF-8, whatever this one is
            names = read_names(oracle, config.languages(), encoding=encoding)
            save_names(recoded := Path(scratch, "oracle.tsv"), names)
            config = config.model_copy(update={"oracle": recoded})
        results = results or _run(config, run, "report", dry_run=False).results
    assert results is not None
    results.systems = [s for s in results.systems if s.bound or s.name in ("baseline", *filled)]
    return results


def _open(run: StrPath) -> RunFolder:
    folder = RunFolder(Path(run))
    if not folder.is_run:
        raise UserError(f"{run} is not a run. Give the folder that `neint compare` had as --out.")
    folder.check_format()
    return folder


def _earlier_results(folder: RunFolder) -> Results | None:
    """The results of a run that an earlier release finished. Resuming would train it all again."""
    if results := folder.results_of_format_1():
        say(
            "These results are from an earlier release of neint. To make them again with this one: "
            f"neint compare --config {folder.path / CONFIG} --out {folder.path}"
        )
    return results


def _config_of(folder: RunFolder, overrides: Mapping[str, Any], trust: bool) -> Config:
    folder.check_config()
    if not trust:
        check_trusted(load_config(folder.path / CONFIG, {}), folder.path, overrides)
    return load_config(folder.path / CONFIG, overrides)


def _check_copies(config: Config) -> None:
    """Refuse a damaged copy of a user's file: it is the one thing that a run cannot make again."""
    taggers = [name for one in (config.ner, config.second_ner) for _, name in split_choices(one)]
    paths = [path for _, path in data_files(config)]
    paths += [path for tagger in taggers for path in paths_in(tagger)]
    for copy in dict.fromkeys(path.parent for path in paths):
        if copy.parts[-3:-1] == ("steps", "read") and (damage := Output(copy).damage()):
            raise UserError(
                f"The run's copy of its data is damaged: {damage} Give the first `neint compare` "
                "command again, which copies it anew and keeps all else."
            )


def _run(config: Config, out: StrPath | None, until: str | None, dry_run: bool) -> Run:
    until = until or STAGES[-1]
    if until not in STAGES:
        raise unknown("step", until, STAGES)
    folder = RunFolder(Path(out) if out is not None else _default_folder(config))
    folder.check_format()
    _check_copies(config)
    cluster, compute = open_cluster(config, folder.steps)
    with TemporaryDirectory() as scratch:
        if config.demo and not config.train:
            config = _with_demo_corpus(config, Path(scratch))
        graph = Graph(folder.steps)
        plan = _plan(config, graph, compute.device)
        folder.check_free([CONFIG, *plan.files])
        copies = [s for s in graph.steps.values() if s.only_copies]
        goals = [step.output for step in copies] + [output for output, _ in plan.files.values()]
        damaged = graph.damaged()
        for output, damage in damaged.items():
            warn(f"{damage} The step '{graph.steps[output]}' is made again.")
        steps = graph.pending(goals, until, damaged)
        if config.executor == "local" and not dry_run:
            check_tools(steps, plan.config)
        for note in (*plan.notes, *forecast(steps, plan, cluster, compute)):
            say(note)
        if not dry_run:
            with folder.locked():
                for output in damaged:
                    shutil.rmtree(output.path)
                tally = Tally(len(steps))
                run_here([step for step in steps if step in copies], tally)
                remember_run(plan.config, folder.path)
                frozen = dump_config(plan.config, folder.path)
                folder.show(frozen, plan.files)
                try:
                    if rest := [step for step in steps if step not in copies]:
                        with cluster.workers(compute) as workers:
                            run_steps(rest, workers, tally)
                finally:
                    folder.show(frozen, plan.files)
    is_reported = plan.report.finished and not dry_run
    results = Results.load(plan.report / scores.RESULTS) if is_reported else None
    return Run(folder.path, list(map(str, steps)), results)


def _plan(config: Config, graph: Graph, device: Device) -> Plan:
    if config.translator:
        return plan_translator(config, graph)
    return (plan_name_models if config.name_models else plan_systems)(config, graph, device)


def _default_folder(config: Config) -> Path:
    return Path("runs", "demo" if config.demo else str(config.languages()))


def _with_demo_corpus(config: Config, folder: Path) -> Config:
    from neint.experiment.demo import LANGUAGES, write_demo

    assert config.demo
    pair = config.languages()
    if set(pair.codes) != LANGUAGES:
        raise UserError(f"The demo is zh-en or en-zh. For {pair}, give data with --train SRC TGT.")
    write_demo(folder, pair, pairs=config.demo.pairs, test_lines=config.demo.test_lines)

    def files(part: str) -> Files:
        return folder / f"{part}.{pair.source}", folder / f"{part}.{pair.target}"

    data = {
        "train": [files("train")],
        "dev": config.dev or files("dev"),
        "test": config.test or {"test": files("test")},
        "names": config.names or folder / "names.tsv",
    }
    return config.model_copy(update=data)
