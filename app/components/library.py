"""The library, opened once for all visitors, and how its items are shown."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import streamlit as st
from state.settings import current_settings

from components import models
from components.frame import plain
from rumorcore.core.text.wording import counted
from rumorcore.evidence import datacommons
from rumorcore.evidence.library import Library, library_path
from rumorcore.exports.viz.markup import templates
from rumorcore.ingest.articles import publisher_of
from rumorcore.service.files import in_words
from rumorcore.service.library import Filling

if TYPE_CHECKING:
    from jinja2 import Template

    from rumorcore.backends.bases import Bases

_LINES_SHOWN = 10


def library() -> Library:
    """For searching and adding, so it waits for the models."""
    return _opened(library_path(current_settings()), models.predictor().bases)


def listing() -> Library:
    """For counting, listing and removing, which need no model."""
    return _opened(library_path(current_settings()), None)


@cache
def _opened(path: Path, bases: "Bases | None") -> Library:
    return Library(path, bases)


@contextmanager
def step(doing: str) -> Iterator[Callable[[int, int | None], None]]:
    """Draws nothing until there is progress to show."""
    place, start = st.empty(), time.monotonic()

    def update(done: int, total: int | None) -> None:
        if not total:
            place.text(f"{doing}: {done:,} so far. If you leave, what is done is kept.")
            return
        minutes = round((time.monotonic() - start) * (total - done) / max(done, 1) / 60)
        left = f", about {counted(minutes, 'minute')} to go" if done and minutes else ""
        place.progress(done / total, plain(f"{doing}: {done:,} of {total:,}{left}"))

    try:
        yield update
    finally:
        place.empty()


def fill(add: Callable[[Filling], object]) -> Filling:
    filling = Filling(library(), current_settings(), step)
    with st.spinner("Adding…"):
        add(filling)
    return filling


def trust_setter(site: str, trusted: bool) -> Callable[[], None]:
    """For a button's `on_click`."""
    opened = listing()

    def set_trusted() -> None:
        opened.set_trusted(site, trusted)

    return set_trusted


def changed(filling: Filling | str) -> None:
    """Run the page again with the new counts, and keep what happened for `show_news`."""
    st.session_state["library-news"] = filling
    st.session_state["library-changes"] = changes() + 1
    st.rerun()


def changes() -> int:
    """Part of the keys of the widgets that a change should empty."""
    return st.session_state.get("library-changes", 0)


def show_news() -> None:
    news = st.session_state.pop("library-news", None)
    if isinstance(news, str):
        st.success(plain(news))
    elif news:
        if news.tally.read or news.feeds_read:
            st.success(str(news.tally))
        for note in news.notes[:_LINES_SHOWN]:
            st.caption(plain(note))
        if failures := news.failures:
            lines = [
                plain(f"{own.place}: {in_words(own.error)}") for own in failures[:_LINES_SHOWN]
            ]
            st.warning("  \n".join([f"Could not read {len(failures):,}.", *lines]))


def public_feed_button() -> None:
    pressed = st.button("Add the public feed", icon=":material/download:")
    host = publisher_of(current_settings().datacommons_feed)
    st.caption(plain(f"Downloads {datacommons.COST}, from {host}. {datacommons.CREDIT}"))
    if pressed:
        changed(fill(Filling.add_public_feed))


@cache
def _template() -> "Template":
    source = Path(__file__).with_name("library.html.jinja").read_text("utf-8")
    return templates().from_string(source)


def show(macro: str, *arguments: Any) -> None:
    st.html(str(getattr(_template().module, macro)(*arguments)))
