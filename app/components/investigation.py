"""The views that go from a cascade's verdict to its reasons."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import streamlit as st
from state.study import Study, act_on

from components import verdict
from components.graph import draw
from components.linked_views import selection_of
from components.post_table import post_table
from rumorcore.schema import Prediction
from rumorcore.viz.charts import timeline_chart
from rumorcore.viz.markup import part
from rumorcore.viz.networks import reply_tree
from rumorcore.viz.palette import STANCE_WORDS

if TYPE_CHECKING:
    from rumorcore.predictor import Predictor
    from rumorcore.threads.explanation import Weighting
    from rumorcore.threads.influence import Removal

_LISTED = 50


def all_posts(
    study: Study, stances: dict[str, str], weighting: "Weighting | None", ids: list[str] | None
) -> None:
    ids = list(study.posts) if ids is None else ids
    replies = Counter(post.parent for post in study.cascade.posts)
    columns: dict[str, list[object]] = {
        "Stance": [STANCE_WORDS.get(stances.get(post, "")) for post in ids],
        "Replies": [replies[post] for post in ids],
        **_weight_column(weighting, ids),
    }
    if any(post.time for post in study.cascade.posts):
        columns["Time (UTC)"] = [
            t and t.replace(tzinfo=None) for post in ids for t in [study.posts[post].time]
        ]
    post_table(study, "posts", ids, columns)
    st.caption(
        f"{len(ids):,} of {len(study.posts):,} posts. A click or the arrow keys select a post; in "
        "the Account column they select its account."
    )


def _weight_column(weighting: "Weighting | None", ids: list[str]) -> dict[str, list[object]]:
    if weighting is None:
        return {}
    return {weighting.view.title: [weighting.values.get(post) for post in ids]}


def posts_that_mattered(
    study: Study, predictor: "Predictor", weighting: "Weighting | None"
) -> None:
    influence = study.influence(predictor)
    if not influence.posts:
        st.info("There are no replies to remove.")
        return

    def table(key: str, removals: list["Removal"], **more: list[int]) -> None:
        ids = [removal.post for removal in removals]
        columns: dict[str, Sequence[Any]] = {
            **more,
            "Verdict moves (points)": [round(100 * own.shift, 1) for own in removals],
            f"Change in {influence.label}": [round(100 * own.change, 1) for own in removals],
            "Verdict without": [own.label for own in removals],
            **_weight_column(weighting, ids),
        }
        post_table(study, key, ids, columns)

    which = "each in turn" if len(influence.posts) == influence.replies else "the likeliest first"
    st.caption(
        f"{len(influence.posts):,} of {influence.replies:,} replies were removed and tested, "
        f"{which}. The verdict moves by the probability that passes between its classes. The first "
        f"five are those that move it furthest together: {100 * influence.together:.1f} points."
    )
    table("mattered", influence.posts[:_LISTED])
    if branches := influence.branches[:_LISTED]:
        st.subheader("Branches", anchor=False)
        table("branches", branches, Posts=[removal.posts for removal in branches])


def over_time(study: Study, predictor: "Predictor", prediction: Prediction) -> None:
    with st.spinner("Replaying the thread…"):
        timeline = study.remembered(
            ("timeline", predictor), lambda: predictor.timeline(study.cascade)
        )
    moments, stances = timeline.moments, prediction.stances or {}
    at, labels = len(moments) - 1, list(prediction.probabilities)
    chart_column, tree_column = st.columns(2)
    with tree_column:
        if at:
            at = st.select_slider(
                "Replay",
                range(len(moments)),
                at,
                [f"{moment.posts:,} post(s)" for moment in moments].__getitem__,
                key=f"moment-{study.key}",
            )
        moment = moments[at]
        tree = reply_tree(
            study.cascade, study.folded(stances, []), stances, posts_so_far=moment.posts
        )
        draw(tree, f"replay-{study.key}", selection_of(study), act_on, 330)
        when = f"At {moment.time:%Y-%m-%d %H:%M} UTC" if moment.time else "At this point"
        then = moment.verdict
        st.text(f"{when} it leant {then.label} ({then.probabilities[then.label]:.0%}).")
    with chart_column:
        label = st.selectbox("Probability of", labels, labels.index(prediction.label))
        st.altair_chart(timeline_chart(timeline, label, at))
    st.caption(
        "Each moment uses only the posts made by then."
        + " Some posts have no time, so this goes by their order." * (not timeline.by_time)
    )


def where_to_look(study: Study, prediction: Prediction) -> None:
    from rumorcore.threads.observations import observe

    seen = study.remembered("observations", lambda: observe(study.cascade, prediction))
    st.caption("These are observations about posts. They say nothing about who is behind them.")
    for stance, ids in (("deny", seen.possible_denials), ("query", seen.possible_questions)):
        st.subheader(f"{STANCE_WORDS[stance].capitalize()}s ({len(ids):,})", anchor=False)
        st.caption(f"On new stories, {seen.precision[stance]:.0%} of such guesses were right.")
        if ids:
            post_table(study, stance, ids)

    st.subheader(f"Links that repliers cite ({len(seen.links):,})", anchor=False)
    if seen.links:
        st.html(part("cited", list(seen.links.items())[:_LISTED]))
    st.subheader(f"Accounts with several posts ({len(seen.active_accounts):,})", anchor=False)
    if active := list(seen.active_accounts.values())[:_LISTED]:
        post_table(study, "active", [own[0] for own in active], {"Posts": [*map(len, active)]})
    groups = seen.near_identical
    st.subheader(f"Near-identical texts from different accounts ({len(groups):,})", anchor=False)
    if groups:
        numbers = [number for number, group in enumerate(groups, 1) for _ in group]
        post_table(study, "alike", [post for own in groups for post in own], {"Group": numbers})


def what_if(study: Study, predictor: "Predictor") -> None:
    from rumorcore.threads import what_if as edits

    post = study.posts[study.post]
    quoted = f"“{post.text[:60]}”"
    earlier = tuple(edit for edit, _ in study.edits)
    left = {own.id for own in edits.edited(study.cascade, earlier).posts if not own.missing}
    choices: dict[str, tuple[edits.Edit, str, bool]] = {
        "Remove the post": (edits.RemovePost(post.id), f"Removed {quoted}", post.id in left),
        "Remove its branch": (
            edits.RemoveBranch(post.id),
            f"Removed the branch from {quoted}",
            post.id in left and bool(post.parent),
        ),
        "Remove its account": (
            edits.RemoveAccount(post.user or ""),
            f"Removed the account {study.names.get(post.user or '')}",
            post.id in left and bool(post.user),
        ),
    }
    st.text(f"Selected: {quoted}. Pick another post in the tree above.")
    with st.container(horizontal=True):
        for label, (edit, words, possible) in choices.items():
            st.button(
                label, on_click=study.edits.append, args=((edit, words),), disabled=not possible
            )
        st.button("Undo", on_click=study.undo, disabled=not study.edits, icon=":material/undo:")
    with st.form("reply", clear_on_submit=True, border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        text = row.text_input("A reply to it", placeholder="That is not true, I was there")
        possible = post.id in left or not post.parent
        if row.form_submit_button("Add the reply", disabled=not possible) and text.strip():
            study.edits.append((edits.AddReply(post.id, text), f"Added the reply “{text[:60]}”"))
            st.rerun()
    if not study.edits:
        return
    st.text("\n".join(words for _, words in study.edits))
    result = study.remembered(
        ("what-if", predictor, earlier), lambda: predictor.what_if(study.cascade, *earlier)
    )
    sides = {"As it is": result.before, "What if": result.after}
    for column, (title, prediction) in zip(st.columns(2), sides.items(), strict=True):
        with column:
            st.subheader(title, anchor=False)
            st.text(verdict.in_brief(prediction))
            verdict.chart(prediction.probabilities)
