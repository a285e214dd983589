"""Who may ask, and what they asked: the checks on a request, and its fields."""

import json
import secrets
import socket
from collections.abc import Iterable
from contextlib import suppress
from http import HTTPStatus
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Message

KEY_VARIABLE = "NEINT_API_KEY"
LARGEST_BODY = 128 * 1024
"""In bytes, as DeepL has it."""
_OWN_PAGE = (None, "same-origin", "none")
"""What `Sec-Fetch-Site` says unless another site's page is asking."""


class Fields:
    """Of the query, and of a body in JSON or as a form."""

    def __init__(self, values: dict[str, Any]) -> None:
        self._values = values

    @classmethod
    async def of(cls, request: Request) -> "Fields":
        body = await read_body(request, LARGEST_BODY)
        pairs = request.query_params.multi_items()
        if body.lstrip().startswith(b"{") or "json" in request.headers.get("content-type", ""):
            return cls(_by_name(pairs) | _object(body))
        if body:

            async def again() -> Message:
                return {"type": "http.request", "body": body}

            form = await Request(request.scope, again).form(max_files=0)
            pairs += [(name, str(value)) for name, value in form.multi_items()]
        return cls(_by_name(pairs))

    def has(self, name: str) -> bool:
        return bool(self._values.get(name))

    def is_list(self, name: str) -> bool:
        return isinstance(self._values.get(name), list)

    def text(self, name: str) -> str | None:
        if not isinstance(value := self._values.get(name), str | None):
            raise bad(f"{name} has to be a string.")
        return value or None

    def texts(self, name: str) -> list[str]:
        """One string, or several."""
        value = self._values.get(name)
        texts: list[Any] = value if isinstance(value, list) else [value]
        if not all(isinstance(text, str) for text in texts):
            raise bad(f"{name} has to be a string, or a list of them.")
        try:
            "".join(texts).encode()
        except UnicodeEncodeError:
            raise bad(f"{name} has half of a surrogate pair, which is no character.") from None
        return texts


def bad(message: str) -> HTTPException:
    return HTTPException(HTTPStatus.BAD_REQUEST, message)


async def read_body(request: Request, most_bytes: int) -> bytes:
    too_large = f"A request may have {most_bytes:,} bytes."
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, too_large)
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > most_bytes:
            raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, too_large)
    return body


def _object(body: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(body or "{}"), dict):
            return found
    raise bad("The body is not a JSON object.")


def _by_name(pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """A name that is repeated gives a list."""
    lists: dict[str, list[str]] = {}
    for name, value in pairs:
        lists.setdefault(name, []).append(value)
    return {name: values if len(values) > 1 else values[0] for name, values in lists.items()}


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


def _is_address(host: str) -> bool:
    with suppress(ValueError):
        return bool(ip_address(host))
    return False


class Guard:
    def __init__(self, host: str, key: str, allowed_hosts: Iterable[str]) -> None:
        self._key, self._is_public = key.encode(), not is_loopback(host)
        own = [host, socket.gethostname()] if self._is_public else []
        self._hosts = {name.lower() for name in (*own, *allowed_hosts)}

    def check_host(self, request: Request) -> None:
        """Refuse an unknown Host, or any site could reach this server by DNS rebinding."""
        name = _host_of(f"//{request.headers.get('host', '')}")
        is_own = is_loopback(name) or (self._is_public and _is_address(name))
        if not (is_own or name in self._hosts):
            raise HTTPException(HTTPStatus.FORBIDDEN, "Unknown host. See --allow-host.")

    def check_site(self, request: Request) -> None:
        """Refuse other sites' pages. Old browsers hide who asks a GET, so no browser's passes."""
        headers = request.headers
        origin = headers.get("origin")
        is_own = origin is None or origin.partition("://")[2] == headers.get("host")
        is_browsers_get = request.method != "POST" and headers.get("user-agent", "").startswith(
            "Mozilla"
        )
        if not is_own or is_browsers_get or headers.get("sec-fetch-site") not in _OWN_PAGE:
            raise HTTPException(HTTPStatus.FORBIDDEN, "Other sites' pages may not use this server.")

    def check_key(self, request: Request, fields: Fields) -> None:
        header = request.headers.get("authorization", "").partition(" ")[2].strip()
        given = header or fields.text("api_key") or fields.text("auth_key") or ""
        if self._key and not secrets.compare_digest(given.encode(errors="replace"), self._key):
            raise HTTPException(HTTPStatus.FORBIDDEN, "The key is missing or wrong.")


def _host_of(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).hostname or ""
    return ""
