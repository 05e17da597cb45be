"""The reply tree and the user graph, under one model's weights."""

from collections.abc import Iterable
from heapq import nlargest
from typing import TYPE_CHECKING

import streamlit as st
from state.study import Study, act_on

from components.graph import draw
from components.selection import selected_post
from rumorcore.viz.networks import reply_tree, user_graph
from rumorcore.viz.picture import Target

if TYPE_CHECKING:
    from rumorcore.predictor import Predictor
    from rumorcore.threads.explanation import Weighting

ATTENTION_CAVEAT = "Weights show where a model looked. Only removing a post shows what it changed."
_HEAVIEST = 10


def heaviest(weightings: Iterable["Weighting | None"]) -> list[str]:
    """The posts that these views weigh most, which folding must not hide."""
    return [
        post
        for own in weightings
        if own
        for post in nlargest(_HEAVIEST, own.values, own.values.__getitem__)
    ]


def selection_of(study: Study) -> list[Target]:
    targets: list[Target] = [("post", post_id) for post_id in study.selected_posts]
    return [*targets, ("account", study.posts[study.post].user or "")]


def choose_weights(
    study: Study, predictor: "Predictor"
) -> tuple["Weighting | None", dict[str, "Weighting"]]:
    """The view on posts that the visitor chose, and all the views of its model."""
    first = predictor.most_telling(study.cascade)
    titles = {
        (name, view.key): f"{name}: {view.title}"
        for name in sorted(predictor.models_for("cascade"), key=lambda name: name != first)
        for view in predictor.member(name).network.shows
        if view.on in ("post", "reply")
    }
    if not titles:
        return None, {}
    model, view = st.selectbox("Draw with", titles, format_func=titles.__getitem__, width=340)
    views = study.weights(predictor, model)
    return views[view], views


def graphs(
    study: Study,
    stances: dict[str, str],
    weighting: "Weighting | None",
    views: dict[str, "Weighting"],
    matching: list[str] | None,
) -> None:
    cascade, selected = study.cascade, selection_of(study)
    folded = study.folded(stances, [*heaviest([weighting]), *(matching or [])[:50]])
    tree_column, *account_columns, post_column = st.columns([5, 4, 4] if study.names else [9, 4])
    with tree_column:
        wanted = None if matching is None else set(matching)
        tree = reply_tree(cascade, folded, stances, weighting, matching=wanted)
        draw(tree, f"tree-{study.key}", selected, act_on, 360)
    for column in account_columns:
        on = {own.view.on: own for own in views.values()}
        author = study.posts[study.post].user
        accounts = user_graph(
            cascade, on.get("account"), on.get("tie"), [author] if author else [], stances
        )
        with column:
            draw(accounts, f"users-{study.key}", selected, act_on, 360)
    with post_column, st.container(border=True, height=362):
        selected_post(study, stances, folded)
    notes = [weighting.view.meaning, ATTENTION_CAVEAT] if weighting else []
    if folded.hidden:
        notes.append("Click a count to open its folded posts. The verdict uses every post.")
    if not study.names:
        notes.append("The file names no authors, so there is no user graph.")
    elif not any(own.view.on == "account" for own in views.values()):
        notes.append("This model gives accounts no weights.")
    st.caption(" ".join(notes))
