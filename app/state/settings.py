"""The app's one way to its settings."""

import streamlit as st

from rumorcore.core.settings import Settings, load_settings
from rumorcore.web.permissions import is_loopback

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")


def current_settings() -> Settings:
    """The settings for this visitor. Call it on the page, and pass the result to any thread."""
    if "settings" not in st.session_state:
        settings = load_settings()
        if is_shared() and not settings.sources:
            settings = settings.model_copy(update={"sources": ("bluesky",)})
        st.session_state["settings"] = settings
    return st.session_state["settings"]


def is_shared() -> bool:
    """It listens or answers beyond loopback, or this visitor came through a reverse proxy."""
    names = [st.get_option("server.address"), *st.get_option("server.allowedHosts")]
    on_loopback = all(map(is_loopback, names))
    return not on_loopback or any(name in st.context.headers for name in _PROXY_HEADERS)
