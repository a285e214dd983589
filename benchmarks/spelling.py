"""Seconds to train a `small` name model, and its accuracy: neint's, and OpenNMT-py's plain one.

Usage: python benchmarks/spelling.py PAIR TRAIN DEV TEST
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import neint

UPDATES = {"torch": 1500, "opennmt": 6000}


def main(pair: str, train: str, dev: str, test: str) -> None:
    for engine, _, status in neint.list_engines():
        if engine in UPDATES and status == "ready":
            with TemporaryDirectory() as scratch:
                out, started = Path(scratch, "model"), time.monotonic()
                neint.train_name_model(
                    train,
                    pair=pair,
                    out=out,
                    dev=dev,
                    plain=engine != "torch",
                    engine=engine,
                    size="small",
                    updates=UPDATES[engine],
                )
                seconds = time.monotonic() - started
                accuracy = neint.evaluate_name_model(out, test)["accuracy"]["all"]
            print(f"{engine}: {seconds:.0f} s, accuracy {accuracy:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
