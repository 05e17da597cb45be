"""Widgets that show a value of the open case and edit it. The case is the only copy."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from components.frame import show_error
from rumorcore.core.errors import InputError


def field(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    save: Callable[[Any], object],
    **options: Any,
) -> None:
    """Draws `widget` with `value`, and calls `save` with each new value before the page runs.

    What `save` refuses stays in the widget, above the reason.
    """
    state, key = st.session_state, f"field-{key}"  # keeping.js saves these as they are typed
    refused: dict[str, InputError] = state.setdefault("refused-fields", {})

    def changed() -> None:
        refused.pop(key, None)
        try:
            save(state[key])
        except InputError as error:
            refused[key] = error

    if key not in state:
        refused.pop(key, None)
    # Setting a widget that already agrees would overwrite what is being typed into it.
    if key not in state or (key not in refused and _trimmed(state[key]) != _trimmed(value)):
        state[key] = value
    widget(label, key=key, on_change=changed, **options)
    if key in refused:
        show_error(f"Not saved. {refused[key]}")


def _trimmed(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value
