"""Lines in batches of about one size, however long each is."""

from collections.abc import Iterable, Iterator

_BYTES = 250_000
"""Of UTF-8, which follow the work more closely than characters do from script to script."""


def batches(lines: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        if (size := size + len(line.encode()) + 1) >= _BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
