"""CPU-seconds and peak memory of each preparing stage, on a corpus grown to a number of pairs.

The corpus is repeated, and each repeat respells the rare words, so that the vocabulary grows too.

Usage: python benchmarks/scaling.py PAIR SOURCE TARGET PAIRS FOLDER [LAST_STAGE]
"""

import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

import psutil

from neint.files.lines import read_lines, write_lines

STAGES = ("read", "tag", "subwords", "align", "encode")


def grown(file: str) -> Iterator[str]:
    lines = [line.split(" ") for line in read_lines(file)]
    counts = Counter(word for line in lines for word in line)
    for repeat in count():
        ending = "".join("aeioulnrst"[int(digit)] for digit in str(repeat or ""))
        for line in lines:
            yield " ".join(w + ending if counts[w] <= 2 and w.isalpha() else w for w in line)


def measure(command: list[str]) -> tuple[float, float]:
    """The CPU-seconds of a command's processes, and the most gigabytes that they held together."""
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    seconds: dict[int, float] = {}
    peak = 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(one.memory_info().rss for one in family))
            seconds |= {one.pid: sum(one.cpu_times()[:2]) for one in family}
        time.sleep(0.2)
    if process.returncode:
        sys.exit(process.returncode)
    return sum(seconds.values()), peak / 2**30


def main(
    pair: str, source: str, target: str, pairs: str, folder: str, last: str = "encode"
) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    files = [str(Path(folder, name)) for name in ("source.txt", "target.txt")]
    for original, file in zip((source, target), files, strict=True):
        write_lines(file, islice(grown(original), int(pairs)))
    command = [sys.executable, str(Path(__file__).parents[1] / "cli.py"), "compare"]
    command += ["--pair", pair, "--train", *files, "--size", "small", "--out", f"{folder}/run"]
    for stage in STAGES[: STAGES.index(last) + 1]:
        seconds, gigabytes = measure([*command, "--until", stage])
        print(f"{stage}: {seconds:,.0f} CPU-seconds, {gigabytes:.1f} GB", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
