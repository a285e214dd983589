"""Every GPU figure of the docs, from one short visit to a machine with no network and no spaCy.

  prepare PAIR BUNDLE.tar.xz        on a CPU: tag and align the corpus, and pack it with libraries
  run BUNDLE.tar.xz OUT PART...     on the GPU, from a checkout: write what is measured into OUT
  report FOLDER...                  on a CPU: score what came back, and print the docs' tables

The parts, in order of worth, are tests, compare, training, translating, tuning and names. Each ends
within nine minutes. The zh-en bundle has the first two, and the en-de bundle all. `report` takes
the folders that hold the bundles and the results. --rehearse puts toy data and a CPU in place of
the real ones, and with no command goes through all three.

A bundle is under 60 MB, and holds the libraries that the GPU machine may lack. That machine needs
a checkout, torch, numba, sentencepiece and sacrebleu. Each row is written as it comes, and one that
fails does not stop the others. `report` prints each target beside its figure.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from visit.bundle import PARTS
from visit.running import run

_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    top.add_argument("--rehearse", action="store_true")
    commands = top.add_subparsers(dest="command")

    prepare = commands.add_parser("prepare")
    prepare.add_argument("pair", choices=["zh-en", "en-de"])
    prepare.add_argument("bundle", type=Path)
    prepare.add_argument("--data", type=Path, default=_DATA, help="holds parallel/ and names/")
    prepare.add_argument("--python", default="3.12", help="the GPU machine's version")

    visit = commands.add_parser("run")
    visit.add_argument("bundle", type=Path)
    visit.add_argument("out", type=Path)
    visit.add_argument("parts", nargs="+", choices=PARTS)

    commands.add_parser("report").add_argument("folders", nargs="+", type=Path)
    return top


def main() -> bool:
    """Whether all went well. Only `run` can do without neint's libraries, so the rest load late."""
    arguments = parser().parse_args()
    if arguments.command == "run":
        return run(arguments.bundle, arguments.out, arguments.parts)

    from visit.preparing import prepare, prepare_toy
    from visit.reporting import report

    if arguments.command == "prepare" and arguments.rehearse:
        prepare_toy(arguments.bundle, arguments.python)
    elif arguments.command == "prepare":
        prepare(arguments.pair, arguments.data, arguments.bundle, arguments.python)
    elif arguments.command == "report":
        print(*report(arguments.folders), sep="\n")
    elif arguments.rehearse:
        with TemporaryDirectory() as scratch:
            bundle, out = Path(scratch, "toy.tar.xz"), Path(scratch, "out")
            prepare_toy(bundle, python=f"{sys.version_info.major}.{sys.version_info.minor}")
            went_well = run(bundle, out, PARTS)
            print(*report([Path(scratch)]), sep="\n")
        return went_well
    else:
        parser().error("give a command, or --rehearse")
    return True


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
