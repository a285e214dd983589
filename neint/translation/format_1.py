"""Looks for damage in a model folder of format 1, which has no list of its parts.

Its method and engine tell what it must hold, and a file's own form tells whether it was cut short.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from safetensors import SafetensorError, safe_open

from ne_translator.memory import Memory
from ne_translator.spelling import MIN_NAMES, is_learnable
from ne_translator.units import Vocabulary as NameVocabulary
from neint.engines import Compute, Setup
from neint.engines.shape import Shape
from neint.files.name_lists import load_names
from neint.languages import Pair
from neint.methods.base import Method
from neint.text.vocabulary import load_subwords

_MEMORY_THAT_PROVES_A_NAME_MODEL = 10 * MIN_NAMES
"""Memory has more names than the name model was offered, so only a good many prove that."""
_COLUMNS_OF_A_TABLE = 3


def damage_to_system(
    folder: Path, setup: Setup, method: Method, pair: Pair, unlearned_tokens: list[str]
) -> Iterator[str]:
    """A sentence on each fault. Each check relies on those before it, so take only the first."""
    needs, required = method.needs, ["subwords.model"]
    required += ["memory.json"] if needs.memory else []
    has_tables = needs.filling and not needs.memory
    required += ["lexicon.tsv", "guesses.tsv"] if has_tables else []
    yield from _damage_to_files(folder, required, setup)

    try:
        size = len(load_subwords(folder)) + len(method.tokens)
    except RuntimeError:
        size = 0
    if size != Shape.load(folder / "engine").vocabulary_size:
        yield f"{folder / 'subwords.model'} is cut short."
    has_learned_placeholders = len(unlearned_tokens) < len(method.tokens)
    if has_tables and has_learned_placeholders and not (folder / "lexicon.tsv").stat().st_size:
        yield f"{folder / 'lexicon.tsv'} is empty."
    lacks_name_model = needs.filling and not (folder / "name-model").exists()
    # Format 1 took Japanese and Chinese for one script, and made no name model between them.
    differs_in_script = pair.source.scripts[0] != pair.target.scripts[0]
    if lacks_name_model and differs_in_script and _had_names_to_learn(folder, pair):
        yield f"{folder / 'name-model'} is missing."


def damage_to_name_model(folder: Path, setup: Setup) -> Iterator[str]:
    yield from _damage_to_files(folder, ["units.json"], setup)
    is_plain = "<forward>" not in NameVocabulary.load(folder)
    if not is_plain and not (folder / "spellings.json").is_file():
        yield f"{folder / 'spellings.json'} is missing."


def _damage_to_files(folder: Path, required: list[str], setup: Setup) -> Iterator[str]:
    engine, is_ours = folder / "engine", setup.engine == "torch"
    weights = ["weights.safetensors", "ctranslate2/config.json", "ctranslate2/model.bin"]
    paths = [folder / name for name in required]
    paths += [engine / name for name in ("shape.json", *(weights if is_ours else ["model"]))]
    yield from (f"{path} is missing." for path in paths if not path.exists())
    for path in (*folder.glob("[!.]*"), *engine.rglob("[!.]*")):
        if path.is_file() and not _is_whole(path):
            yield f"{path} is cut short."
    if is_ours:
        try:
            setup.start(Compute("cpu", 1)).load(engine)
        except (RuntimeError, ValueError, IndexError) as error:
            yield f"{engine / 'ctranslate2'} does not load: {error}."


def _is_whole(path: Path) -> bool:
    try:
        if path.suffix == ".json":
            json.loads(path.read_bytes())
        elif path.suffix == ".safetensors":
            safe_open(path, "numpy")
        elif path.suffix == ".tsv":
            text = path.read_bytes()
            last_row = text.removesuffix(b"\n").rpartition(b"\n")[2].split(b"\t")
            return not text or (text.endswith(b"\n") and len(last_row) >= _COLUMNS_OF_A_TABLE)
    except (ValueError, SafetensorError):
        return False
    return True


def _had_names_to_learn(folder: Path, pair: Pair) -> bool:
    """With too few, a model was made without a name model."""
    if (folder / "memory.json").exists():
        known = Memory.load(folder / "memory.json").entries.sure
        return sum(map(pair.needs_spelling, known)) >= _MEMORY_THAT_PROVES_A_NAME_MODEL
    tables = [path for path in (folder / "lexicon.tsv", folder / "names.tsv") if path.exists()]
    names = filter(is_learnable, (name for table in tables for name in load_names(table)))
    return len({name.source for name in names if pair.needs_spelling(name.source)}) >= MIN_NAMES
