"""Whether other computers can reach the app, which decides what it may fetch and change."""

import streamlit as st

from rumorcore.web import settings

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")


def is_shared() -> bool:
    """It listens or answers beyond loopback, or this visitor came through a reverse proxy."""
    names = [st.get_option("server.address"), *st.get_option("server.allowedHosts")]
    on_loopback = all(map(settings.is_loopback, names))
    return not on_loopback or any(name in st.context.headers for name in _PROXY_HEADERS)


def limit_fetching() -> None:
    if is_shared():
        settings.limit_for_sharing()
