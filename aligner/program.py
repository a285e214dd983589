"""The real fast_align program in place of the built-in model."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from aligner.corpus import Corpus, Links, Words
from aligner.pharaoh import parse_links
from aligner.symmetrise import grow_diag_final_and

_ITERATIONS = 5


class ProgramError(Exception):
    """The program failed. The message ends with what it printed."""


def align_with_program(
    program: str,
    source: Corpus,
    target: Corpus,
    *,
    threads: int = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Links:
    """Run `program -d -o -v` in both directions, and symmetrise by grow-diag-final-and."""
    # It cannot take a blank side.
    kept = np.flatnonzero((np.diff(source.offsets) > 0) & (np.diff(target.offsets) > 0)).tolist()
    directions: list[Words] = []
    with TemporaryDirectory() as scratch:
        bitext, output = Path(scratch, "bitext"), Path(scratch, "links")
        with bitext.open("w") as file:
            file.writelines(f"{_spell(source, i)} ||| {_spell(target, i)}\n" for i in kept)
        for reverse, generated in enumerate((target, source)):
            command = [program, "-i", str(bitext), "-d", "-o", "-v", *["-r"] * reverse]
            before = reverse * _ITERATIONS
            _run(command, output, threads, lambda n, at=before: progress(at + n, 2 * _ITERATIONS))  # type: ignore[misc]
            links = np.full(len(generated.words), -1, np.int32)
            with output.open() as lines:
                for index, line in zip(kept, lines, strict=True):
                    for link in parse_links(line).sure:
                        links[generated.offsets[index] + link[1 - reverse]] = link[reverse]
            directions.append(links)
    return grow_diag_final_and(source, target, *directions)


def _spell(corpus: Corpus, index: int) -> str:
    words = corpus.words[corpus.offsets[index] : corpus.offsets[index + 1]]
    return " ".join(map(str, words.tolist()))


def _run(command: list[str], output: Path, threads: int, iterated: Callable[[int], None]) -> None:
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    printed = []
    with (
        output.open("w") as links,
        subprocess.Popen(
            command, stdout=links, stderr=subprocess.PIPE, env=environment, text=True
        ) as process,
    ):
        for line in process.stderr or ():
            printed.append(line)
            if line.startswith("ITERATION"):
                iterated(int(line.split()[1]) - 1)
    if process.returncode:
        ending = "".join(printed[-10:]).rstrip()
        raise ProgramError(f"{command[0]} failed with status {process.returncode}:\n{ending}")
