from functools import partial

import streamlit as st
from components import library, library_files
from components.frame import guarded, plain
from state.settings import current_settings, is_shared
from streamlit.delta_generator import DeltaGenerator

from rumorcore.core.text.wording import counted
from rumorcore.evidence import datacommons
from rumorcore.service.library import Filling
from rumorcore.web import permissions

PAGE_ROWS = 200
COLUMNS = {
    "id": "Id",
    "claim": "Claim",
    "title": "Title",
    "rating": "Rating",
    "publisher": "Publisher",
    "date": "Date",
    "url": "Link",
}


def following() -> None:
    feeds = library.listing().feeds()
    with st.form("follow-feed", clear_on_submit=True, border=False):
        address = st.text_input("A fact-checker's feed", placeholder="Its RSS or Atom address")
        pressed = st.form_submit_button("Follow")
    st.caption("Opens the feed and each new page in it. The ratings of its own site will count.")
    if pressed and address.strip():
        library.changed(library.fill(partial(Filling.follow, address=address)))
    if feeds and st.button(f"Update {counted(len(feeds), 'feed')}", icon=":material/refresh:"):
        library.changed(library.fill(Filling.update))


def trusting() -> None:
    listing = library.listing()
    st.subheader("Trusted sites", anchor=False)
    st.caption("Any page can publish a rating. One decides a verdict only if you trust its site.")
    for site in listing.trusted():
        distrust = library.trust_setter(site, False)
        st.button(plain(f"Stop trusting {site}"), on_click=distrust, type="tertiary")
    with st.form("trust-site", clear_on_submit=True, border=False):
        site = st.text_input("A site to trust", placeholder="checks.example")
        if st.form_submit_button("Trust") and site.strip():
            library.changed(f"The ratings of {listing.set_trusted(site, True)} now count.")


def changing(questions: DeltaGenerator) -> None:
    st.subheader("Add to it", anchor=False)
    for source, part in (
        (None, partial(library_files.adding, questions)),
        (datacommons.NAME, library.public_feed_button),
        ("feeds", following),
        (None, trusting),
    ):
        if not source or permissions.is_allowed(current_settings(), source):
            with st.container(), guarded():
                part()


def searching() -> None:
    query = st.text_input(
        "Has it been checked?",
        placeholder="A claim, or the text of a post",
        key="library-query",
        persist_state="session",
    )
    if not query.strip():
        return
    opened = library.library()
    with st.spinner("Searching…"), library.step("Encoding the library") as shown:
        matches = [match for match in opened.search(query, progress=shown) if match.related]
    for match in matches:
        if match.item.claim:
            relation = "Same claim" if match.same_claim else "Related claim"
            library.show("check", match.item, match.item.claim, relation, None, None, None)
        else:
            library.show("article", match.item, match.passage, match.item.id)
    if not matches:
        st.text("Nothing like it is in the library. That says nothing about whether it is true.")


def contents(origins: dict[str, int], editable: bool) -> None:
    st.subheader("What it holds", anchor=False)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    origin = row.selectbox(
        "Added from", origins, format_func=lambda name: f"{name} ({origins[name]:,})", width=360
    )
    pages = -(-origins[origin] // PAGE_ROWS)
    page = row.number_input(f"Page, of {pages:,}", 1, pages, width=160) if pages > 1 else 1
    items = library.listing().items(origin, (page - 1) * PAGE_ROWS, PAGE_ROWS)
    filled = [field for field in COLUMNS if any(getattr(item, field) for item in items)]
    table = st.dataframe(
        {COLUMNS[field]: [getattr(item, field) or "" for item in items] for field in filled},
        key=f"library-rows-{origin}-{page}-{library.changes()}",
        on_select="rerun",
        selection_mode="multi-row",
    )
    if not editable:
        return
    ids = [items[at].id or "" for at in table["selection"]["rows"]]
    with st.container(horizontal=True):
        if st.button("Remove the selected", disabled=not ids):
            library.changed(f"Removed {library.listing().remove(ids, origin):,}.")
        with st.popover("Remove all of these"):
            if st.button(f"Remove {origins[origin]:,} for good"):
                library.changed(f"Removed {library.listing().remove(origin=origin):,}.")


st.title("Library", anchor=False)
# Visitors from other computers must not be able to plant or remove a check.
editable = not is_shared()
with guarded():
    origins = library.listing().origins()
    where = f" It is kept in {library.listing().path}." if editable else ""
    st.caption(plain(f"Past fact-checks and articles, which every claim is looked up in.{where}"))
    with st.container():
        library.show_news()
        questions = st.container()
    main, side = st.columns([2, 1], gap="large")
    with main, guarded():
        if origins:
            with st.container():
                searching()
            contents(origins, editable)
        else:
            st.info("The library is empty. Fill it with your own checks, or with the public feed.")
    with side:
        if not editable:
            st.caption("Other computers can reach this app, so its library is changed by command.")
            st.code("rumorcore library add checks.csv articles/", None)
        else:
            changing(questions)
