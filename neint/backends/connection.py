"""Posts JSON to a service, and tries again where that can help. No error of it shows the key."""

import os
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus
from typing import Any

import httpx
import tenacity

from neint.runtime.errors import RunError, UserError

_TIMEOUT = httpx.Timeout(300, connect=10)
"""An LLM on a CPU may take minutes."""
_BACKOFF = tenacity.wait_exponential(multiplier=0.5, max=60) + tenacity.wait_random(0, 0.5)
_LONGEST_WAIT = 120
"""In seconds. A service that asks for a longer one is given up."""
_TRIES_IF_BUSY = 9
"""Their waits outlast a limit that is counted by the minute."""
_TRIES_IF_FAILING, _TRIES_IF_ABSENT = 5, 3
_TRANSIENT_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT)
_DEEPL_QUOTA, _OPENAI_QUOTA = 456, "insufficient_quota"
_LONGEST_QUOTE = 300
_SECRETS = ("key", "token", "secret", "password", "auth", "sig")


class Rejected(RunError):
    """The service will not take this request. It may take another."""

    def __init__(self, message: str, status: int, reason: str) -> None:
        super().__init__(message, status, reason)
        self.status, self.reason = status, reason

    def __str__(self) -> str:
        return self.args[0]


class _Transient(RunError):
    """A trouble that may be gone soon."""

    def __init__(self, message: str, tries: int, wait: float | None = None) -> None:
        super().__init__(message)
        self.tries, self.wait = tries, wait


def read_key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise UserError(f"{variable} has characters that no key has.")
    return key


def parse_url(text: str) -> httpx.URL:
    """An address is stored in runs and shown in messages, so it may not hold a secret."""
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise UserError("The address has to start with http:// or https://, and name a host.")
    if url.userinfo or any(word in name.lower() for name in url.params for word in _SECRETS):
        raise UserError("The address holds a password or a key. Give that in the environment.")
    return url


class Connection:
    def __init__(
        self, url: httpx.URL, headers: Mapping[str, str], key_variable: str, *, is_patient: bool
    ) -> None:
        self._is_patient = is_patient
        self._url, self._key_variable = url, key_variable
        self._key, self.place = read_key(key_variable), url.netloc.decode()
        self._client = httpx.Client(headers=headers, timeout=_TIMEOUT)
        self._quiet_until = 0.0

    def post(self, body: Mapping[str, Any]) -> Any:
        if not self._is_patient:
            return self._post_once(body)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_Transient),
            stop=lambda state: state.attempt_number >= _trouble(state).tries,
            wait=lambda state: _trouble(state).wait or _BACKOFF(state),
            reraise=True,
        )
        try:
            return retrying(self._post_once, body)
        except _Transient as error:
            raise RunError(f"{error} It was tried {error.tries} times.") from None

    def _post_once(self, body: Mapping[str, Any]) -> Any:
        time.sleep(max(0, self._quiet_until - time.monotonic()))
        try:
            response = self._client.post(self._url, json=body)
        except httpx.RequestError as error:
            cause = self._quoted(str(error)) or type(error).__name__
            raise _Transient(f"No reply from {self.place}: {cause}.", _TRIES_IF_ABSENT) from None
        if not response.is_success:
            raise self._error(response)
        try:
            return response.json()
        except ValueError:
            raise _Transient(f"{self._url} did not reply in JSON.", _TRIES_IF_ABSENT) from None

    def _error(self, response: httpx.Response) -> Exception:
        status = response.status_code
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            # Its own words are left out, since some services repeat a part of the key.
            return UserError(f"{self.place} refused access ({status}). Check {self._key_variable}.")
        if status == _DEEPL_QUOTA or _OPENAI_QUOTA in response.text:
            return RunError(f"The quota at {self.place} is used up.")
        reason = self._quoted(response.text)
        message = f"{self._url} replied {status}: {reason or response.reason_phrase}"
        is_busy = status == HTTPStatus.TOO_MANY_REQUESTS
        if not (is_busy or response.is_server_error or status in _TRANSIENT_STATUSES):
            return Rejected(message, status, reason)
        wait = _retry_after(response)
        if wait and wait > _LONGEST_WAIT:
            return RunError(f"{self.place} asks to wait for {wait / 60:.0f} minutes.")
        if wait:  # the requests beside this one wait too
            self._quiet_until = time.monotonic() + wait
        return _Transient(message, _TRIES_IF_BUSY if is_busy else _TRIES_IF_FAILING, wait)

    def _quoted(self, text: str) -> str:
        """A service's words as one short line, without the key."""
        if self._key:
            text = text.replace(self._key, "[key]")
        return "".join(filter(str.isprintable, " ".join(text.split())))[:_LONGEST_QUOTE]


def _trouble(state: tenacity.RetryCallState) -> _Transient:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, _Transient)
    return error


def _retry_after(response: httpx.Response) -> float | None:
    """The header gives seconds or a date."""
    header = response.headers.get("Retry-After", "")
    if date := parsedate_tz(header):
        return max(0, mktime_tz(date) - time.time())
    return float(header) if header.replace(".", "", 1).isdecimal() else None
