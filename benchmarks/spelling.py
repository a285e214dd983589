"""Seconds to train a name model, and its accuracy: neint's, and OpenNMT-py's plain one.

Each run is ENGINE:SIZE:UPDATES. The time to an accuracy is that of the quickest run to reach it.

Usage: python benchmarks/spelling.py PAIR TRAIN DEV TEST [RUN...]
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import neint
from neint.engines.sizes import SizeName

RUNS = "torch:small:750", "torch:small:1500", "opennmt:small:6000"


def main(pair: str, train: str, dev: str, test: str, *runs: str) -> None:
    for run in runs or RUNS:
        engine, size, updates = run.split(":")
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
            )
            seconds = time.monotonic() - started
            accuracy = neint.evaluate_name_model(out, test)["accuracy"]["all"]
        print(f"{run}: {seconds:.0f} s, accuracy {accuracy:.1f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
