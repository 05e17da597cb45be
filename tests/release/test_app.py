"""The app's addresses, which users have bookmarked."""

from pathlib import Path

import streamlit as st
from streamlit.testing.v1 import AppTest

APP = Path(__file__).parents[2] / "app"


def test_each_page_keeps_its_address(monkeypatch):
    addresses, make_page = [], st.Page

    def noting(*arguments, **options):
        page = make_page(*arguments, **options)
        addresses.append(page.url_path)
        return page

    monkeypatch.syspath_prepend(APP)
    monkeypatch.setattr(st, "Page", noting)
    assert not AppTest.from_file(str(APP / "Home.py"), default_timeout=120).run().exception
    assert set(addresses) >= {"", "claim", "cascade", "compare", "triage", "models"}
