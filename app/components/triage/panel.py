"""A piece of triage.html.jinja whose buttons, boxes and menus come back to Python.

Streamlit's own table forgets its sort on leaving the page, and clips long text.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import streamlit as st

from rumorcore.core.text.wording import counted, shortened
from rumorcore.exports.viz.markup import templates
from rumorcore.exports.viz.picture import template_text

if TYPE_CHECKING:
    from jinja2 import Template

_HERE = Path(__file__).parent
_JS = (_HERE / "panel.js").read_text("utf-8")
_CSS = template_text("parts.css") + (_HERE / "panel.css").read_text("utf-8")
ROWS_A_PAGE = 50


@cache
def _template() -> "Template":
    source = (_HERE / "triage.html.jinja").read_text("utf-8")
    return templates().from_string(source, {"counted": counted, "shortened": shortened})


def panel(macro: str, key: str, act: Callable[[str, str, Any], None], **values: Any) -> None:
    """`act` is called with a control's action, its target and its value."""
    applied = f"{key}-applied"

    def received() -> None:
        sent = st.session_state[key].get("actions") or {"pending": []}
        for number, *action in sent["pending"]:
            sender, last = st.session_state.get(applied, ("", 0))
            if sent["sender"] != sender or number > last:
                st.session_state[applied] = (sent["sender"], number)
                act(*action)

    html = str(getattr(_template().module, macro)(**values))
    component = st.components.v2.component(
        "panel", html='<div class="panel">\n</div>', css=_CSS, js=_JS
    )
    data = {"html": html, "applied": st.session_state.get(applied, ("", 0))}
    component(key=key, data=data, on_actions_change=received)


def page_of(rows: int, page: int) -> range:
    """The rows on that page or, if there are fewer pages now, on the last."""
    start = max(min(page, (rows - 1) // ROWS_A_PAGE), 0) * ROWS_A_PAGE
    return range(start, min(start + ROWS_A_PAGE, rows))
