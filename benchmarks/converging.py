"""Seconds to a dev BLEU on a CPU: OpenNMT-py trains `tiny`, and neint trains until it is as good.

Each training is whole, with its own schedule, and is timed from its start to its saved model.
OpenNMT-py trains once for each learning rate, and its best BLEU counts. For a CPU without AVX-512,
set ONEDNN_MAX_CPU_ISA=AVX2 and ATEN_CPU_CAPABILITY=avx2.

Usage: python benchmarks/converging.py SRC TGT DEV_SRC DEV_TGT THREADS UPDATES LEARNING_RATE...
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import sacrebleu
from training import load_task

from ne_translator.engine import Sequences
from neint.engines import Compute, Setup
from neint.engines.sizes import SENTENCE_SIZES
from neint.files.lines import read_lines

BEAM = 5
SHARES_OF_THE_UPDATES = 0.1, 0.15, 0.2, 0.3, 0.5, 1
"""Of OpenNMT-py's, for neint's tries."""


class Trained(NamedTuple):
    bleu: float
    seconds: float


def main(
    source: str,
    target: str,
    dev_source: str,
    dev_target: str,
    threads: str,
    updates: str,
    *learning_rates: str,
) -> None:
    task, subwords = load_task(source, target, size="tiny", pairs=None)
    sources = Sequences.of(map(subwords.encode, read_lines(dev_source)))
    references = [list(read_lines(dev_target))]

    def train(name: str, **changes: float) -> Trained:
        recipe = SENTENCE_SIZES["tiny"].fit(0, changes)
        engine = Setup(engine=name, recipe=recipe, seed=1).start(Compute("cpu", int(threads)))
        with TemporaryDirectory() as folder:
            started = time.perf_counter()
            engine.train(task, Path(folder))
            seconds = time.perf_counter() - started
            found = engine.load(Path(folder)).decode(sources, beam=BEAM)
        outputs = [subwords.decode(nbest[0].ids) for nbest in found]
        bleu = sacrebleu.corpus_bleu(outputs, references).score
        print(f"{name}, {changes}: BLEU {bleu:.2f} after {seconds:.0f} s", flush=True)
        return Trained(bleu, seconds)

    theirs = max(
        train("opennmt", updates=int(updates), learning_rate=float(rate)) for rate in learning_rates
    )
    for share in SHARES_OF_THE_UPDATES:
        if (ours := train("torch", updates=round(share * int(updates)))).bleu >= theirs.bleu:
            print(f"neint needs {ours.seconds / theirs.seconds:.0%} of OpenNMT-py's time.")
            return
    print("neint does not reach OpenNMT-py's BLEU in as many updates.")


if __name__ == "__main__":
    main(*sys.argv[1:])
