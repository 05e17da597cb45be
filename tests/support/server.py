"""A small HTTP server on loopback, for stand-ins of other people's services."""

import json
import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit


class Request(NamedTuple):
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes
    raw_query: str


@contextmanager
def serving(answer):
    """Yields the address. `answer(request)` returns a status, a body and, if it likes, headers."""

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            address = urlsplit(self.path)
            sent = self.rfile.read(int(self.headers.get("Content-Length") or 0))
            query = dict(parse_qsl(address.query))
            path = unquote(address.path)
            request = Request(self.command, path, query, self.headers, sent, address.query)
            if (reply := answer(request)) is None:
                return
            status, body, *headers = reply
            content = body if isinstance(body, bytes) else json.dumps(body).encode()
            with suppress(ConnectionError):  # a client may refuse to read on
                self.send_response(status)
                for name, value in dict(*headers, **{"Content-Length": len(content)}).items():
                    self.send_header(name, str(value))
                self.end_headers()
                if self.command != "HEAD":
                    self.wfile.write(content)

        do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = respond

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def hanging_up(request):
    """Stands for a network that is down: the connection closes with no answer."""


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]
