"""Serves the review page to this machine alone. Nothing that it sends names a system."""

import secrets
import socket
from contextlib import suppress
from http import HTTPStatus

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from neint.evaluation.human import Action, Review, Stale
from neint.languages import Pair
from neint.report.templates import render
from neint.runtime.errors import UserError
from neint.web.requests import read_body

_HOST = "127.0.0.1"
_LARGEST_ACTION = 1000
"""In bytes."""
_PORTS = range(20_000, 32_000)
"""Below those that systems hand out by themselves."""
_SECONDS_TO_STOP = 2
_NOT_CACHED = {"Cache-Control": "no-store"}


class ReviewServer:
    """Its address holds a secret, which keeps out other users and other sites' pages.

    A review has the same address each time, so that an open tab outlives a restart.
    """

    def __init__(self, review: Review, pair: Pair, port: int = 0) -> None:
        self.review, self._page = review, render("review.html", pair=pair)
        self._secret = review.secret("address")
        usual_port = _PORTS[int(review.secret("port"), base=16) % len(_PORTS)]
        self._socket = _listen(port, usual_port)
        self.server_port = self._socket.getsockname()[1]
        self.url = f"http://{_HOST}:{self.server_port}/{self._secret}/"
        routes = [
            Route("/{secret}/", self._show),
            Route("/{secret}/sentences", self._sentences),
            Route("/{secret}/actions", self._act, methods=["POST"]),
        ]
        app = Starlette(routes=routes, exception_handlers={HTTPStatus.NOT_FOUND: _not_found})
        app.router.redirect_slashes = False
        self._server = uvicorn.Server(
            uvicorn.Config(
                app, log_config=None, access_log=False, timeout_graceful_shutdown=_SECONDS_TO_STOP
            )
        )

    def serve_forever(self) -> None:
        self._server.run([self._socket])

    def shutdown(self) -> None:
        self._server.should_exit = True

    def close(self) -> None:
        self._socket.close()

    def _admit(self, request: Request) -> None:
        given = request.path_params["secret"]
        if not secrets.compare_digest(given.encode(), self._secret.encode()):
            raise HTTPException(HTTPStatus.NOT_FOUND)

    # These run on one thread, so no two change the review at once.

    async def _show(self, request: Request) -> Response:
        self._admit(request)
        return HTMLResponse(self._page, headers=_NOT_CACHED)

    async def _sentences(self, request: Request) -> Response:
        self._admit(request)
        review = self.review
        views = [review.view(sentence) for sentence in range(len(review))]
        whole = {"sentences": views, "revision": review.revision, "last": review.last_place()}
        return JSONResponse(whole, headers=_NOT_CACHED)

    async def _act(self, request: Request) -> Response:
        self._admit(request)
        body = await read_body(request, _LARGEST_ACTION)
        try:
            place = self.review.act(Action.model_validate_json(body))
        except Stale as error:
            return PlainTextResponse(str(error), HTTPStatus.CONFLICT)
        except ValueError as error:
            return PlainTextResponse(str(error), HTTPStatus.BAD_REQUEST)
        except OSError as error:
            return PlainTextResponse(str(error.strerror), HTTPStatus.INTERNAL_SERVER_ERROR)
        view = self.review.view(place["sentence"])
        return JSONResponse({"view": view, "place": place, "revision": self.review.revision})


def _not_found(request: Request, error: Exception) -> Response:
    return PlainTextResponse("Use the address that `neint review` printed.", HTTPStatus.NOT_FOUND)


def _listen(asked: int, usual: int) -> socket.socket:
    with suppress(OSError):
        return socket.create_server((_HOST, asked or usual))
    if asked:
        raise UserError(
            f"Port {asked} is in use, or is not yours to use. Give another --port, or none."
        )
    return socket.create_server((_HOST, 0))
