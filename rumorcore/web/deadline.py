"""A limit on the whole of a request, where timeouts bound only each read."""

import socket
import threading
import time
from contextlib import suppress
from typing import Any, Self

import httpx

_LONGEST_CONNECT = 60.0


class Deadline:
    """When time is up it shuts the connection, so that a trickle of bytes cannot hold it open."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds
        self._sockets: list[socket.socket] = []
        self._timer = threading.Timer(seconds, self._shut)
        self._timer.daemon = True

    def __enter__(self) -> Self:
        self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        for connection in self._sockets:
            connection.close()

    @property
    def left(self) -> float:
        return self._end - time.monotonic()

    def check(self) -> None:
        if self.left <= 0:
            raise httpx.ReadTimeout("past the deadline")

    def extensions(self, attempts: int = 1) -> dict[str, Any]:
        """What ties a request to it. The time to connect is shared among the attempts left."""
        self.check()
        wait = max(self.left, 0.001)
        timeout = httpx.Timeout(wait, connect=min(wait, _LONGEST_CONNECT) / min(attempts, 3))
        return {"timeout": timeout.as_dict(), "trace": self._watch}

    def _watch(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            # A duplicate, because starting TLS takes the original over.
            self._sockets.append(details["return_value"].get_extra_info("socket").dup())

    def _shut(self) -> None:
        for connection in self._sockets:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
