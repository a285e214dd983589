"""Serves the review page to this machine alone. Nothing that it sends names a system."""

import json
import secrets
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from neint.evaluation.human import Action, Review
from neint.languages import Pair
from neint.report.templates import render

_LARGEST_ACTION = 1000


class ReviewServer(ThreadingHTTPServer):
    """Its address holds a secret, which keeps out other users and other sites' pages."""

    def __init__(self, review: Review, pair: Pair, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.review, self.lock = review, threading.Lock()
        self.root = f"/{secrets.token_urlsafe(16)}/"
        self.url = f"http://127.0.0.1:{self.server_port}{self.root}"
        self.page = render("review.html", pair=pair)


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def do_GET(self) -> None:
        review = self.server.review
        if self._asks_for(""):
            self._send(HTTPStatus.OK, self.server.page, "text/html")
        elif self._asks_for("sentences"):
            with self.server.lock:
                views = [review.view(sentence) for sentence in range(len(review))]
            self._send(HTTPStatus.OK, json.dumps(views), "application/json")
        else:
            self._send(HTTPStatus.NOT_FOUND, "Use the address that `neint review` printed.")

    def do_POST(self) -> None:
        if not self._asks_for("actions"):
            self._send(HTTPStatus.NOT_FOUND, "Use the address that `neint review` printed.")
            return
        try:
            size = min(max(0, int(self.headers.get("Content-Length", 0))), _LARGEST_ACTION)
            action = Action.model_validate_json(self.rfile.read(size))
            with self.server.lock:
                self.server.review.act(action)
                view = self.server.review.view(action.sentence)
        except ValueError as error:
            self._send(HTTPStatus.BAD_REQUEST, str(error))
        except OSError as error:
            self._send(HTTPStatus.INTERNAL_SERVER_ERROR, str(error.strerror))
        else:
            self._send(HTTPStatus.OK, json.dumps(view), "application/json")

    def _asks_for(self, name: str) -> bool:
        return secrets.compare_digest(self.path.encode(), f"{self.server.root}{name}".encode())

    def _send(self, status: HTTPStatus, text: str, kind: str = "text/plain") -> None:
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """A line for every key pressed would bury the address."""
