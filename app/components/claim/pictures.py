"""A case's pictures beside its words, and where they have been seen before."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import streamlit as st
from state.open_items import OpenCase

from components import library
from components.case.review import RATING_WORDS
from components.claim import claim_markup
from components.frame import guarded
from rumorcore.core.picture import Picture
from rumorcore.service import arrivals

_SEARCHES = {
    "Google Lens": "https://www.google.com/imghp",
    "TinEye": "https://tineye.com",
    "Bing": "https://www.bing.com/visualsearch",
    "Yandex": "https://yandex.com/images",
}


@contextmanager
def beside(opened: OpenCase, given: Iterable[Picture | None], key: str) -> Iterator[None]:
    """What the block draws stands beside the pictures, if there are any."""
    if not (pictures := list(filter(None, given))):
        yield
        return
    left, right = st.columns([2, 3], gap="small")
    with left, st.container(key=f"pictures-{key}", gap="xsmall"):
        for at, picture in enumerate(pictures):
            if jpeg := opened.remembered(("jpeg", hash(picture.data)), picture.jpeg):
                st.image(jpeg, width="stretch")
                with st.container(horizontal=True, gap="xsmall"):
                    _about(picture, jpeg, f"{key}-{at + 1}")
    with right:
        yield


def _about(picture: Picture, jpeg: bytes, key: str) -> None:
    with st.popover("Reverse search", key=f"picture-{key}", type="tertiary"):
        st.caption("Nothing is sent from here. Save the picture, and give it to a search yourself.")
        st.download_button(
            "Save the picture", jpeg, "picture.jpg", key=f"save-{key}", on_click="ignore"
        )
        st.markdown(" · ".join(f"[{name}]({link})" for name, link in _SEARCHES.items()))
    if picture.text:
        with st.popover("All its words", key=f"picture-words-{key}", type="tertiary"):
            st.text(picture.text)


def seen_before(opened: OpenCase) -> None:
    with guarded():
        for own in arrivals.seen_before(opened.case, opened.key, opened.desk, library.listing()):
            rating = RATING_WORDS.get(own.rating, own.rating) if own.case_key else own.rating
            claim_markup.show("seen_before", own, rating)
