"""The choice of pseudonyms, and the names in running text that only a person can judge."""

from functools import partial

import streamlit as st
from state.open_items import OpenCase

from components.fields import field
from components.frame import plain
from rumorcore.exports.pseudonyms import NameInText, names_in_text

_LISTED_AT_FIRST = 40


def pseudonyms_choice(opened: OpenCase) -> bool:
    wanted = st.toggle(
        "Replace account names with pseudonyms in the report and the graphs",
        key=f"pseudonyms-{opened.key}",
        persist_state="session",
    )
    if wanted:
        st.caption(
            "Authors, mentions and links to accounts are replaced. Names in running text cannot "
            "all be found, so read the report before you share it."
        )
        _names(opened)
    return wanted


def _names(opened: OpenCase) -> None:
    case = opened.case
    names = opened.remembered(("names", hash(case.to_json())), partial(names_in_text, case))
    if names:
        left = sum(not name.replaced for name in names)
        st.markdown(f"Tick what names an account. Left as written: {left:,} of {len(names):,}.")
        is_cut = len(names) > _LISTED_AT_FIRST and not st.toggle(
            f"Show all {len(names):,}", key=f"all-names-{opened.key}"
        )
        with st.container(border=True, height=280 if len(names) > 4 else "content", gap=None):
            for name in names[:_LISTED_AT_FIRST] if is_cut else names:
                _row(opened, name)
    key = f"more-names-{opened.key}"
    st.text_input("Another name to replace", key=key, on_change=_add, args=(opened, key))


def _row(opened: OpenCase, name: NameInText) -> None:
    label = plain(name.written) + (f" ({name.count:,} times)" if name.count > 1 else "")
    save = partial(_choose, opened, name.written)
    field(st.checkbox, label, f"name-{opened.key}-{name.written}", name.replaced, save)
    st.caption(plain(name.context))


def _choose(opened: OpenCase, written: str, replaced: bool) -> None:
    opened.edit_review(names=opened.review.names | {written: replaced})


def _add(opened: OpenCase, key: str) -> None:
    if written := st.session_state[key].strip():
        _choose(opened, written, True)
    st.session_state[key] = ""
