"""What happens once, however the app was started."""

import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from streamlit.errors import StreamlitAuthError
from streamlit.runtime.state import SafeSessionState

from rumorcore.core.errors import InputError
from rumorcore.core.settings import load_settings
from rumorcore.web.permissions import chosen_sources
from server.gate import Gate, is_public, needs_sign_in
from server.sign_in import Provider, Token, home_path


def prepare() -> dict[str, Any]:
    """Returns the options for `st.App`. A wrong setting ends the program with one message."""
    try:
        settings = load_settings()
        chosen_sources(settings)
        sign_in = Provider(settings) if settings.users else Token(settings)
    except (InputError, StreamlitAuthError) as error:
        raise SystemExit(" ".join(str(error).split())) from None
    # Otherwise an upload of over 1 MB passes through a temporary file.
    MultiPartParser.spool_max_size = (st.get_option("server.maxUploadSize") + 2) << 20
    _let_callbacks_finish()

    @asynccontextmanager
    async def greet(_: object) -> AsyncIterator[None]:
        desk = settings.desk_path if settings.desk or not is_public() else None
        print(f"Cases are kept in {desk}." if desk else "Cases are not kept.", flush=True)
        if isinstance(sign_in, Token) and needs_sign_in(settings, is_public()):
            sign_in.announce()
        if not st.get_option("server.headless"):
            webbrowser.open(f"http://localhost:{st.get_option('server.port')}{home_path()}")
        yield

    return {"middleware": [Middleware(Gate, settings, sign_in)], "lifespan": greet}


def _let_callbacks_finish() -> None:
    """Streamlit abandons a widget's callback when the next click arrives, which loses that edit.

    It has no option for this, so its check for a newer click is paused while callbacks run.
    """
    run_callbacks = SafeSessionState.on_script_will_rerun

    def without_interruption(state: SafeSessionState, *arguments: Any, **options: Any) -> None:
        check = vars(state)["_yield_callback"]
        vars(state)["_yield_callback"] = lambda: None
        try:
            run_callbacks(state, *arguments, **options)
        finally:
            vars(state)["_yield_callback"] = check

    SafeSessionState.on_script_will_rerun = without_interruption  # type: ignore[method-assign,assignment]
