"""The claim page's pieces of HTML. Their template escapes everything that it is given."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from rumorcore.exports.viz.markup import templates


@cache
def _macros() -> object:
    source = Path(__file__).with_name("claim.html.jinja").read_text("utf-8")
    return templates().from_string(source).module


def show(macro: str, *arguments: Any) -> None:
    st.html(str(getattr(_macros(), macro)(*arguments)))
