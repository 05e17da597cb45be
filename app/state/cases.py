"""What one tab has open. A page's address names it, so a reload or a link opens it again."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, cast

import streamlit as st

from rumorcore.core import Case, Claim, Review
from rumorcore.desk import Collection, DeskError, Item, Listing
from rumorcore.desk.store import new_key
from rumorcore.service import cases, loads
from rumorcore.service.files import Intake
from state.open_items import OpenCase, OpenCollection, OpenItem
from state.visitors import current_desk, current_visitor

Page = Literal["claim", "cascade", "triage"]
PAGE_OF: dict[str, Page] = {"claim": "claim", "cascade": "cascade", "collection": "triage"}
_KINDS = {"claim": ("claim", "cascade"), "cascade": ("cascade",), "triage": ("collection",)}
_KEPT_OPEN = 4


@dataclass(eq=False)
class Tab:
    showing: dict[str, str]
    """For each page, the key of what it shows, the latest last."""
    items: dict[str, OpenItem] = field(default_factory=dict)
    """By key, with their results. The others are read from the desk again when needed."""
    deleted: dict[str, Listing] = field(default_factory=dict)
    """What was deleted in this tab, which keeps its row in the list."""
    address: str | None = None
    """The key that this tab last wrote in its address."""
    not_opened: str | None = None
    """Why what the address names could not be opened."""


def current_tab() -> Tab:
    if "tab" not in st.session_state:
        st.session_state["tab"] = Tab(dict(current_visitor().latest))
    return st.session_state["tab"]


def current_case(page: Literal["claim", "cascade"] | None = None) -> OpenCase | None:
    """What that page shows or, with no page, the case that was last shown on either.

    The claim's page also shows threads, whose source it checks.
    """
    return cast(OpenCase | None, _current([page] if page else ["claim", "cascade"]))


def current_collection() -> OpenCollection | None:
    return cast(OpenCollection | None, _current(["triage"]))


def open_case(case: Case) -> OpenCase:
    """Show the desk's case for this material, which is added if it is new."""
    return cast(OpenCase, _open(case))


def read_again(key: str, parsed: Sequence[Case]) -> OpenCase | None:
    """Show that thread with the posts that its file now gives, if it still gives that thread."""
    with suppress(DeskError):  # the caller then opens it anew, which shows the error
        if (saved := cases.read_again(current_desk(), key, parsed)) and (
            opened := reopen(saved.key)
        ):
            if saved.key != key:
                forget(key)
            show(opened)
            return cast(OpenCase, opened)
    return None


def open_collection(intake: Intake) -> OpenCollection:
    """The same cases come back with their edits, and with any new replies."""
    collection = loads.with_files(Collection(), intake)
    opened = cast(OpenCollection, _open(collection))
    if opened.collection != collection:
        opened.change(loads.with_files, intake)
    return opened


def new_claim() -> OpenCase:
    """An empty claim, which reaches the desk with its first edit."""
    opened = OpenCase(current_desk(), new_key(), Claim(claim="", evidence=[], review=Review()))
    show(opened)
    return opened


def show(opened: OpenItem, page: Page | None = None) -> None:
    """Makes it what its page, or the given one, shows."""
    tab, page = current_tab(), page or PAGE_OF[opened.item.kind]
    for showing in (tab.showing, current_visitor().latest):
        showing.pop(page, None)
        showing[page] = opened.key
    tab.items.pop(opened.key, None)
    tab.items[opened.key] = opened
    for key, other in list(tab.items.items())[:-_KEPT_OPEN]:
        if key not in tab.showing.values() and not other.problem:
            del tab.items[key]


def close(page: Page) -> None:
    """Leaves the page empty. What it showed stays on the desk."""
    for showing in (current_tab().showing, current_visitor().latest):
        showing.pop(page, None)


def reopen(key: str) -> OpenItem | None:
    if opened := current_tab().items.get(key):
        opened.refresh()
        return opened
    saved = current_desk().load(key)
    return _class_for(saved.item)(current_desk(), key, saved.item, saved) if saved else None


def delete(listing: Listing) -> None:
    current_desk().delete(listing.key)
    forget(listing.key)
    current_tab().deleted[listing.key] = listing


def forget(key: str) -> None:
    current_tab().items.pop(key, None)


def save_again() -> None:
    for opened in current_tab().items.values():
        if opened.problem:
            opened.save()


def keep_both(opened: OpenItem) -> None:
    """Settles a conflict: this tab goes on with its own version, as a new item."""
    pages = [page for page, key in current_tab().showing.items() if key == opened.key]
    forget(opened.key)
    copy = _class_for(opened.item)(current_desk(), new_key(), opened.item)
    copy.save()
    current_tab().items[copy.key] = copy
    for page in pages:
        show(copy, cast(Page, page))


def _class_for(item: Item) -> type[OpenItem]:
    return OpenCollection if isinstance(item, Collection) else OpenCase


def _open(item: Item) -> OpenItem:
    opened = None
    with suppress(DeskError):  # saving meets the same error, and keeps it for the page
        saved = cases.open_case(current_desk(), item)
        if saved.key in current_tab().items:
            opened = reopen(saved.key)
        else:
            opened = _class_for(item)(current_desk(), saved.key, saved.item, saved)
    if opened is None:
        opened = _class_for(item)(current_desk(), new_key(), item)
        opened.save()
    show(opened)
    return opened


def _current(pages: list[Page]) -> OpenItem | None:
    tab, asked = current_tab(), st.query_params.get("case")
    shown = [page for page in tab.showing if page in pages]
    page = cast(Page, shown[-1]) if shown else pages[-1]
    followed_link = asked is not None and asked != tab.address
    key = asked if followed_link else tab.showing.get(page)
    try:
        opened = reopen(key) if key else None
    except DeskError as error:
        opened, tab.not_opened = None, str(error)
    if opened and len(pages) > 1 and followed_link:
        page = PAGE_OF[opened.item.kind]
    if opened and page in pages and opened.item.kind in _KINDS[page]:
        show(opened, page)
        _write_address(opened.key if opened.on_desk else None)
        return opened
    if followed_link and not tab.not_opened:
        tab.not_opened = "The case at this address is not here. It was deleted, or kept elsewhere."
    _write_address(None)
    return None


def _write_address(key: str | None) -> None:
    current_tab().address = key
    if key is None:
        st.query_params.pop("case", None)
    elif st.query_params.get("case") != key:
        st.query_params["case"] = key
