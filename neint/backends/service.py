"""What translators behind an HTTP API share: their address, batches, and requests side by side."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cached_property
from http import HTTPStatus
from threading import Event
from typing import ClassVar

import httpx

from neint.backends.base import Answer, Ask, Backend, Options
from neint.backends.connection import Connection, Rejected, parse_url, read_key
from neint.runtime.errors import RunError, UserError


class Service(Backend):
    takes_url = True
    is_paid = True
    lines_at_once = 1000

    key_variable: ClassVar[str]
    url_variable: ClassVar[str]
    path: ClassVar[str]
    """Of its one endpoint. The user's address may have the start of it, or all."""
    most_lines: ClassVar[int] = 1
    most_bytes: ClassVar[int] = 1
    """Of the texts in one request. A single text may have more."""
    requests_at_once: ClassVar[int] = 4

    def __init__(self, argument: str, options: Options) -> None:
        super().__init__(argument, options)
        self.url = options.url or os.environ.get(self.url_variable) or None
        self.endpoint = self._with_path(parse_url(self.url or self.home()))
        self.identity = f"{type(self).__qualname__} {argument} {self.endpoint}"
        self._is_patient = options.is_patient
        self._smallest_refused = self.most_lines + 1
        """The fewest lines that the server has found too many for one request."""

    def home(self) -> str:
        """Its address, unless the user gives another."""
        raise NotImplementedError

    def headers(self) -> Mapping[str, str]:
        return {}

    def request(self, asks: Sequence[Ask]) -> list[str]:
        """Translate one batch. A reply that is no translation is empty."""
        raise NotImplementedError

    def is_too_large(self, rejection: Rejected) -> bool:
        return rejection.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE

    @property
    def key(self) -> str:
        return read_key(self.key_variable)

    @cached_property
    def connection(self) -> Connection:
        if not self.url and self.endpoint.scheme == "https" and not self.key:
            raise UserError(f"Set {self.key_variable} to your key, or name a server with --url.")
        headers = self.headers() if self.key else {}
        return Connection(self.endpoint, headers, self.key_variable, is_patient=self._is_patient)

    def _with_path(self, url: httpx.URL) -> httpx.URL:
        """The address, with as much of the endpoint's path as it does not end in already."""
        given, own = url.path.rstrip("/"), self.path
        cuts = (at for at in range(len(own), 0, -1) if own[at : at + 1] in ("", "/"))
        shared = next((at for at in cuts if given.endswith(own[:at])), 0)
        return url.copy_with(path=given + own[shared:])

    def answer(self, asks: Sequence[Ask], beam: int) -> Iterator[Answer]:
        """After a failure no request starts, and those under way are still given."""
        place, has_failed = self.connection.place, Event()

        def send(batch: range) -> list[str]:
            try:
                return (
                    []
                    if has_failed.is_set()
                    else self._send_twice_if_empty([asks[at] for at in batch])
                )
            except Exception:
                has_failed.set()
                raise

        pool, errors = ThreadPoolExecutor(self.requests_at_once), []
        try:
            batches = {pool.submit(send, batch): batch for batch in self._batches(asks)}
            for done in as_completed(batches):
                if error := done.exception():
                    errors.append(error)
                else:
                    # A batch that was never sent has no texts.
                    for number, text in zip(batches[done], done.result(), strict=False):
                        yield Answer(number, [text])
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        if errors and isinstance(errors[0], LookupError | TypeError | AttributeError):
            raise RunError(f"The reply from {place} is not that of this API. Check --url.")
        if errors:
            raise errors[0]

    def _batches(self, asks: Sequence[Ask]) -> Iterator[range]:
        start = size = 0
        for at, ask in enumerate(asks):
            size += (own := len(ask.text.encode()))
            if at > start and (at - start == self.most_lines or size > self.most_bytes):
                yield range(start, at)
                start, size = at, own
        yield range(start, len(asks))

    def _send_twice_if_empty(self, asks: Sequence[Ask]) -> list[str]:
        """A line that gets no usable reply is sent once more, since that may be chance."""
        texts = self._send(asks)
        if empty := [at for at, text in enumerate(texts) if not text.strip()]:
            for at, text in zip(empty, self._send([asks[at] for at in empty]), strict=True):
                texts[at] = text
        return texts

    def _send(self, asks: Sequence[Ask]) -> list[str]:
        """A server may set its own limits. A batch that it finds too large is halved."""
        if len(asks) < self._smallest_refused:
            try:
                return self._checked(self.request(asks), len(asks))
            except Rejected as rejection:
                if not self.is_too_large(rejection):
                    raise
            if len(asks) == 1:
                return [""]
            self._smallest_refused = min(self._smallest_refused, len(asks))
        half = len(asks) // 2
        return self._send(asks[:half]) + self._send(asks[half:])

    def _checked(self, texts: list[str], asked: int) -> list[str]:
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            raise TypeError
        if len(texts) != asked:
            raise RunError(f"{self.connection.place} gave {len(texts)} translations for {asked}.")
        return texts
