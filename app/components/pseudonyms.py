"""The list of what pseudonyms masked, in which a person restores words or masks more."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from components.fields import field
from components.frame import plain
from rumorcore.exports.pseudonyms import Detail

SWITCH = "Use pseudonyms in every download"
_LISTED = 40


def masked_details(
    details: Sequence[Detail], key: str, choose: Callable[[str, bool], object]
) -> None:
    """`choose` is called with words as they are written, and whether to mask them."""
    masked = sum(detail.masked for detail in details)
    st.caption(
        f"Authors and their mentions are replaced, and pictures left out. Also masked: {masked:,} "
        f"of the {len(details):,} below. Untick what should stay. Not every name can be found, so "
        "read a file before you share it."
    )
    if len(details) > _LISTED:
        search = st.text_input("Search the list", key=f"masked-search-{key}").casefold()
        details = [detail for detail in details if search in detail.written.casefold()]
        st.caption(f"Showing {min(len(details), _LISTED):,} of {len(details):,}.")
    if details:
        with st.container(border=True, height=280 if len(details) > 4 else "content", gap=None):
            for own in details[:_LISTED]:
                label = plain(own.written) + (f" ({own.count:,} times)" if own.count > 1 else "")
                save = partial(choose, own.written)
                field(st.checkbox, label, f"masked-{key}-{own.written}", own.masked, save)
                st.caption(plain(own.context))

    def add() -> None:
        if written := st.session_state[f"mask-more-{key}"].strip():
            choose(written, True)
        st.session_state[f"mask-more-{key}"] = ""

    st.text_input("Other words to mask", key=f"mask-more-{key}", on_change=add)
