"""Finds the model that `--init` names, and adds the step that brings it into the run."""

from hashlib import sha256
from pathlib import Path

from neint.backends.pretrained.checkpoints import find_checkpoint
from neint.engines.base import BuiltInEngine
from neint.experiment.graph import Content, Graph
from neint.experiment.steps import tuning
from neint.experiment.steps.tuning import Init, Origin
from neint.languages import Pair
from neint.runtime.errors import UserError
from neint.runtime.parts import list_parts
from neint.translation.importing import manifest_for
from neint.translation.manifest import SteeredManifest, SystemManifest, check_pair, manifest_kind


def add_init(graph: Graph, name: str, pair: Pair) -> Init:
    name = name.removeprefix("hf:")
    path = Path(name).expanduser()
    if manifest_kind(path) is SteeredManifest:
        raise UserError(f"{path} only names a translator, and holds no model to fine-tune.")
    if (path / SystemManifest.file).exists():
        manifest, given = _trainable(path, pair), path.absolute()
        origin = Origin.beside(path) or _origin_of_folder(path, pair)
        model = Content(origin.digest, given)
    else:
        checkpoint = find_checkpoint(name)
        manifest = manifest_for(checkpoint, pair)
        origin = _origin_of_folder(path, pair) if path.is_dir() else _origin(name, None, pair)
        model = Content(origin.digest, checkpoint)
    copy = graph.add("read", "init", tuning.store_model, model=model, origin=origin, pair=pair)
    return Init(copy, origin.name, manifest.setup, manifest.method)


def _trainable(folder: Path, pair: Pair) -> SystemManifest:
    manifest = SystemManifest.load(folder)
    check_pair(pair.tag, manifest.pair, folder)
    if not issubclass(manifest.setup.implementation(), BuiltInEngine):
        raise UserError(
            f"{folder} is a model of {manifest.setup.engine}, which neint cannot fine-tune. "
            "Give one of the torch engine, or a pretrained one."
        )
    return manifest


def _origin_of_folder(folder: Path, pair: Pair) -> Origin:
    return _origin(folder.resolve().name, list_parts(folder), pair)


def _origin(name: str, content: object, pair: Pair) -> Origin:
    return Origin(name=name, digest=sha256(repr([name, content, pair.tag]).encode()).hexdigest())
