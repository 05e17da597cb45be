"""From one page to the page of a case or a collection."""

from typing import NoReturn

import streamlit as st
from state import cases
from state.open_items import OpenItem

from rumorcore.core import Case


def go_to(target: Case | OpenItem, page: cases.Page | None = None) -> NoReturn:
    """Not for a callback. `page="claim"` checks a thread's source."""
    opened = target if isinstance(target, OpenItem) else cases.open_case(target)
    page = page or cases.PAGE_OF[opened.item.kind]
    cases.show(opened, page)
    st.switch_page(f"views/{page}.py", query_params={"case": opened.key})
