"""The library, opened once for all visitors, and how its items are shown."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import streamlit as st
from state.settings import current_settings

from components import models
from rumorcore.evidence.library import Library, library_path
from rumorcore.exports.viz.markup import templates

if TYPE_CHECKING:
    from jinja2 import Template

    from rumorcore.backends.bases import Bases


def library() -> Library:
    """For searching and adding, so it waits for the models."""
    return _opened(library_path(current_settings()), models.predictor().bases)


def listing() -> Library:
    """For counting, listing and removing, which need no model."""
    return _opened(library_path(current_settings()), None)


@cache
def _opened(path: Path, bases: "Bases | None") -> Library:
    return Library(path, bases)


@cache
def _template() -> "Template":
    source = Path(__file__).with_name("library.html.jinja").read_text("utf-8")
    return templates().from_string(source)


def show(macro: str, *arguments: Any) -> None:
    st.html(str(getattr(_template().module, macro)(*arguments)))
