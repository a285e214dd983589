"""Made-up translators, and stand-ins for the services' servers."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Replacing:
    """Translates by regular expressions, in order, and keeps all that it was sent."""

    def __init__(self, rules=()):
        self.rules, self.sent = dict(rules), []

    def __call__(self, lines):
        self.sent += lines
        return list(map(self.one, lines))

    def one(self, line):
        for pattern, replacement in self.rules.items():
            line = re.sub(pattern, replacement, line)
        return line


class Posted(NamedTuple):
    path: str
    headers: dict
    body: dict


class Reply(NamedTuple):
    body: object
    status: int = 200
    headers: tuple = ()


@contextmanager
def serving(answer):
    """Gives the address of a server on this machine, and the list of what was posted to it."""
    posted = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            posted.append(request := Posted(self.path, dict(self.headers), body))
            reply = answer(request)
            data = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
            self.send_response(reply.status)
            for header in (*reply.headers, ("Content-Length", len(data))):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", posted
        finally:
            server.shutdown()


def deepl(request, translate=str.upper):
    """With the limits that DeepL's documentation gives."""
    if len(request.body["text"]) > 50 or int(request.headers["Content-Length"]) > 128 * 1024:
        return Reply({"message": "Payload too large"}, 413)
    return Reply({"translations": [{"text": translate(text)} for text in request.body["text"]]})


def chat(content, finish_reason="stop"):
    message = {"role": "assistant", "content": content}
    return Reply({"choices": [{"message": message, "finish_reason": finish_reason}]})


def text_of(request):
    """The source in a chat's prompt."""
    return re.fullmatch(r"<(text\d*)>(.*)</\1>", request.body["messages"][-1]["content"])[2]
