"""One thread that translates. Texts that arrive while it works make its next batch."""

import os
import time
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

from neint.files.given import Names
from neint.methods.base import Translation
from neint.runtime.errors import RunError, UserError
from neint.runtime.progress import say, warn
from neint.text.words import WORD
from neint.translation.served import ServedTranslator, Text

_MOST_LINES = 1000
"""A batch takes no further text once it has these."""
_SHARE_TO_WAIT = 0.25
"""A batch waits for more texts for this share of the time that the last one took."""
_LONGEST_WAIT = 0.05
"""In seconds."""
_SHORTEST_TELLING_WORD = 4
"""A shorter word of a text may stand in an error's message by chance."""


class _Job(NamedTuple):
    text: Text
    future: Future[list[Translation]]


class WatchedDictionary:
    """A dictionary's file, which is read again when it has changed."""

    def __init__(self, dictionary: Names | None, encoding: str) -> None:
        self._path = dictionary if isinstance(dictionary, str | os.PathLike) else None
        self._encoding, self._seen = encoding, self._state()

    def _state(self) -> tuple[int, ...] | None:
        try:
            found = os.stat(self._path) if self._path else None  # noqa: PTH116  (it is faster)
        except OSError:
            return None
        return found and (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)

    def refresh(self, translator: ServedTranslator) -> None:
        if not self._path or (state := self._state()) == self._seen:
            return
        self._seen = state
        try:
            translator.obey(self._path, self._encoding)
        except UserError as error:
            warn(f"The dictionary stays as it was. {error}")
        else:
            say(f"Read {self._path} again.")


class Batcher:
    def __init__(
        self, translator: ServedTranslator, dictionary: WatchedDictionary, beam: int
    ) -> None:
        self._translator, self._dictionary, self._beam = translator, dictionary, beam
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._thread = Thread(target=self._work, daemon=True)
        self._thread.start()

    def submit(self, text: Text) -> Future[list[Translation]]:
        self._jobs.put(job := _Job(text, Future()))
        return job.future

    def close(self) -> None:
        """Finish the texts that were submitted."""
        self._jobs.put(None)
        self._thread.join()

    def _work(self) -> None:
        clients, patience = 1, 0.0
        while batch := self._gather(clients, patience):
            started = time.monotonic()
            self._translate([one for one in batch if one.future.set_running_or_notify_cancel()])
            # Those who were just answered may be back at once. One batch for all is worth a wait.
            clients = len(batch) + self._jobs.qsize() if len(batch) > 1 else 1
            patience = min(_LONGEST_WAIT, _SHARE_TO_WAIT * (time.monotonic() - started))

    def _gather(self, expected: int, patience: float) -> list[_Job]:
        """All the jobs that are there, after a short wait if they are fewer than expected."""
        batch: list[_Job] = []
        job, lines = self._jobs.get(), 0
        deadline = time.monotonic() + patience
        while job:
            batch.append(job)
            if (lines := lines + len(job.text.lines)) >= _MOST_LINES:
                return batch
            wait = max(0, deadline - time.monotonic()) if len(batch) < expected else 0
            try:
                job = self._jobs.get(timeout=wait)
            except Empty:
                return batch
        self._jobs.put(None)  # so that the next batch is empty, and ends the work
        return batch

    def _translate(self, batch: list[_Job]) -> None:
        texts = [job.text for job in batch]
        try:
            self._dictionary.refresh(self._translator)
            found = self._translator.explain_apart(texts, self._beam)
        except Exception as error:  # whatever a translator does, the others have to be served
            warn(f"The translator failed. {_without_text(error, texts)}")
            for job in batch:
                job.future.set_exception(RunError("The translator failed."))
        else:
            for job, translations in zip(batch, found, strict=True):
                job.future.set_result(translations)


def _without_text(error: Exception, texts: list[Text]) -> str:
    """A translator's message may quote what it was sent, and no text is ever logged."""
    message = str(error)
    words = (word for text in texts for line in text.lines for word in (line, *WORD.findall(line)))
    quotes = any(len(word) >= _SHORTEST_TELLING_WORD and word in message for word in words)
    is_ours = isinstance(error, RunError | UserError)
    return message if is_ours and not quotes else f"It raised {type(error).__name__}."
