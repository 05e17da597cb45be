"""The strongest replies, the graphs and the conversation, with one selection through all."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import streamlit as st
from state import cases
from state.open_items import OpenCase
from state.thread_view import ThreadView
from state.visitors import current_visitor

from components.graph import PICTURE_CSS
from components.scores import model_in_words, model_title
from components.thread import posts_shown
from components.thread.reading import TOGETHER, ThreadReading, open_thread
from rumorcore.core import Quote
from rumorcore.core.text.wording import counted
from rumorcore.exports.viz.networks import heaviest, reply_tree, user_graph
from rumorcore.exports.viz.palette import STANCE_STYLES, STANCE_WORDS
from rumorcore.exports.viz.picture import drawing_script

if TYPE_CHECKING:
    from rumorcore.verify.threads.explanation import Weighting

ATTENTION_CAVEAT = "Attention shows where a model looked, which need not be what decided."
_MATCHES_PINNED = 50
_HERE = Path(__file__).parent
_CSS = PICTURE_CSS + (_HERE / "explorer.css").read_text("utf-8")
_JS = drawing_script() + "".join(
    (_HERE / name).read_text("utf-8") for name in ("posts.js", "explorer.js")
)


def weight_choices(thread: ThreadReading) -> dict[str, dict[str, str]]:
    """For "influence" and for "attention", the title of each "model/view" that weighs posts."""
    choices: dict[str, dict[str, str]] = {"influence": {}, "attention": {}}
    weights = thread.known.weights
    for name in sorted(weights, key=lambda name: (name != TOGETHER, -len(weights[name]))):
        model = model_title(thread.predictor, name) if name else "The models together"
        for key, own in weights[name].items():
            if key == "influence":
                choices[key][f"{name}/{key}"] = model
            elif own.view.on in ("post", "reply"):
                choices["attention"][f"{name}/{key}"] = f"{model}: {own.view.title.lower()}"
    return choices


def chosen_weights(thread: ThreadReading) -> dict[str, "Weighting"]:
    """The view that the visitor chose, under "post", with those on "account" and "tie"."""
    choices = [choice for kind in weight_choices(thread).values() for choice in kind]
    if not choices:
        return {}
    from rumorcore.verify.threads.explanation import by_author

    if thread.view.weights not in choices:
        thread.view.weights = choices[0]
    model, _, key = thread.view.weights.rpartition("/")
    views = thread.known.weights[model]
    if key == "influence":
        return {"post": views[key], "account": by_author(thread.cascade, views[key])}
    return {own.view.on: own for own in views.values()} | {"post": views[key]}


def matching_posts(thread: ThreadReading) -> list[str] | None:
    """The posts that match the search and the chosen stance, or None where neither is set."""
    words, stance = thread.view.search.casefold().strip(), thread.view.stance
    if not (words or stance):
        return None
    return [
        post.id
        for post in thread.shown.posts
        if not post.missing
        and stance in (None, thread.stances.get(post.id))
        and words in f"{post.full_text}\n{thread.names.get(post.user or '', '')}".casefold()
    ]


def explorer(thread: ThreadReading) -> None:
    view, key = thread.view, f"explorer-{thread.opened.key}"
    by_kind = chosen_weights(thread)
    weighting = by_kind.get("post")
    matching, quotes = matching_posts(thread), posts_shown.strongest_quotes(thread)
    quoted_ids = [post["id"] for posts in quotes.values() for post in posts]
    folded = thread.folded([*heaviest(weighting), *quoted_ids, *(matching or [])[:_MATCHES_PINNED]])
    wanted = None if matching is None else set(matching)
    tree = reply_tree(thread.shown, folded, thread.stances, weighting, matching=wanted)
    graphs = {"replies": tree.data()}
    if thread.names:
        pinned = [thread.selected.user] if thread.selected.user else []
        on_accounts, on_ties = by_kind.get("account"), by_kind.get("tie")
        accounts = user_graph(thread.cascade, on_accounts, on_ties, pinned, thread.stances)
        graphs["accounts"] = accounts.data()
    counts = Counter(thread.stances.values())
    data = {
        "applied": view.applied,
        "graphs": graphs,
        "graph": view.graph,
        "notes": _notes(thread, by_kind),
        "weightChoices": {kind: list(own.items()) for kind, own in weight_choices(thread).items()},
        "weights": view.weights,
        "weightTitle": weighting and weighting.view.title,
        "stances": {
            stance: {"word": STANCE_WORDS[stance], "count": counts[stance], **style._asdict()}
            for stance, style in STANCE_STYLES.items()
        },
        "strongest": quotes,
        "unsure": not (
            thread.is_read and thread.known.replies and thread.known.replies.dispute.measured
        ),
        "rows": posts_shown.conversation(thread, folded, weighting, matching),
        "summary": _summary(thread, matching),
        "search": view.search,
        "stance": view.stance,
        "post": thread.selected.id,
        "account": view.account,
        "facts": {thread.selected.id: posts_shown.account_facts(thread, thread.selected.user)},
        "quoted": [quote.post for quote in thread.opened.review.quotes if not quote.text],
    }
    component = st.components.v2.component(
        "explorer", html='<div class="explorer">\n</div>', css=_CSS, js=_JS
    )
    component(key=key, data=data, on_actions_change=partial(_apply_actions, thread.opened.key, key))


def _summary(thread: ThreadReading, matching: list[str] | None) -> str:
    posts = counted(thread.cascade.size, "post")
    if matching is None:
        replies = thread.known.replies
        return f"{posts}, {counted(replies.dispute.repliers, 'replier')}" if replies else posts
    cut = len(matching) > posts_shown.MATCHES_LISTED
    return f"{len(matching):,} of {posts}" + (
        f", first {posts_shown.MATCHES_LISTED}" if cut else ""
    )


def _notes(thread: ThreadReading, by_kind: dict[str, "Weighting"]) -> dict[str, str]:
    marks = "An account's mark is the firmest stance that it took."
    if not (by_kind and thread.view.weights and (influence := thread.known.influence)):
        return {"replies": "", "accounts": marks}
    name, _, key = thread.view.weights.rpartition("/")
    model = model_in_words(thread.predictor, name) if name else ""
    caveat = ATTENTION_CAVEAT if key != "influence" else ""
    if not caveat and influence.tested < influence.replies:
        caveat = f"The {influence.tested:,} likeliest to matter were tested."
    on_accounts = by_kind.get("account")
    weights = on_accounts.view.meaning if on_accounts else "It gives accounts no weights."
    return {
        "replies": f"{model} {by_kind['post'].view.meaning} {caveat}",
        "accounts": f"{marks} {model} {weights}",
    }


def _apply_actions(case_key: str, key: str) -> None:
    """The script sends every action that is not yet confirmed, so quick clicks lose none."""
    sent, opened = st.session_state[key].get("actions"), open_thread(case_key)
    if not (sent and opened):
        return
    view = opened.view(ThreadView)
    for number, *action in sent["pending"]:
        if sent["sender"] != view.applied[0] or number > view.applied[1]:
            view.applied = (sent["sender"], number)
            _apply(opened, view, action)


def _apply(opened: OpenCase, view: ThreadView, action: list[Any]) -> None:
    cascade = opened.cascade
    present = {post.id for post in cascade.posts if not post.missing}
    match action:
        case ["choose", str(kind), str(key)]:
            view.choose(cascade, kind, key)
        case ["graph", str(graph)]:
            view.graph = graph
        case ["weights", str(weights)]:
            view.weights = weights
        case ["filter", str(search), "deny" | "query" | "support" | "comment" | None as stance]:
            view.search, view.stance = search, stance
        case ["correct", str(post), "deny" | "query" | "support" | "comment" | None as stance]:
            if post in present:
                opened.correct_stance(post, stance)
        case ["quote", str(post), bool(quoted)] if post in present:
            opened.set_quoted(Quote(post=post), quoted)
        case ["branch", str(post)] if post in present - {cascade.source.id}:
            current_visitor().wholes[cases.open_case(cascade.rooted_at(post)).key] = opened.key
