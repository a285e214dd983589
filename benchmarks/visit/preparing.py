"""Makes a bundle: all that can be done on a CPU, and all that the GPU machine lacks."""

import json
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import neint
from neint.experiment.demo import write_demo
from neint.files.lines import read_lines, write_lines
from neint.languages import Pair
from visit.bundle import NAME_LISTS, PARTS, RUN, Plan, pack
from visit.libraries import install_libraries, install_peers

_MOST_MEGABYTES = 60
_COMPARISON = {"size": "small", "updates": 4500}
_PAIR_WITH_PEERS = "en-de"
"""Its corpus leaves room for them."""
_NLLB_600M = {
    "vocab_size": 256_206,
    "d_model": 1024,
    "encoder_layers": 12,
    "decoder_layers": 12,
    "encoder_ffn_dim": 4096,
    "decoder_ffn_dim": 4096,
}
_REAL = Plan(
    id="",
    pair="",
    python="",
    parts=list(PARTS),
    device="cuda",
    training_size="base",
    training_batches=[4096, 16_384],
    training_seconds=6,
    translating_size="small",
    translating_updates=2000,
    sockeye_settings=[("float16", 128), ("float16", 256), ("float16", 512)],
    tuned_sizes=_NLLB_600M,
    tuning_batches=[64, 128],
    name_trainings=["zh-en joint", "en-zh joint", "zh-en torch:small:1500"],
)

_TOY_MODEL = {"width": 32, "feed_forward": 64, "heads": 2, "batch_tokens": 256}
_TOY_COMPARISON = {
    "size": "tiny",
    "updates": 60,
    "subwords": 1200,
    "beam": 2,
    "training": _TOY_MODEL,
    "name_model": {"training": _TOY_MODEL | {"updates": 20}},
}
_TOY_NAMES = 40
_TOY_NLLB = {"vocab_size": 5000, "encoder_layers": 1, "decoder_layers": 1}
_TOY = replace(
    _REAL,
    device="cpu",
    training_size="tiny",
    training_batches=[128],
    training_seconds=0.5,
    translating_size="tiny",
    translating_updates=10,
    sockeye_settings=[("float32", 16)],
    tuned_sizes=dict.fromkeys(_NLLB_600M, 32) | _TOY_NLLB,
    tuning_batches=[8],
    name_trainings=["zh-en joint", "zh-en torch:tiny:4"],
)


def prepare(pair: str, data: Path, bundle: Path, python: str) -> None:
    corpus, names = data / "parallel" / pair, data / "names" / "zh-en"
    english = data / "names" / "he-cohen-2020-dict"
    name_lists = {
        "zh-en.train": read_lines(names / "train.tsv.xz"),
        "zh-en.test": read_lines(names / "test.tsv"),
        "en-zh.train": _unspaced(english / "train.tsv.xz"),
        "en-zh.test": _unspaced(english / "test.tsv"),
    }
    settings = _COMPARISON | _corpus_files(corpus, pair, train_suffix=".xz")
    if pair == "zh-en":
        settings["names"] = names / "train.tsv.xz"
    parts = _REAL.parts if pair == _PAIR_WITH_PEERS else ["tests", "compare"]
    plan = replace(_REAL, pair=pair, python=python, parts=parts)
    _make(bundle, plan, settings, name_lists, effort=9)
    if (megabytes := bundle.stat().st_size / 1e6) >= _MOST_MEGABYTES:
        sys.exit(f"{bundle} has {megabytes:.1f} MB, and should have under {_MOST_MEGABYTES}.")
    print(f"{bundle}: {megabytes:.1f} MB, with the parts {', '.join(parts)}")


def _unspaced(file: Path) -> Iterator[str]:
    """He and Cohen's rows have a header, spaces between their letters, and pinyin."""
    rows = islice(read_lines(file), 1, None)
    return ("\t".join(row.replace(" ", "").split("\t")[:2]) for row in rows)


def prepare_toy(bundle: Path, python: str) -> None:
    with TemporaryDirectory() as scratch:
        corpus = Path(scratch)
        write_demo(corpus, Pair.parse("zh-en"), pairs=600, test_lines=20)
        names = corpus / "names.tsv"
        few = list(read_lines(names))[:_TOY_NAMES]
        settings = _TOY_COMPARISON | _corpus_files(corpus, "zh-en") | {"names": names}
        plan = replace(_TOY, pair="zh-en", python=python)
        _make(bundle, plan, settings, dict.fromkeys(["zh-en.train", "zh-en.test"], few), effort=0)


def _corpus_files(corpus: Path, pair: str, train_suffix: str = "") -> dict[str, Any]:
    suffixes = {"train": train_suffix, "dev": "", "test": ""}
    return {
        part: [corpus / f"{part}.{language}{suffix}" for language in pair.split("-")]
        for part, suffix in suffixes.items()
    }


def _make(
    bundle: Path,
    plan: Plan,
    settings: Mapping[str, Any],
    name_lists: Mapping[str, Iterable[str]],
    *,
    effort: int,
) -> None:
    bundle.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        install_libraries(folder, plan.python)
        if plan.parts == list(PARTS):
            install_peers(folder, plan.python)
            for part, lines in name_lists.items():
                write_lines(folder / NAME_LISTS / f"{part}.tsv", lines)
        # The encoded corpus is too large to carry, and many cores make it in half a minute.
        neint.compare(out=folder / RUN, until="align", **settings)
        _drop_large_steps(folder / RUN)
        replace(plan, id=f"{plan.pair}-{uuid4().hex[:8]}").save(folder)
        pack(bundle, folder, sorted(folder.iterdir()), effort=effort)


def _drop_large_steps(run: Path) -> None:
    """All that needs the word links is done, and the pieces take seconds to cut again."""
    for record in list(run.glob("steps/*/*/step.json")):
        if json.loads(record.read_bytes())["step"] in ("align words", "subwords of train"):
            shutil.rmtree(record.parent)
