"""Asks a backend for each text only once."""

from collections.abc import Sequence
from hashlib import sha256

import regex

from ne_translator.engine import Progress, no_progress
from neint.backends.base import Ask, Backend
from neint.backends.replies import Replies
from neint.runtime.errors import RunError

_LINE_BREAK = regex.compile(r"\s*[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]\s*")


class NotAsked(RunError):
    """A reply was needed that is not at hand, and the backend was not to be asked."""


class Asker:
    """It serves one batch of lines, and holds all that batch's replies."""

    def __init__(self, backend: Backend, replies: Replies | None, beam: int) -> None:
        self.backend, self._replies, self._beam = backend, replies, beam
        self._known: dict[tuple[Ask, int], list[str]] = {}
        self.may_ask = True

    def ask(
        self, asks: Sequence[Ask], *, beam: int | None = None, progress: Progress = no_progress
    ) -> list[list[str]]:
        """The outputs for each ask, the best first. None of them is blank or has a line break."""
        beam = beam or self._beam
        new = [ask for ask in dict.fromkeys(asks) if not self._recall(ask, beam)]
        if new and not self.may_ask:
            raise NotAsked
        sent = [ask._replace(text=_one_line(ask.text)) for ask in new]
        answers = self.backend.answer(sent, beam) if new else ()
        for done, (number, outputs) in enumerate(answers, 1):
            usable = self._known[new[number], beam] = list(filter(None, map(_one_line, outputs)))
            if self._replies and usable:
                self._replies.keep(self._key(new[number], beam), usable)
            progress(done, len(new))
        return [self._known[ask, beam] for ask in asks]

    @property
    def had_a_reply(self) -> bool:
        return any(self._known.values())

    def _recall(self, ask: Ask, beam: int) -> bool:
        is_new = (ask, beam) not in self._known
        if is_new and self._replies and (outputs := self._replies.recall(self._key(ask, beam))):
            self._known[ask, beam] = outputs
        return (ask, beam) in self._known

    def _key(self, ask: Ask, beam: int) -> str:
        asked = self.backend.identity, self.backend.pair.tag, beam, *ask
        return sha256(ascii(asked).encode()).hexdigest()


def _one_line(text: str) -> str:
    return _LINE_BREAK.sub(" ", text).strip()
