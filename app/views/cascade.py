from collections.abc import Callable

import streamlit as st
from components import frame, intake, models
from components.case.downloads import downloads
from components.case.review import review_form
from components.frame import guarded
from components.intake import opening
from components.thread import markup, tabs
from components.thread.answers import overview
from components.thread.explorer import chosen_weights, explorer, matching_posts
from components.thread.reading import ThreadReading
from components.thread.what_if import what_if
from state.cases import current_case
from state.open_items import OpenCase

FORMATS = (
    "Exports from Bluesky, Reddit, Mastodon, X and other platforms; zipped PHEME threads; CSV, TSV "
    "and xlsx tables; or rumorcore's JSON. Up to 20,000 posts a thread."
)


def ways_in() -> None:
    files, text = st.columns(2)
    with files:
        opening.files("cascade", "Upload a thread", FORMATS)
        st.caption(FORMATS)
    with text:
        opening.take("cascade", intake.pasted("cascade-text"))
    opening.take("cascade", intake.example("cascade"))


def your_finding(thread: ThreadReading) -> None:
    review_form(thread.opened)
    if thread.is_read:
        downloads(thread.opened, thread.predictor, thread.prediction)
    elif thread.error:
        downloads(thread.opened)


def all_posts(thread: ThreadReading) -> None:
    tabs.all_posts(thread, chosen_weights(thread).get("post"), matching_posts(thread))


def once_read(tab: Callable[[ThreadReading], None]) -> Callable[[ThreadReading], object]:
    return lambda thread: tab(thread) if thread.is_read else st.caption("Reading the replies…")


TABS = {
    "Your finding": your_finding,
    "Posts that mattered": tabs.posts_that_mattered,
    "What if": once_read(what_if),
    "Over time": once_read(tabs.over_time),
    "Where to look": once_read(tabs.where_to_look),
    "All posts": all_posts,
}


def explore(opened: OpenCase) -> None:
    # Each part has a container of its own, so that the graphs keep their place and their zoom.
    with st.container(gap="xsmall"):
        thread = ThreadReading(opened, models.chosen_names("cascade"))
        overview(thread)
    explorer(thread)
    frame.tabs(TABS, "cascade-tab", thread)
    thread.follow()


opened = current_case("cascade")
uploads = st.session_state.get("cascade-files-turn")  # each one folds the uploader away
st.html(markup.STYLE)
with st.container(gap="xsmall"):
    if not opened:
        st.title("Explore a thread", anchor=False)
    with (
        st.expander("Open another thread", key=f"another-{opened.key}-{uploads}", type="compact")
        if opened
        else st.container()
    ):
        ways_in()
    opening.follow_up("cascade")
if opened:
    with guarded():
        explore(opened)
