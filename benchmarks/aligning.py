"""CPU-seconds to align tokenised text both ways: the built-in aligner, and fast_align from PATH.

Usage: python benchmarks/aligning.py SOURCE TARGET [GOLD]
"""

import os
import sys

from aligner.corpus import Corpus
from aligner.model import align
from aligner.pharaoh import agreement
from aligner.program import align_with_program
from neint.files.lines import read_lines
from neint.files.links import read_gold


def cpu_seconds() -> float:
    """Of this process and its children."""
    return sum(os.times()[:4])


def main(source: str, target: str, gold: str | None = None) -> None:
    sides = [Corpus.of(line.split() for line in read_lines(path)) for path in (source, target)]
    align(Corpus.of(["ab"]), Corpus.of(["ab"]))  # numba loads or compiles its functions

    started = cpu_seconds()
    ours = align(*sides, threads=1)
    between = cpu_seconds()
    theirs = align_with_program("fast_align", *sides, threads=1)
    seconds = between - started, cpu_seconds() - between

    same = sum(a == b for a, b in zip(ours.pharaoh(), theirs.pharaoh(), strict=True)) / len(ours)
    print(f"neint {seconds[0]:.1f}, fast_align {seconds[1]:.1f}: {seconds[1] / seconds[0]:.1f}x")
    print(f"The same links on {same:.2%} of {len(ours):,} lines")
    for name, links in (("neint", ours), ("fast_align", theirs)) if gold else ():
        right = enumerate(read_gold(str(gold)))
        scores = agreement(({(i, j) for i, j in links[line]}, one) for line, one in right)
        print(f"{name}: AER {scores.aer:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
