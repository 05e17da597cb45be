from collections.abc import Iterator
from pathlib import Path

import streamlit as st
from components import library
from components.frame import guarded, plain
from state.settings import current_settings, is_shared

from rumorcore.evidence import datacommons
from rumorcore.evidence.files import read_items
from rumorcore.evidence.items import Item
from rumorcore.evidence.library import Tally
from rumorcore.ingest import Failure, Upload
from rumorcore.ingest.articles import publisher_of
from rumorcore.web import permissions

PAGE_ROWS = 200
FAILURES_SHOWN = 10
COLUMNS = {
    "id": "Id",
    "claim": "Claim",
    "title": "Title",
    "rating": "Rating",
    "publisher": "Publisher",
    "date": "Date",
    "url": "Link",
}
state = st.session_state


def add(sources: list[Path | Upload]) -> None:
    """What it did is said after the page has run again, with the new counts."""
    opened, place, tally = library.library(), st.empty(), Tally()
    failures: list[str] = []

    def items(source: Path | Upload) -> Iterator[Item]:
        for found in read_items(source):
            if isinstance(found, Failure):
                remedy = f" {found.error.remedy.advice}." if found.error.remedy else ""
                failures.append(f"{found.place}: {found.error.cause}{remedy}")
            else:
                yield found

    def shown(done: int, _: None) -> None:
        place.text(f"Adding: {done:,} so far. If you leave, adding again goes on from here.")

    with st.spinner("Adding…"):
        for source in sources:
            opened.add(items(source), source.name, shown, tally)
    changed(str(tally) if tally.read else "", failures)


def changed(news: str, failures: list[str]) -> None:
    state["library-news"] = news, failures
    state["library-round"] = state.get("library-round", 0) + 1  # empties the uploader and selection
    st.rerun()


def show_news() -> None:
    news, failures = state.pop("library-news", ("", []))
    if news:
        st.success(news)
    if failures:
        lines = [f"Could not read {len(failures):,}.", *map(plain, failures[:FAILURES_SHOWN])]
        st.warning("  \n".join(lines))


def adding() -> None:
    st.subheader("Add to it", anchor=False)
    files = st.file_uploader(
        "Fact-checks and articles",
        accept_multiple_files=True,
        key=f"library-files-{state.get('library-round', 0)}",
    )
    st.caption(
        "ClaimReview feeds and pages; tables with a claim column, and any of id, title, url, "
        "rating, date and publisher; saved web pages, PDFs, Word and text files."
    )
    if st.button("Add the files", disabled=not files):
        add([Upload(file.name, file.getvalue()) for file in files])
    if permissions.is_allowed(current_settings(), datacommons.NAME):
        pressed = st.button("Add the public feed", icon=":material/download:")
        st.caption(
            plain(
                f"Downloads about 200 MB from {publisher_of(current_settings().datacommons_feed)}: "
                "some 94,000 "
                f"fact-checks, which take a while to add. {datacommons.CREDIT}"
            )
        )
        if pressed:
            place = st.empty()
            shown = lambda done, _: place.text(f"Downloading: {done:,} MB")  # noqa: E731
            with datacommons.downloaded(current_settings(), shown) as feed:
                add([feed])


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
    with st.spinner("Searching…"):
        matches = [match for match in opened.search(query) if match.related]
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
        key=f"library-rows-{origin}-{page}-{state.get('library-round', 0)}",
        on_select="rerun",
        selection_mode="multi-row",
    )
    if not editable:
        return
    ids = [items[at].id or "" for at in table["selection"]["rows"]]
    with st.container(horizontal=True):
        if st.button("Remove the selected", disabled=not ids):
            changed(f"Removed {library.listing().remove(ids, origin):,}.", [])
        with st.popover("Remove all of these"):
            if st.button(f"Remove {origins[origin]:,} for good"):
                changed(f"Removed {library.listing().remove(origin=origin):,}.", [])


st.title("Library", anchor=False)
# Visitors from other computers must not be able to plant or remove a check.
editable = not is_shared()
with guarded():
    origins = library.listing().origins()
    where = f" It is kept in {library.listing().path}." if editable else ""
    st.caption(plain(f"Past fact-checks and articles, which Find evidence searches.{where}"))
    with st.container():
        show_news()
    main, side = st.columns([2, 1], gap="large")
    with main, guarded():
        if origins:
            with st.container():
                searching()
            contents(origins, editable)
        else:
            st.info("The library is empty. Fill it with your own checks, or with the public feed.")
    with side, guarded():
        if editable:
            adding()
        else:
            st.caption("Other computers can reach this app, so its library is changed by command.")
        st.caption("From a terminal, which also takes folders:")
        st.code(
            "rumorcore library add checks.csv articles/\nrumorcore library add datacommons", None
        )
