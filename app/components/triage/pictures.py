"""The stories over time, and the accounts across them."""

import streamlit as st

from components import graph
from components.triage.actions import select_story
from components.triage.analysis import Triage
from rumorcore.core.text.wording import counted, shortened
from rumorcore.exports.viz.networks.stories import STORIES_DRAWN, acts_of, story_graph
from rumorcore.exports.viz.story_chart import story_chart, time_range
from rumorcore.stories.period import Period

_STORIES_OF_AN_ACCOUNT = 10


def over_time(triage: Triage, period: Period) -> None:
    stories = triage.stories
    st.subheader("The stories over time", anchor=False)
    st.altair_chart(story_chart(stories, period, triage.story.id))
    start, end = time_range(stories, period)
    outside = sum(n for story in stories for time, n in story.volume if not start <= time < end)
    st.caption(
        f"Posts per {period.step_name}, in UTC. Growth is a story's posts after the dashed line, "
        "less those in the same span before it."
        + (f" Not drawn: {counted(outside, 'post')} long before or after." if outside else "")
    )


def accounts(triage: Triage) -> None:
    view, current = triage.view, triage.story
    stories = [story for story in triage.stories if story.participants][:STORIES_DRAWN]
    if all(story.id != current.id for story in stories):
        stories = [*stories[: STORIES_DRAWN - 1], current]

    def clicked(kind: str, key: str) -> None:
        view.account = key if kind == "account" else None
        if kind == "story":
            select_story(triage, key)

    st.subheader("Who posts, repeats and corrects", anchor=False)
    picture = story_graph(stories)
    selected = ("account", view.account) if view.account else ("story", current.id)
    graph.draw(picture, triage.key("accounts"), [selected], clicked, height=380)
    parts = [
        (story, account)
        for story in triage.stories
        for account in story.participants
        if account.id == view.account
    ]
    if parts:
        lines = (f"{acts_of(account)}: {shortened(story.title, 70)}" for story, account in parts)
        heading = f"{parts[0][1].name}, in {counted(len(parts), 'story')}"
        st.text("\n".join([heading, *list(lines)[:_STORIES_OF_AN_ACCOUNT]]))
    st.caption(
        "To repeat is to repost, copy or confirm. This shows what accounts did in these posts, "
        "and says nothing of why."
    )
