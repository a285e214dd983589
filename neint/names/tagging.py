"""Tags much text on all cores, or on the GPU."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count

from loky import BrokenProcessPool

from ne_translator.engine import Progress, no_progress
from neint.ner import device_for, load_tagger, make_ready
from neint.ner.batches import batches
from neint.runtime.errors import RunError
from neint.runtime.hardware import DeviceChoice, count_cores
from neint.runtime.processes import start_pool
from neint.text.sentence import Sentence

_BYTES_WORTH_A_WORKER = 750_000
"""About what one tags in the time that it takes to start."""


@contextmanager
def tagging(
    texts: Sequence[tuple[str | None, Sequence[str]]],
    progress: Progress = no_progress,
    device: DeviceChoice = "auto",
) -> Iterator[list[Iterator[Sentence]]]:
    """Start on each tagger's lines, in order. The caller can read one while others are tagged.

    Lines with no tagger come back with no entities.
    """
    tagged = [(tagger, lines) for tagger, lines in texts if tagger]
    picked = device_for((tagger for tagger, _ in tagged), device)
    total, done = sum(len(lines) for _, lines in tagged), count(1)
    size = sum(len(line.encode()) for _, lines in tagged for line in lines)
    workers = min(count_cores(), size // _BYTES_WORTH_A_WORKER)
    pool = start_pool(workers) if workers > 1 and picked == "cpu" else None

    def counted(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            if (number := next(done)) % 100 == 0:
                progress(number, total)
            yield sentence

    def start(tagger: str, lines: Sequence[str]) -> Iterator[Sentence]:
        if pool is None:
            return load_tagger(tagger, device=picked).tag(lines)
        make_ready(tagger)
        tasks = [pool.submit(_tag, tagger, batch) for batch in batches(lines)]
        return chain.from_iterable(task.result() for task in tasks)

    try:
        yield [
            counted(start(name, lines)) if name else map(Sentence, lines) for name, lines in texts
        ]
    except BrokenProcessPool as error:
        raise RunError("A worker died while tagging, perhaps for lack of memory.") from error
    finally:
        if pool:
            pool.shutdown(kill_workers=True)


def _tag(tagger: str, lines: Sequence[str]) -> list[Sentence]:
    return list(load_tagger(tagger).tag(lines))
