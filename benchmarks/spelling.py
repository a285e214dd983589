"""A name model's accuracy, its seconds of training, and the names that it spells in a second.

Each run is quick, joint, transformer, phonetisaurus, or a Transformer as ENGINE:SIZE:UPDATES.
Spelling includes opening the model. For CPU time, hold it to one core, as with `taskset -c 0`.

Usage: python benchmarks/spelling.py PAIR TRAIN TEST RUN...
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import neint
from ne_translator import metrics
from neint.files.lines import StrPath
from neint.files.name_lists import read_names
from neint.languages import Pair
from neint.runtime.hardware import DeviceChoice


class Figures(NamedTuple):
    accuracy: float
    seconds: float
    names_a_second: float


def _settings(run: str) -> dict[str, Any]:
    if ":" not in run:
        return {"kind": run}
    engine, size, updates = run.split(":")
    return {"plain": engine != "torch", "engine": engine, "size": size, "updates": int(updates)}


def measure(
    run: str, pair: str, train: StrPath, test: StrPath, device: DeviceChoice = "auto"
) -> Figures:
    gold = read_names(test, Pair.parse(pair))
    types = {name.source: name.type for name in reversed(gold)}
    with TemporaryDirectory() as scratch:
        out, started = Path(scratch), time.monotonic()
        if run == "phonetisaurus":
            import phonetisaurus_peer

            phonetisaurus_peer.train(read_names(train, Pair.parse(pair)), out)
            trained = time.monotonic()
            spelled = phonetisaurus_peer.spell(list(types), out)
        else:
            out /= "model"
            neint.train_name_model(train, pair=pair, out=out, device=device, **_settings(run))
            trained = time.monotonic()
            asked = (f"{source}\t{type or ''}" for source, type in types.items())
            spelled = [one[0].text for one in neint.translate_names(out, asked, device=device)]
        speed = len(types) / (time.monotonic() - trained)
    scores = metrics.score(
        gold, {source: [text] for source, text in zip(types, spelled, strict=True)}
    )
    return Figures(scores["accuracy"]["all"] or 0, trained - started, speed)


def main(pair: str, train: str, test: str, *runs: str) -> None:
    for run in runs:
        accuracy, seconds, speed = measure(run, pair, train, test)
        print(f"{pair} {run}: {accuracy:.1f}, {seconds:.0f} s, {speed:,.0f} a second", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
