"""Every request passes the gate, which checks its host name and, where needed, its sign-in."""

import json
import secrets
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import urlsplit

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from rumorcore.core.settings import Settings
from rumorcore.web.permissions import is_loopback
from server.sign_in import Provider, Token, notice, route_of

# The gate tells the pages what it found in a header whose name no visitor can guess.
_HEADER = f"x-{secrets.token_hex(16)}"
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via")


class Admission(NamedTuple):
    shared: bool
    """Whether people at other computers can reach the app as this visitor did."""
    name: str | None = None
    """None where there is no sign-in, and empty where the sign-in gives no name."""


def admission(headers: Mapping[str, str]) -> Admission | None:
    return Admission(*json.loads(headers[_HEADER])) if _HEADER in headers else None


def is_public() -> bool:
    """Whether the server listens beyond loopback, or answers to a name beyond it."""
    names = [st.get_option("server.address"), *st.get_option("server.allowedHosts")]
    return not all(map(is_loopback, names))


def needs_sign_in(settings: Settings, shared: bool) -> bool:
    asked_for_desk = settings.desk and not settings.no_desk
    return bool(settings.users or settings.token or (shared and asked_for_desk))


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings, sign_in: Provider | Token) -> None:
        self.app, self.settings, self.sign_in = app, settings, sign_in

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A host's health check has no name and no cookie, and its answer is only "ok".
        if scope["type"] == "lifespan" or route_of(scope) == "_stcore/health":
            return await self.app(scope, receive, send)
        answer = self._judge(HTTPConnection(scope))
        if isinstance(answer, Admission):
            headers = [*scope["headers"], (_HEADER.encode(), json.dumps(answer).encode())]
            return await self.app({**scope, "headers": headers}, receive, send)
        refusal = answer if scope["type"] == "http" else WebSocketClose()
        return await refusal(scope, receive, send)

    def _judge(self, request: HTTPConnection) -> Admission | Response:
        if not _answers_to(_host_in(f"//{request.headers.get('host', '')}")):
            return notice(
                403,
                "The app does not answer to this name. Whoever runs it can allow the name with "
                "<code>--allow-host</code> or <code>STREAMLIT_SERVER_ALLOWED_HOSTS</code>.",
            )
        shared = is_public() or _comes_from_elsewhere(request)
        if not needs_sign_in(self.settings, shared):
            return Admission(shared)
        name = self.sign_in.check(request)
        return name if isinstance(name, Response) else Admission(shared, name)


def _answers_to(host: str) -> bool:
    """On loopback only local names pass, or any site could point its name at this computer."""
    if allowed := st.get_option("server.allowedHosts"):
        return any(fnmatchcase(host, pattern.lower()) for pattern in allowed)
    return is_public() or is_loopback(host)


def _comes_from_elsewhere(request: HTTPConnection) -> bool:
    """A proxy can hide the name that was typed, but not the origin of the page's WebSocket."""
    origin = request.headers.get("origin")
    return (
        not (request.client and is_loopback(request.client.host))
        or any(name.startswith(_PROXY_HEADERS) for name in request.headers)
        or (origin is not None and not is_loopback(_host_in(origin)))
    )


def _host_in(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""
