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
_LINES_OF_AN_ERROR = 10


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

    def iterated(done: int) -> None:
        progress(len(directions) * _ITERATIONS + done, 2 * _ITERATIONS)

    with TemporaryDirectory() as scratch:
        bitext, output = Path(scratch, "bitext"), Path(scratch, "links")
        with bitext.open("w") as file:
            file.writelines(f"{_spell(source, i)} ||| {_spell(target, i)}\n" for i in kept)
        command = [program, "-i", str(bitext), "-d", "-o", "-v"]
        for is_reverse, generated in ((False, target), (True, source)):
            _run([*command, "-r"] if is_reverse else command, output, threads, iterated)
            links = np.full(len(generated.words), -1, np.int32)
            with output.open() as lines:
                for index, line in zip(kept, lines, strict=True):
                    for i, j in parse_links(line).sure:
                        position, origin = (i, j) if is_reverse else (j, i)
                        links[generated.offsets[index] + position] = origin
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
        ending = "".join(printed[-_LINES_OF_AN_ERROR:]).rstrip()
        raise ProgramError(f"{command[0]} failed with status {process.returncode}:\n{ending}")
