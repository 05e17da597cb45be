"""A button whose file is made after every edit that came before the click.

Streamlit's own button asks for its file apart from the page's runs, so one that is clicked straight
after typing saves the old text, or nothing.
"""

from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st

from components.frame import show_error
from rumorcore.core.errors import RumorcoreError

_JS = Path(__file__).with_suffix(".js").read_text("utf-8")


def download_button(
    label: str, make: Callable[[], str | bytes], file_name: str, **options: Any
) -> None:
    """`options` go to `st.button`. Labels must differ within a page."""
    asked = f"download-asked-{label}"

    def ask() -> None:
        st.session_state[asked] = uuid4().hex

    def done() -> None:
        st.session_state.pop(asked, None)

    options.setdefault("icon", ":material/download:")
    st.button(label, on_click=ask, **options)
    # The request stands until the browser answers, since another click may interrupt this run.
    if not (request := st.session_state.get(asked)):
        return
    try:
        with st.spinner("Making it…"):
            content = make()
    except RumorcoreError as error:
        done()
        show_error(error)
        return
    content = content.encode() if isinstance(content, str) else content
    data = {"request": request, "name": file_name, "content": b64encode(content).decode()}
    component = st.components.v2.component("download", js=_JS)
    component(key=f"download-{request}", data=data, on_saved_change=done)
