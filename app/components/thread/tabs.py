"""The tabs that go from a thread's verdict to its reasons."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from components.graph import draw
from components.scores import model_title
from components.thread.markup import thread_part
from components.thread.post_table import post_table
from components.thread.reading import ThreadReading, choose
from rumorcore.core.text.wording import counted
from rumorcore.exports.viz.charts import timeline_chart
from rumorcore.exports.viz.networks import reply_tree
from rumorcore.exports.viz.palette import STANCE_WORDS

if TYPE_CHECKING:
    from rumorcore.verify.threads.explanation import Weighting
    from rumorcore.verify.threads.influence import Removal

_LISTED = 50


def all_posts(thread: ThreadReading, weighting: "Weighting | None", ids: list[str] | None) -> None:
    cascade = thread.shown
    posts = [post for post in cascade.posts if not post.missing]
    if ids is not None:
        posts = [thread.posts[post_id] for post_id in ids]
    replies = Counter(post.parent for post in cascade.posts if not post.missing)
    columns: dict[str, Sequence[Any]] = {
        "Stance": [STANCE_WORDS.get(thread.stances.get(post.id, "")) for post in posts],
        "Replies": [replies[post.id] for post in posts],
    }
    if weighting:
        columns[weighting.view.title] = [weighting.values.get(post.id) for post in posts]
    if any(post.time for post in posts):
        columns["Time (UTC)"] = [post.time and post.time.replace(tzinfo=None) for post in posts]
    post_table(thread, "posts", [post.id for post in posts], columns)
    matching = "" if ids is None else f"{len(posts):,} of "
    st.caption(
        f"{matching}{counted(cascade.size, 'post')}. A click or the arrow keys select a post; in "
        "the Account column they select its account."
    )


def posts_that_mattered(thread: ThreadReading) -> None:
    if not (influence := thread.known.influence):
        st.caption("Each reply is being removed in turn.")
        return
    if not influence.replies:
        st.info("There are no replies to remove.")
        return

    def table(name: str, removals: list["Removal"], **more: list[int]) -> None:
        columns: dict[str, Sequence[Any]] = {
            **more,
            "Points moved": [round(100 * removal.shift, 1) for removal in removals],
            f"Change in {influence.label}": [round(100 * each.change, 1) for each in removals],
            "Likeliest without it": [removal.label for removal in removals],
        }
        post_table(thread, name, [removal.post for removal in removals], columns)

    tested = f"{influence.tested:,} of {counted(influence.replies, 'reply')} removed in turn"
    if influence.posts:
        st.caption(
            f"{tested}. Points are the probability that passed between the thread models' labels; "
            "replies that moved none are left out. The first five are those that move it furthest "
            f"together: {100 * influence.together:.1f} points."
        )
        table("mattered", influence.posts[:_LISTED])
    else:
        st.info(f"{tested}, and none moved the thread models' answer.")
    if branches := influence.branches[:_LISTED]:
        st.subheader("Branches", anchor=False)
        table("branches", branches, Posts=[removal.posts for removal in branches])


def over_time(thread: ThreadReading) -> None:
    cascade, key = thread.cascade, thread.opened.key
    timeline = thread.remembered(
        "timeline", "Replaying the thread", lambda _: thread.predictor.timeline(cascade)
    )
    moments, labels = timeline.moments, list(thread.prediction.probabilities)
    sizes = [sum(not post.missing for post in cascade.posts[: each.posts]) for each in moments]
    at = len(moments) - 1
    tree_column, chart_column = st.columns([3, 2])
    with tree_column:
        if at:
            words = [counted(size, "post") for size in sizes]
            at = st.select_slider("Replay", range(at + 1), at, words.__getitem__, key=f"at-{key}")
        moment = moments[at]
        tree = reply_tree(thread.shown, thread.folded(), thread.stances, posts_so_far=moment.posts)
        draw(tree, f"replay-{key}", thread.selection, partial(choose, key), 420)
    with chart_column:
        label = st.selectbox("Probability of", labels, labels.index(thread.prediction.label))
        titles = {name: model_title(thread.predictor, name) for name in moment.models}
        st.altair_chart(timeline_chart(timeline, sizes, label, at, titles))
        when = f"At {moment.time:%Y-%m-%d %H:%M} UTC" if moment.time else "At this point"
        denials = sum(thread.stances.get(p.id) == "deny" for p in cascade.posts[: moment.posts])
        st.text(
            f"{when}: {counted(denials, 'denial')} in {counted(sizes[at], 'post')}, and "
            f"{label} at {moment.verdict.probabilities[label]:.0%}."
        )
    by_order = "" if timeline.by_time else " Some posts have no time, so this goes by their order."
    st.caption(f"Each moment uses only the posts made by then.{by_order}")


def where_to_look(thread: ThreadReading) -> None:
    from rumorcore.verify.threads.observations import observe

    seen = thread.opened.remembered("seen", lambda: observe(thread.cascade, thread.uncorrected))
    st.caption("These are observations about posts. They say nothing about who is behind them.")
    st.subheader(f"Links that repliers cite ({len(seen.links):,})", anchor=False)
    if seen.links:
        denying = {post for post, stance in thread.stances.items() if stance == "deny"}
        st.html(thread_part("cited", list(seen.links.items())[:_LISTED], denying))
    st.subheader(f"Accounts with several posts ({len(seen.active_accounts):,})", anchor=False)
    if active := list(seen.active_accounts.values())[:_LISTED]:
        post_table(thread, "active", [posts[0] for posts in active], {"Posts": [*map(len, active)]})
    groups = seen.near_identical
    st.subheader(f"Near-identical texts from different accounts ({len(groups):,})", anchor=False)
    if groups:
        numbers = [number for number, group in enumerate(groups, 1) for _ in group]
        ids = [post for group in groups for post in group]
        post_table(thread, "alike", ids, {"Group": numbers})
