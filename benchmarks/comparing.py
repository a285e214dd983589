"""Seconds for a comparison of five systems once its text is tagged, and for the same command again.

OPTIONS are those of `neint compare`. Without `--size` and `--updates`, they are small and 4,500.

Usage: python benchmarks/comparing.py --train SRC TGT --dev SRC TGT --test SRC TGT [OPTIONS]
"""

import subprocess
import sys
import time
from tempfile import TemporaryDirectory

from commands import NEINT

from neint.hardware import count_cores, describe, pick_device

PARTS = {"Tagging": ["--until", "tag"], "All the other steps": [], "The same command again": []}


def main(*options: str) -> None:
    command = [*NEINT, "compare", "--size", "small", "--updates", "4500", *options]
    print(f"{describe(pick_device('auto'))}, {count_cores()} cores")
    with TemporaryDirectory() as scratch:
        for part, until in PARTS.items():
            started = time.perf_counter()
            subprocess.run([*command, *until, "--out", scratch], check=True)
            print(f"{part}: {time.perf_counter() - started:.1f} s", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
