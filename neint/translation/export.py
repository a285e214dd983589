"""A model folder as a model that stock CTranslate2 and SentencePiece run, with no neint."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from ne_translator.units import Vocabulary as NameVocabulary
from neint.engines import PRETRAINED, Compute
from neint.engines.shape import Frame, Shape
from neint.files.lines import StrPath
from neint.runtime.errors import UserError, unknown
from neint.translation.manifest import (
    NameModelManifest,
    SteeredManifest,
    SystemManifest,
    check_unused,
    manifest_kind,
)

_FORMATS = ("ctranslate2",)
_WORD_VOCABULARIES = ("shared", "source", "source_1", "target")
"""With factors, CTranslate2 numbers its source vocabularies, and the first is the words'."""


def export(model: StrPath, *, out: StrPath, to: str = "ctranslate2") -> None:
    """Write a system or a name model to the new folder `out`, with readable tokens."""
    if to not in _FORMATS:
        raise unknown("format", to, _FORMATS)
    folder, out = Path(model), Path(out)
    if manifest_kind(folder) is SteeredManifest:
        raise UserError(f"{folder} only names a translator, and holds no model to export.")
    check_unused(out)
    out.absolute().parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.absolute().parent) as scratch:
        (exported := Path(scratch, "model")).mkdir()
        if (folder / NameModelManifest.file).exists():
            if (setup := NameModelManifest.load(folder).setup) is None:
                raise UserError(
                    f"{folder} is a joint model, which CTranslate2 cannot run. "
                    "Train one with --kind transformer."
                )
            tokens = NameVocabulary.load(folder).tokens()
        else:
            manifest = SystemManifest.load(folder)
            vocabulary = manifest.vocabulary(folder)
            vocabulary.subwords.save(exported)
            setup, tokens = manifest.setup, [*vocabulary.subwords.pieces(), *vocabulary.ids]
        setup.start(Compute("cpu", 1)).export(folder / "engine", exported)
        for name in _WORD_VOCABULARIES:
            if (path := exported / f"{name}_vocabulary.json").exists():
                path.write_text(json.dumps(_respelled(json.loads(path.read_bytes()), tokens)))
        if setup.engine == PRETRAINED:
            _write_frame(Shape.load(folder / "engine").frame, tokens, exported)
        exported.replace(out)


def _respelled(spelled_ids: list[str], tokens: list[str]) -> list[str]:
    return [tokens[int(id)] if id.isdigit() else id for id in spelled_ids]


def _write_frame(frame: Frame, tokens: list[str], exported: Path) -> None:
    """The tokens that a pretrained model wants around a source, and as its target's prefix."""
    before, after, start = (
        [tokens[id] for id in ids] for ids in (frame.before, frame.after, frame.start)
    )
    first, *prefix = start
    described = {"before": before, "after": after, "target_prefix": prefix}
    (exported / "frame.json").write_text(json.dumps(described))
    config = exported / "config.json"
    config.write_text(json.dumps(json.loads(config.read_bytes()) | {"decoder_start_token": first}))
