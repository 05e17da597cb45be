"""What the controls in the story list, the story's panel and the table do."""

import json
from typing import Any

import streamlit as st
from state import cases
from state.thread_view import ThreadView

from components.navigation import go_to
from components.triage.analysis import Triage
from components.triage.panel import ROWS_A_PAGE

_LEAVING = "triage-leaving"
_FIRST_DESCENDING = ("Posts", "Deniers", "Confidence")


def act(triage: Triage, action: str, target: str, value: Any) -> None:
    """`triage` is the run that drew the control, so a story is what the visitor saw."""
    view = triage.view
    match action:
        case "story":
            select_story(triage, target)
        case "tick-story":
            view.ticked_stories = _toggled(view.ticked_stories, target, value)
        case "tick":
            view.selected = _toggled(view.selected, target, value)
        case "story-page":
            view.story_page = int(target)
        case "page":
            view.page = int(target)
        case "sort":
            again = view.sort == target
            view.descending = not view.descending if again else target in _FIRST_DESCENDING
            view.sort, view.page = target, 0
        case "label":
            triage.label([target], str(value))
        case "label-story" if target in triage.by_id:
            triage.label(triage.by_id[target].keys, str(value))
        case "open":
            view.selected = _toggled(view.selected if target in view.selected else [], target, True)
            leave_for(target)
        case "open-post":
            name, post = json.loads(target)
            if name in triage.threads:
                leave_for(triage.threads[name].key, post)
        case "check" if target in triage.threads:
            leave_for(triage.threads[target].key, page="claim")


def select_story(triage: Triage, story: str) -> None:
    if story in triage.by_id:
        view = triage.view
        view.story, view.story_page = story, list(triage.by_id).index(story) // ROWS_A_PAGE
        view.page = 0 if view.story_only else view.page


def leave_for(key: str, post: str | None = None, page: cases.Page | None = None) -> None:
    """A callback cannot change the page, so `leave_if_asked` does."""
    st.session_state[_LEAVING] = key, post, page


def leave_if_asked(triage: Triage) -> None:
    key, post, page = st.session_state.pop(_LEAVING, (None, None, None))
    if thread := next((own for own in triage.threads.values() if own.key == key), None):
        opened = cases.open_case(thread.case)
        if post:
            opened.view(ThreadView).post = post
        go_to(opened, page)


def _toggled(chosen: list[str], key: str, on: bool) -> list[str]:
    others = [own for own in chosen if own != key]
    return [*others, key] if on else others
