"""The list of stories, beside the selected one."""

from functools import partial

import streamlit as st

from components import library
from components.triage import downloads, pictures
from components.triage.actions import act
from components.triage.analysis import Triage
from components.triage.panel import ROWS_A_PAGE, page_of, panel
from rumorcore.core.text.wording import counted
from rumorcore.service import collections
from rumorcore.stories.story import COARSEST, FINEST, Story

_ORDERS = {"size": "Size", "growth": "Recent growth", "dispute": "Dispute"}
_LOOKED_UP = 8


def controls(triage: Triage) -> None:
    opened, key = triage.opened, triage.key("threshold")
    if st.session_state.get(key) != (threshold := collections.threshold_of(opened.collection)):
        st.session_state[key] = threshold
    st.segmented_control(
        "Sort the stories by",
        list(_ORDERS),
        format_func=_ORDERS.__getitem__,
        required=True,
        **triage.bound("order", story=None, story_page=0),
    )
    st.slider(
        "Coarser or finer stories",
        COARSEST,
        FINEST,
        step=0.01,
        key=key,
        on_change=lambda: opened.change(collections.edited, threshold=st.session_state[key]),
        width=240,
        help="How alike a story's posts must be. Stories that you have edited stay together.",
    )


def tab(triage: Triage) -> None:
    found = triage.stories
    listing, detail = st.columns([4, 3], gap="medium")
    with listing:
        _story_list(triage)
    with detail:
        _story_detail(triage)
    if found.notes:
        st.caption(" ".join(found.notes))
    has_accounts = any(story.participants for story in found)
    left, right = (
        st.columns(2, gap="medium") if found.period and has_accounts else [st.container()] * 2
    )
    if found.period:
        with left:
            pictures.over_time(triage, found.period)
    if has_accounts:
        with right:
            pictures.accounts(triage)
    downloads.of_stories(triage)


def _story_list(triage: Triage) -> None:
    stories, view = triage.stories, triage.view
    shown = page_of(len(stories), view.story_page)
    listed = [_looked_up(triage, stories[at]) if at < _LOOKED_UP else stories[at] for at in shown]
    panel(
        "story_list",
        triage.key("stories"),
        partial(act, triage),
        rows=[(story, _label(triage, story)) for story in listed],
        shown=shown,
        total=len(stories),
        size=ROWS_A_PAGE,
        current=triage.story.id,
        view=view,
        choices=triage.label_choices,
        has_growth=stories.period is not None,
    )
    ticked = [triage.by_id[story] for story in view.ticked_stories if story in triage.by_id]

    def merge() -> None:
        triage.edit_stories(triage.edits.merged(ticked))
        view.story, view.ticked_stories = ticked[0].id, []

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Merge the ticked stories", on_click=merge, disabled=len(ticked) < 2)
        posts = counted(sum(story.posts for story in stories), "post")
        st.caption(f"{counted(len(stories), 'story')} from {posts}")


def _story_detail(triage: Triage) -> None:
    story = triage.story
    panel(
        "story_detail",
        triage.key("detail"),
        partial(act, triage),
        story=_looked_up(triage, story),
        period=triage.stories.period,
    )
    name = triage.edits.names.get(story.id, "")
    key = triage.key(f"name-{story.id}-{name}")

    def rename() -> None:
        # Streamlit can report a change in a box that has just left the page, untouched.
        if (typed := st.session_state[key]) != name:
            triage.edit_stories(triage.edits.renamed(story, typed))
            triage.view.story = story.id

    with st.container(horizontal=True):
        st.text_input(
            "Rename this story",
            name,
            key=key,
            on_change=rename,
            placeholder="Rename this story",
            label_visibility="collapsed",
        )
        if triage.edits.touches(story):
            st.button(
                "Undo its edits",
                on_click=lambda: triage.edit_stories(triage.edits.without(story)),
                help="Drops its name, its merges and the moves into it. Labels stay.",
            )


def _looked_up(triage: Triage, story: Story) -> Story:
    return triage.checks.added_to(story) if len(library.listing()) else story


def _label(triage: Triage, story: Story) -> str | None:
    """None where its threads' labels differ."""
    labels = {triage.cases[name].label or "" for name in story.threads}
    return labels.pop() if len(labels) == 1 else None
