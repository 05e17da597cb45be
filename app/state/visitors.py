"""Whose cases are where: on the one desk, or in memory that only their visitor can reach."""

import secrets
import threading
from dataclasses import dataclass, field
from functools import cache

import streamlit as st
from cachetools import TTLCache

from rumorcore.core.limits import MB
from rumorcore.desk import Desk
from state.settings import current_settings, signed_in_as

KEPT_HOURS = 8
VISITOR_MB = 200
ALL_VISITORS_MB = 500
_LEAST_BYTES = MB // 10


@dataclass(eq=False)
class Visitor:
    """One browser, in all its tabs."""

    desk: Desk
    secret: str = field(default_factory=secrets.token_urlsafe)
    latest: dict[str, str] = field(default_factory=dict)
    """For each page, the key of what was last open there, the latest last."""
    wholes: dict[str, str] = field(default_factory=dict)
    """By the key of each branch that they opened, the key of its whole thread."""
    name: str | None = None
    """Who they are, where the app has a sign-in. A token tells nothing, so they are asked."""
    author: str | None = None
    """The name that they last signed a review with."""


def _bytes_held(visitor: Visitor) -> int:
    return _LEAST_BYTES if visitor.desk.path else max(visitor.desk.bytes_used(), _LEAST_BYTES)


_visitors: TTLCache[str, Visitor] = TTLCache(
    ALL_VISITORS_MB * MB, KEPT_HOURS * 3600, getsizeof=_bytes_held
)
_visitors_lock = threading.Lock()
_shared_desk = cache(Desk)


def cookie_name() -> str:
    """Browsers share cookies between ports."""
    return f"rumorcore-{st.get_option('server.port')}"


def current_visitor() -> Visitor:
    if "visitor" not in st.session_state:
        with _visitors_lock:
            known = _visitors.get(st.context.cookies.get(cookie_name(), ""))
        path = current_settings().desk
        if known is None or known.desk.path != path:
            known = Visitor(_shared_desk(path) if path else Desk(most_bytes=VISITOR_MB * MB))
        known.name = signed_in_as() or known.name
        st.session_state["visitor"] = known
    return st.session_state["visitor"]


def keep_visitor() -> None:
    """Starts their time afresh. Past the bound, the visitor longest away is forgotten."""
    visitor = current_visitor()
    with _visitors_lock:
        _visitors[visitor.secret] = visitor


def current_desk() -> Desk:
    """Its `path` is None where it is this visitor's memory."""
    return current_visitor().desk
