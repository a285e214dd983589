"""Tags much text on all cores."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count

from loky import BrokenProcessPool, cpu_count

from ne_translator.engine import Progress, no_progress
from neint.errors import RunError
from neint.ner import load_tagger, make_ready
from neint.processes import start_pool
from neint.text.sentence import Sentence

_LINES_A_TASK = 1000
_LINES_WORTH_A_WORKER = 3000
"""About what one tags in the time that it takes to start."""


@contextmanager
def tagging(
    texts: Sequence[tuple[str, Sequence[str]]], progress: Progress = no_progress
) -> Iterator[list[Iterator[Sentence]]]:
    """Start on each tagger's lines, in order. The caller can read one while others are tagged."""
    total, done = sum(len(lines) for _, lines in texts), count(1)

    def counted(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            if (number := next(done)) % 100 == 0:
                progress(number, total)
            yield sentence

    workers = min(cpu_count(), total // _LINES_WORTH_A_WORKER)
    if workers < 2:
        yield [counted(load_tagger(tagger).tag(lines)) for tagger, lines in texts]
        return
    for tagger, _ in texts:
        make_ready(tagger)
    pool = start_pool(workers)
    try:
        tasks = [
            [
                pool.submit(_tag, tagger, lines[at : at + _LINES_A_TASK])
                for at in range(0, len(lines), _LINES_A_TASK)
            ]
            for tagger, lines in texts
        ]
        yield [counted(chain.from_iterable(task.result() for task in text)) for text in tasks]
    except BrokenProcessPool as error:
        raise RunError("A worker died while tagging, perhaps for lack of memory.") from error
    finally:
        pool.shutdown(kill_workers=True)


def _tag(tagger: str, lines: Sequence[str]) -> list[Sentence]:
    return list(load_tagger(tagger).tag(lines))
