"""Puts names in front of any translator, for tools that speak a vendor's API."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from http import HTTPStatus
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from neint.backends.connection import read_key
from neint.report.templates import render
from neint.runtime.errors import RunError, UserError
from neint.runtime.progress import warn
from neint.translation.opening import Named
from neint.translation.served import ServedTranslator
from neint.web.apis import ENDPOINTS, Endpoint
from neint.web.batching import Batcher, WatchedDictionary
from neint.web.desk import Desk
from neint.web.requests import KEY_VARIABLE, Fields, Guard, is_loopback

DEFAULT_PORT = 5000
"""LibreTranslate's."""
_BACKLOG = 1024
_SECONDS_TO_FINISH = 600
"""After this, a client that never ends its request no longer keeps the server from stopping."""
_PAGE_HEADERS = {"Content-Security-Policy": "frame-ancestors 'none'"}


class Server:
    """It answers at `url` from `serve_forever()` until `shutdown()` or a signal."""

    def __init__(
        self, desk: Desk, guard: Guard, listening: socket.socket, *, has_key: bool
    ) -> None:
        self._desk, self._guard, self._socket = desk, guard, listening
        host, self.server_port, *_ = listening.getsockname()
        if listening.family == socket.AF_INET6:
            host = f"[{host}]"
        self.url = f"http://{host}:{self.server_port}"
        self._page = render("serve.html", pair=desk.pair, has_key=has_key)
        routes = [
            Route(path, partial(self._answer, endpoint), methods=endpoint.methods)
            for path, endpoint in ENDPOINTS.items()
        ]
        app = Starlette(
            routes=[*routes, Route("/", self._show)], exception_handlers={HTTPException: _refusal}
        )
        self._server = uvicorn.Server(
            uvicorn.Config(
                app,
                log_config=None,
                access_log=False,
                proxy_headers=False,
                timeout_graceful_shutdown=_SECONDS_TO_FINISH,
            )
        )

    def serve_forever(self) -> None:
        self._server.run([self._socket])

    def shutdown(self) -> None:
        """Requests that have begun are finished."""
        self._server.should_exit = True

    async def _show(self, request: Request) -> Response:
        self._guard.check_host(request)
        return HTMLResponse(self._page, headers=_PAGE_HEADERS)

    async def _answer(self, endpoint: Endpoint, request: Request) -> Response:
        self._guard.check_host(request)
        if not endpoint.is_open:
            self._guard.check_site(request)
        try:
            fields = await Fields.of(request)
            if not endpoint.is_open:
                self._guard.check_key(request, fields)
            return JSONResponse(await endpoint.answer(self._desk, fields))
        except HTTPException:
            raise
        except ClientDisconnect:
            raise HTTPException(HTTPStatus.BAD_REQUEST) from None
        except (RunError, UserError) as error:
            raise HTTPException(HTTPStatus.INTERNAL_SERVER_ERROR, str(error)) from None
        except Exception as error:  # its traceback might quote the text
            warn(f"{request.url.path} failed with {type(error).__name__}.")
            raise HTTPException(HTTPStatus.INTERNAL_SERVER_ERROR) from None


async def _refusal(request: Request, error: Exception) -> Response:
    """In the form of the API that was asked."""
    assert isinstance(error, HTTPException)
    is_deepl = request.scope["path"].startswith(("/v2/", "/v3/"))
    body = {"message" if is_deepl else "error": error.detail}
    return JSONResponse(body, error.status_code, error.headers)


@contextmanager
def serve(
    translator: Named,
    *,
    host: str = "127.0.0.1",
    port: int = DEFAULT_PORT,
    allow_hosts: Sequence[str] = (),
    beam: int | None = None,
    **options: Any,
) -> Iterator[Server]:
    """A server for a translator. `options` are those of `Translator`, and port 0 is any free one.

    If NEINT_API_KEY is set, clients have to give it. Another host than this machine's needs one.
    """
    key = read_key(KEY_VARIABLE)
    if not key and not is_loopback(host):
        raise UserError(f"Other machines can reach {host!r}. Set {KEY_VARIABLE} to a key for them.")
    with closing(_listen(host, port)) as listening:
        dictionary = WatchedDictionary(options.get("dictionary"), options.get("encoding", "utf-8"))
        opened = ServedTranslator(translator, **options)
        with closing(Batcher(opened, dictionary, opened.checked_beam(beam))) as batcher:
            desk = Desk(opened, batcher, options.get("ner"))
            yield Server(desk, Guard(host, key, allow_hosts), listening, has_key=bool(key))


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listening = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise UserError(f"Cannot listen on {host}, port {port}: {reason}.") from error
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening
