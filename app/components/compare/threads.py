"""One thread's tree under each model's weights."""

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st
from state.open_items import OpenCase

from components import models
from components.compare.verdicts import heading, model_header
from components.frame import plain
from components.graph import draw
from components.scores import model_title
from components.thread.answers import source_card
from components.thread.explorer import ATTENTION_CAVEAT
from components.thread.post_table import post_table
from components.thread.reading import ThreadReading, choose
from rumorcore.exports.viz.markup import part
from rumorcore.exports.viz.networks import heaviest, reply_tree, user_graph

if TYPE_CHECKING:
    from rumorcore.verify.threads.explanation import Weighting

_HEIGHT = 430
_DIFFERENCES_LISTED = 15


def compare_thread(opened: OpenCase) -> None:
    with st.container(gap="xsmall"):
        thread, defaults = ThreadReading(opened, models.every_name()), ThreadReading(opened)
        source, answer = st.columns([4, 7])
        with source:
            source_card(thread)
    if error := thread.error or defaults.error:
        raise error
    if not (thread.known.weights and defaults.is_read):
        (defaults if thread.known.weights else thread).follow()
        return
    with answer.container(gap="xsmall"):
        heading(defaults.prediction, thread.prediction, thread.predictor)
        key, kinds = "compared-weights", ["Measured influence", "Raw attention"]
        kind = st.radio("Weights", kinds, key=key, horizontal=True, label_visibility="collapsed")
    with st.container(key="selected-post"):
        post = thread.selected
        st.html(part("post", post, thread.names.get(post.user or ""), thread.stances.get(post.id)))
    is_raw = kind == kinds[1]
    _differences(thread, _trees(thread, is_raw))
    if is_raw:
        _accounts(thread)


def _trees(thread: ThreadReading, is_raw: bool) -> dict[str, "Weighting"]:
    """Draws each model's tree, and returns the weights that it drew."""
    from rumorcore.verify.threads.explanation import on_posts

    names, key, weightings = list(thread.prediction.models), thread.opened.key, {}
    for name in names:
        views = thread.known.weights[name].items()
        if found := on_posts({own: view for own, view in views if (own != "influence") == is_raw}):
            weightings[name] = found
    folded = thread.folded(post for each in weightings.values() for post in heaviest(each))
    columns = [column for _ in names[::2] for column in st.columns(2)]
    for at, name in enumerate(names):
        with columns[at].container(gap="xsmall"):
            model_header(thread.predictor, thread.prediction, name)
            if name in weightings:
                tree = reply_tree(thread.shown, folded, thread.stances, weightings[name])
                draw(tree, f"compare-{key}-{at}", thread.selection, partial(choose, key), _HEIGHT)
                st.caption(weightings[name].view.meaning)
    st.caption(f"Every tree has the same posts at the same places. {ATTENTION_CAVEAT * is_raw}")
    return weightings


def _differences(thread: ThreadReading, weightings: dict[str, "Weighting"]) -> None:
    from rumorcore.verify.threads.explanation import disagreements

    if found := disagreements(thread.cascade, weightings)[:_DIFFERENCES_LISTED]:
        st.subheader("Where they differ most", anchor=False)
        ranks = {
            model_title(thread.predictor, name): [round(100 * each[name]) for _, each in found]
            for name in weightings
        }
        post_table(thread, "differences", [reply for reply, _ in found], ranks)
        st.caption("Each model's rank of the reply, from 0 (it weighs least) to 100 (most).")


def _accounts(thread: ThreadReading) -> None:
    """The user graph, under each model that weighs accounts."""
    key, author = thread.opened.key, thread.selected.user
    for at, name in enumerate(thread.prediction.models if thread.names else ()):
        on = {weighting.view.on: weighting for weighting in thread.known.weights[name].values()}
        if "account" in on:
            title = plain(model_title(thread.predictor, name))
            st.subheader(f"The accounts, under {title}", anchor=False)
            pinned = [author] if author else []
            graph = user_graph(thread.cascade, on["account"], on.get("tie"), pinned, thread.stances)
            selected = [("account", author or "")]
            draw(graph, f"accounts-{key}-{at}", selected, partial(choose, key), 560)
