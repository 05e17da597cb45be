"""What surrounds every page, and how a page shows progress and failure."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st

import rumorcore  # its names load on first use, which is after the first paint

_PLAIN_WORD = re.compile(r"""['("]?(?!www\.)[^\W_]+(?:[_.,'’/-][^\W_]+)*['")%]*[.,;:?!)]*""")


def prepare() -> None:
    st.set_page_config(page_title="rumorcore", page_icon="🔎", layout="wide")
    shared = (files("rumorcore.exports.viz") / "templates" / "parts.css").read_text("utf-8")
    st.html(f"<style>{shared}{Path(__file__).with_name('app.css').read_text('utf-8')}</style>")


def plain(text: str) -> str:
    """Markdown that shows as typed: a word that could mean anything else goes in a code span."""

    def literal(word: str) -> str:
        fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
        return word if _PLAIN_WORD.fullmatch(word) else f"{fence} {word} {fence}"

    return " ".join(map(literal, text.split()))


def show_error(error: object) -> None:
    """A remedy is given in words, without the command line's flag."""
    remedy = getattr(error, "remedy", None)
    st.error(plain(f"{getattr(error, 'cause', '')} {remedy.advice}." if remedy else str(error)))


@contextmanager
def guarded() -> Iterator[None]:
    """Shows an error that the user can remedy in place of the rest of the block."""
    try:
        yield
    except rumorcore.RumorcoreError as error:
        show_error(error)


def tabs(parts: Mapping[str, Callable[..., object]], key: str, *arguments: Any) -> None:
    """Draws the tabs' titles, and calls the open tab's function with `arguments`.

    `st.tabs` is not used: a run that is under way when a tab is clicked puts the earlier one back.
    """
    with st.container(key=f"tabs-{key}"):
        chosen = st.segmented_control(
            "Show",
            list(parts),
            default=next(iter(parts)),
            required=True,
            key=key,
            label_visibility="collapsed",
            persist_state="session",
        )
    with st.container(key=f"tab-{key}-{list(parts).index(chosen)}"), guarded():
        parts[chosen](*arguments)


@contextmanager
def progress(doing: str) -> Iterator[Callable[[int, int], None]]:
    place, shown = st.empty(), -1

    def update(done: int, total: int) -> None:
        nonlocal shown
        if done < total and (percent := 100 * done // total) != shown:
            shown = percent
            place.progress(percent, f"{doing}: {done:,} of {total:,}")

    try:
        place.progress(0, f"{doing}…")
        yield update
    finally:
        place.empty()
