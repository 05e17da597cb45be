"""The reviewer's own finding, corrections and quotations."""

import weakref
from functools import partial
from typing import Any, get_args

import streamlit as st
from state.open_items import OpenCase
from state.visitors import current_visitor

from components.fields import field
from components.frame import plain
from rumorcore.core import Case, Quote
from rumorcore.core.review import Rating
from rumorcore.core.text.wording import rating_words
from rumorcore.exports.viz.palette import BEARING_STYLES, NEUTRAL, Style

RATING_WORDS = {rating: rating_words(rating) for rating in get_args(Rating)}
RATING_STYLES = {
    "true": BEARING_STYLES["supports"],
    "mostly-true": BEARING_STYLES["supports"],
    "mixed": Style(BEARING_STYLES["neither"].colour, "◐"),
    "missing-context": Style(BEARING_STYLES["neither"].colour, "…"),
    "false": BEARING_STYLES["refutes"],
    "satire": Style(NEUTRAL, "~"),
    "unverified": BEARING_STYLES["neither"],
}


def review_form(opened: OpenCase) -> None:
    """The rating, conclusion and name, and the quotations that were chosen."""
    review, visitor = opened.review, current_visitor()

    # Streamlit keeps every widget's callback until the visitor leaves, and with it the case.
    still_open = weakref.ref(opened)

    def save(name: str, value: Any) -> None:
        if (opened := still_open()) is None:
            return
        if name == "author":
            visitor.author = value
        unsigned = not (opened.review.author or opened.review.date)
        opened.edit_review(**({"author": visitor.author} if unsigned else {}) | {name: value})

    def review_field(widget: Any, label: str, name: str, value: Any, **options: Any) -> None:
        field(widget, label, f"{name}-{opened.key}", value, partial(save, name), **options)

    review_field(
        st.pills,
        "Your rating",
        "rating",
        review.rating,
        options=list(RATING_WORDS),
        format_func=RATING_WORDS.get,
    )
    review_field(
        st.text_area,
        "Your conclusion",
        "conclusion",
        review.conclusion,
        placeholder="What you found, in a few sentences. It opens the report.",
        height=120,
    )
    review_field(st.text_input, "Your name", "author", review.author or "", width=320)
    if review.changed_by:
        st.caption(f"Last changed by {plain(review.changed_by)}.")
    _chosen_quotes(opened)


def _chosen_quotes(opened: OpenCase) -> None:
    quotes = opened.review.quotes
    st.caption("Quoted in the report" if quotes else "Tick “Quote in report” to quote something.")
    for at, quote in enumerate(quotes):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(_quoted(opened.case, quote), width="stretch")
            st.button(
                "Do not quote",
                key=f"unquote-{opened.key}-{at}-{hash(quote)}",
                on_click=opened.set_quoted,
                args=(quote, False),
                type="tertiary",
            )


def _quoted(case: Case, quote: Quote) -> str:
    if quote.passage is not None:
        return f"“{quote.text}” (passage {quote.passage + 1})"
    posts = case.posts if case.kind == "cascade" else []
    whole = next((post.full_text for post in posts if post.id == quote.post), "")
    return f"“{quote.text or whole}”"
