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
    texts: Sequence[tuple[str | None, Sequence[str]]], progress: Progress = no_progress
) -> Iterator[list[Iterator[Sentence]]]:
    """Start on each tagger's lines, in order. The caller can read one while others are tagged.

    Lines with no tagger come back with no entities.
    """
    total, done = sum(len(lines) for tagger, lines in texts if tagger), count(1)
    workers = min(cpu_count(), total // _LINES_WORTH_A_WORKER)
    pool = start_pool(workers) if workers > 1 else None

    def counted(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            if (number := next(done)) % 100 == 0:
                progress(number, total)
            yield sentence

    def start(tagger: str, lines: Sequence[str]) -> Iterator[Sentence]:
        if pool is None:
            return load_tagger(tagger).tag(lines)
        make_ready(tagger)
        starts = range(0, len(lines), _LINES_A_TASK)
        tasks = [pool.submit(_tag, tagger, lines[at : at + _LINES_A_TASK]) for at in starts]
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
