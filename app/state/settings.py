"""The app's one way to its settings."""

import streamlit as st
from server.gate import admission, is_public

from rumorcore.core.settings import Settings, load_settings
from rumorcore.web.permissions import for_sharing


def current_settings() -> Settings:
    """The settings for this visitor. Call it on the page, and pass the result to any thread.

    `desk` and `desk_path` name the desk that this visitor uses, and are None where there is none.
    """
    if "settings" not in st.session_state:
        settings = for_sharing(load_settings()) if is_shared() else load_settings()
        desk = settings.desk_path if _may_use_desk(settings) else None
        update = {"desk": desk, "no_desk": desk is None}
        st.session_state["settings"] = settings.model_copy(update=update)
    return st.session_state["settings"]


def is_shared() -> bool:
    """Whether people at other computers can reach the app as this visitor did."""
    admitted = admission(st.context.headers)
    return admitted.shared if admitted else is_public()


def signed_in_as() -> str | None:
    """None where there is no sign-in, and empty where a token gave no name."""
    admitted = admission(st.context.headers)
    return admitted.name if admitted else None


def _may_use_desk(settings: Settings) -> bool:
    """Others reach a desk only if it was asked for, and then the gate has made them sign in."""
    if admitted := admission(st.context.headers):
        return bool(settings.desk) or not admitted.shared
    return bool(settings.desk) and not st.context.headers  # run by a script, with no server
