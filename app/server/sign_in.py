"""The two ways to sign in. `check` returns the visitor's name, or the response to send instead."""

import hmac
import json
from secrets import token_hex
from urllib.parse import quote

import streamlit as st
from starlette.datastructures import URL
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import Scope
from streamlit.auth_util import is_authlib_installed, validate_auth_credentials
from streamlit.user_info import generate_login_redirect_url
from streamlit.web.server.starlette import starlette_websocket

from rumorcore.core.errors import InputError
from rumorcore.core.settings import Settings

_COOKIE_SECONDS = 30 * 24 * 3600
_PAGE = """<!doctype html><html lang="en"><title>rumorcore</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<body style="max-width: 30em; margin: 15vh auto; padding: 0 1em; font: 1.1em/1.5 system-ui">
<h1>rumorcore</h1><p>{}"""
_TOKEN_FORM = """<form method="get"><label>Token <input name="token" type="password" required
autofocus></label> <button>Sign in</button></form>"""


def notice(status: int, html: str) -> Response:
    return HTMLResponse(_PAGE.format(html), status, {"Cache-Control": "no-store"})


def home_path() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}/".replace("//", "/")


def route_of(scope: Scope) -> str:
    return scope["path"].removeprefix(home_path())


class Token:
    """One secret for the whole team, given once in a link or a form and then kept in a cookie."""

    def __init__(self, settings: Settings) -> None:
        self._is_known = settings.token is not None
        self._secret = settings.token.get_secret_value() if settings.token else token_hex(24)

    def announce(self) -> None:
        """Prints a generated token, once."""
        if not self._is_known:
            self._is_known = True
            print(f"To sign in, add this to the app's address: ?token={self._secret}", flush=True)

    def check(self, request: HTTPConnection) -> str | Response:
        self.announce()
        cookie = f"rumorcore-sign-in-{st.get_option('server.port')}"  # ports share cookies
        proof = hmac.new(self._secret.encode(), b"signed in", "sha256").hexdigest()
        given = request.query_params.get("token")
        if given is None and _same(request.cookies.get(cookie, ""), proof):
            return ""
        if given is None:
            return notice(401, f"Ask whoever runs this app for its token.{_TOKEN_FORM}")
        if not _same(given.strip(), self._secret):
            return notice(401, f"That token is wrong, or from an earlier start.{_TOKEN_FORM}")
        query = request.url.remove_query_params("token").query
        path = "/" + quote(request.scope["path"].lstrip("/"))  # "//name" would be another site
        response = RedirectResponse(URL(path).replace(query=query), 303)
        secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
        response.set_cookie(cookie, proof, _COOKIE_SECONDS, secure=secure, httponly=True)
        return response


class Provider:
    """OpenID Connect, through the routes and the cookie of `st.login`."""

    _OWN_ROUTES = ("auth/login", "auth/logout", "oauth2callback")

    def __init__(self, settings: Settings) -> None:
        if not is_authlib_installed():
            raise InputError("Signing in with a provider needs: pip install 'rumorcore[auth]'")
        validate_auth_credentials("default")
        self._users = settings.users

    def check(self, request: HTTPConnection) -> str | Response:
        if route_of(request.scope) in self._OWN_ROUTES:
            return ""
        signed = starlette_websocket._get_signed_cookie_with_chunks(
            request.cookies, starlette_websocket.USER_COOKIE_NAME
        )
        if not signed:
            if "sign-in" in request.query_params:
                return RedirectResponse(generate_login_redirect_url("default"), 303)
            return notice(401, '<a href="?sign-in">Sign in</a> to use this app.')
        account = json.loads(signed)
        # An address that the provider has not verified could have been typed by anyone.
        email = account.get("email", "").lower() if account.get("email_verified") is True else ""
        by_email = {email, "@" + email.rpartition("@")[2]} if email else set()
        if any(user == account["sub"] or user.lower() in by_email for user in self._users):
            return email or account.get("name") or account["sub"]
        leave = f'<a href="{home_path()}auth/logout">Sign out</a>'
        return notice(403, f"Your account is not on this app's list. {leave}")


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())
