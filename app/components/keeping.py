"""Where the visitor's work is kept, and what to do when it could not be."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from state import cases, visitors
from state.open_items import OpenItem
from state.settings import is_shared, signed_in_as

from components.download_button import download_button
from components.frame import plain
from rumorcore.desk import ConflictError
from rumorcore.desk.items import title_of

_JS = Path(__file__).with_suffix(".js").read_text("utf-8")
_NOT_KEPT = "Cases are not kept on this server. Download yours before you leave."


@contextmanager
def around_page() -> Iterator[None]:
    """Above any page, one message says what could not be saved or opened."""
    visitors.keep_visitor()
    tab, top = cases.current_tab(), st.container(key="keeping")
    with top:
        data = {"name": visitors.cookie_name(), "secret": visitors.current_visitor().secret}
        st.components.v2.component("keeping", js=_JS)(key="keeping-script", data=data)
        if addressed := tab.items.get(st.query_params.get("case", "")):
            addressed.refresh()
        if unsaved := [opened for opened in tab.items.values() if opened.problem]:
            _choices(unsaved[-1])
        if signed_in_as() == "" and not visitors.current_visitor().name:
            _ask_for_name()
    if is_shared() and not visitors.current_desk().path:
        st.html(f'<div class="rc-not-kept">{_NOT_KEPT}</div>')
    yield
    if tab.not_opened and not unsaved:
        top.warning(plain(tab.not_opened))
    tab.not_opened = None


def where_kept() -> str:
    if path := visitors.current_desk().path:
        who = "which everyone who signs in shares" if is_shared() else "on this computer"
        return f"Every edit is saved on the desk {plain(path.name)}, {who}."
    return (
        f"Cases are not kept. Yours stay in the server's memory, for you alone, for "
        f"{visitors.KEPT_HOURS} hours after your last click and up to {visitors.VISITOR_MB} MB, "
        "while the app and your browser stay open. Download them to keep them."
    )


def _ask_for_name() -> None:
    def given() -> None:
        visitors.current_visitor().name = st.session_state["visitor-name"].strip() or None

    label = "Your name, which is recorded on the reviews that you change"
    st.text_input(label, key="visitor-name", on_change=given, max_chars=80, width=420)


def _choices(opened: OpenItem) -> None:
    problem, title = opened.problem, plain(title_of(opened.item)[:60])
    st.error(f"**Not saved:** {title}. {plain(str(problem))} Your work is still here.")
    with st.container(horizontal=True):
        if not isinstance(problem, ConflictError):
            st.button("Try again", on_click=cases.save_again, type="primary")
        elif problem.theirs:
            st.button("Keep both", on_click=cases.keep_both, args=(opened,), type="primary")
            st.button("Keep mine", on_click=opened.keep_mine)
            st.button("Take the other", on_click=opened.take_theirs)
        else:
            st.button("Put it back", on_click=opened.keep_mine, type="primary")
            st.button("Let it go", on_click=cases.forget, args=(opened.key,))
        download_button("Download my version", opened.item.to_json, "unsaved.json")
