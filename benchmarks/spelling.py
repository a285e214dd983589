"""Seconds to train a name model, and its accuracy: neint's, and OpenNMT-py's plain one.

Each run is ENGINE:SIZE:UPDATES. The time to an accuracy is that of the quickest run to reach it.

Usage: python benchmarks/spelling.py PAIR TRAIN DEV TEST RUN...
"""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import neint
from neint.engines.sizes import SizeName
from neint.files.lines import StrPath
from neint.runtime.hardware import DeviceChoice


def measure(
    run: str, pair: str, lists: Sequence[StrPath], device: DeviceChoice = "auto"
) -> tuple[float, float]:
    """The seconds of training and the accuracy. `lists` are for training, dev and test."""
    (engine, size, updates), (train, dev, test) = run.split(":"), lists
    with TemporaryDirectory() as scratch:
        out, started = Path(scratch, "model"), time.monotonic()
        neint.train_name_model(
            train,
            pair=pair,
            out=out,
            dev=dev,
            plain=engine != "torch",
            engine=engine,
            size=cast(SizeName, size),
            updates=int(updates),
            device=device,
        )
        seconds = time.monotonic() - started
        return seconds, neint.evaluate_name_model(out, test, device=device)["accuracy"]["all"] or 0


def main(pair: str, train: str, dev: str, test: str, *runs: str) -> None:
    for run in runs:
        seconds, accuracy = measure(run, pair, [train, dev, test])
        print(f"{run}: {seconds:.0f} s, accuracy {accuracy:.1f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
