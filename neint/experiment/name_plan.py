"""The steps of a comparison of name models, such as Yan et al.'s table 2."""

from ne_translator.names import Name
from ne_translator.spelling import MIN_NAMES, hold_out
from neint.engines.sizes import pick_size
from neint.experiment.config import Config, Files
from neint.experiment.graph import Graph
from neint.experiment.inputs import add_names
from neint.experiment.picks import checking_recipes
from neint.experiment.planner import Plan
from neint.experiment.steps import name_models
from neint.experiment.steps.learning import NAME_MODEL
from neint.experiment.steps.texts import NAMES
from neint.files.name_lists import read_names
from neint.languages import Pair
from neint.runtime.errors import UserError
from neint.runtime.hardware import Device
from neint.translation.name_recipes import updates_of
from neint.translation.name_training import usable_names


def _read_parts(config: Config, pair: Pair) -> tuple[dict[str, list[Name]], list[str]]:
    """The names for `train`, `dev` and `test`, and a note on each part that had to be held out."""
    train: Files = tuple(file for files in config.train for file in files)
    if config.names:
        train += (config.names,)
    test = tuple(file for files in config.test.values() for file in files)
    given = {"train": train, "dev": config.dev or (), "test": test}
    if not train or any(len(files) > 1 for files in given.values()):
        raise UserError("Name models take one name list each as --train, --dev and --test.")
    parts, notes = {}, []
    for part, files in given.items():
        if files:
            parts[part] = read_names(files[0], pair, encoding=config.encoding)
        else:
            parts["train"], parts[part] = hold_out(parts["train"])
            notes.append(f"No --{part}: holding out {len(parts[part]):,} names.")
    return parts, notes


def plan_name_models(config: Config, graph: Graph, device: Device) -> Plan:
    pair, engine = config.languages(), config.name_model_engine
    parts, notes = _read_parts(config, pair)
    stored, digests = {}, {}
    for part, names in parts.items():
        stored[part], digests[part] = add_names(graph, part, names)

    size = config.size or pick_size(device, len(parts["train"]))
    if not config.size:
        notes.append(f"Picked --size {size}.")
    training = config.name_model.training | ({"updates": config.updates} if config.updates else {})
    files, scored = {}, {}
    for name, settings in config.name_models.items():
        names = usable_names(parts["train"], settings.types, MIN_NAMES, "The training list")
        usable_names(parts["dev"], settings.types, 1, "The dev list")
        if settings.kind in (None, "transformer"):
            plain, changes = settings.plain or config.name_model.plain, training | settings.training
            settings = settings.model_copy(update={"plain": plain, "training": changes})
        kind = settings.chosen_kind(engine, "transformer")
        recipe = settings.model_copy(update={"kind": kind}).recipe(engine, size)
        with checking_recipes():
            updates_of(recipe, names)  # so that a wrong setting is refused before any work
        trained = graph.add(
            "name-model",
            name,
            name_models.train_alone,
            train=stored["train"],
            dev=stored["dev"],
            pair=pair,
            types=settings.types,
            recipe=recipe,
            seed=config.seeds[0],
        )
        files[f"models/{name}"] = trained, NAME_MODEL
        scored[name] = graph.add(
            "score",
            name,
            name_models.score_alone,
            trained=trained,
            test=stored["test"],
            types=settings.types,
        )
    run = {"size": size, "engine": engine, "data": digests}
    report = graph.add("report", "", name_models.report_alone, scored=scored, pair=pair, run=run)
    files |= {file: (report, file) for file in name_models.REPORTS}
    resolved = {
        "pair": pair.tag,
        "encoding": "utf-8",
        "size": size,
        "names": None,
        "train": [(stored["train"] / NAMES,)],
        "dev": (stored["dev"] / NAMES,),
        "test": {"test": (stored["test"] / NAMES,)},
    }
    return Plan(config.model_copy(update=resolved), notes, report, files, parts["train"])
