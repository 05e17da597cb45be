"""An interactive network, whose clicks come back to Python."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from rumorcore.exports.viz.picture import Picture, Target, drawing_script, template_text

_HERE = Path(__file__).parent
PICTURE_CSS = template_text("picture.css") + (_HERE / "graph.css").read_text("utf-8")
_JS = drawing_script() + (_HERE / "graph.js").read_text("utf-8")


def draw(
    picture: Picture,
    key: str,
    selected: list[Target] | None = None,
    on_click: Callable[[str, str], None] = lambda kind, key: None,
    height: int = 400,
) -> None:
    """Under one key the zoom is kept."""

    def clicked() -> None:
        match st.session_state[key].get("clicked"):
            case [str(kind), str(target)]:
                on_click(kind, target)

    component = st.components.v2.component(
        "picture", html='<div class="picture">\n</div>', css=PICTURE_CSS, js=_JS
    )
    data = picture.data(selected) | {"height": height}
    component(key=key, data=data, on_clicked_change=clicked)
