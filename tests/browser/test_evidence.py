"""From a pasted link to a verdict, with a library of invented checks and stand-ins for the web."""

import os
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.launch import served
from tests.support import checks
from tests.support.cases import HOSTILE
from tests.support.checks import BRIDGE, CHECKS, STANDS, WIKIPEDIA
from tests.support.platforms import BLUESKY, Bluesky
from tests.support.server import serving
from tests.support.web import Web

THREAD = Bluesky(
    {
        0: (None, "demo-ann", "BREAKING: the harbour bridge in Wexmouth has collapsed!"),
        1: (0, "demo-bo", "This is false, it has not collapsed: https://news.example/bridge"),
        2: (0, "demo-cy", "How awful. More at https://news.example/gone"),
    }
)


@pytest.fixture(scope="module")
def stand_ins():
    news = checks.site({"/bridge": STANDS})
    return Web({BLUESKY: THREAD, "news.example": news, WIKIPEDIA: checks.wikipedia({})})


@pytest.fixture(scope="module")
def address(browser, stand_ins, tmp_path_factory):
    library = tmp_path_factory.mktemp("library") / "library.sqlite"
    with serving(stand_ins) as web:
        app = [sys.executable, "-m", "tests.support.web", web, "app", "--library", str(library)]
        with served([*app, "--no-browser", "--port"], env=os.environ) as (address, _):
            yield address


def test_a_link_becomes_a_thread_and_one_press_finds_the_check_and_the_denials_page(
    visit, stand_ins
):
    visitor = visit("library")
    page = visitor.page
    visitor.sees("The library is empty")
    visitor.upload("checks.jsonl", checks.json_lines([CHECKS[0] | {"title": HOSTILE}, *CHECKS[1:]]))
    visitor.press("Add the files")
    visitor.sees("Added 4")

    visitor.go("Home")
    page.get_by_role("textbox").first.fill(THREAD.link(1))
    page.get_by_role("button", name="Start").click()
    visitor.sees("Opens the linked pages at news.example")
    visitor.settle()
    assert {asked.split("/")[0] for asked in stand_ins.asked()} == {BLUESKY}

    page.get_by_role("button", name="Find evidence").dblclick()
    visitor.sees("Wikipedia: Nothing found.")
    visitor.sees("HTTP 404")
    for _ in ("now", "after a reload"):
        answer = page.locator(".st-key-evidence-answer")
        expect(answer.locator(".rc-headline")).to_contain_text("false", ignore_case=True)
        for words in ("Demo Checks", BRIDGE.rstrip("."), STANDS):
            expect(answer).to_contain_text(words)
        for words in ("Same claim", "rated False", "2026-03-01", "checks.example", HOSTILE):
            expect(page.locator(".st-key-checked-before")).to_contain_text(words)
        visitor.sees("The evidence: 2 of 2 in use")
        page.reload()

    visitor.press("Edit the claim and evidence")
    visitor.sees("Cited by a denial")
    visitor.sees("Its rating counts towards the verdict.")
    page.locator(".st-key-passage-0").get_by_text("Use", exact=True).click()
    visitor.sees("Only shown: it is not in the verdict.")


def test_a_bare_claim_is_told_where_to_look_and_a_sites_rating_counts_once_trusted(
    visit, stand_ins
):
    claim = "Two tigers escaped from the zoo in Brennock."
    markup = checks.claim_review({"claim": claim, "rating": "False", "publisher": "The Police"})
    article = checks.page("We asked the keepers on Monday.", markup=markup)
    stand_ins.hosts["zoo.example"] = lambda _: (200, article)
    visitor = visit("claim")
    visitor.type("Claim", claim)
    visitor.control("Sources").click()
    visitor.sees("Set RUMORCORE_SEARXNG")
    visitor.type("Links to read, one a line", "zoo.example/tigers")
    visitor.page.keyboard.press("Escape")
    visitor.page.get_by_role("button", name="Find evidence").click()
    visitor.sees("counts only if you trust the site")
    visitor.press("Trust the ratings of zoo.example")
    visitor.sees("Its rating counts towards the verdict.")
    expect(visitor.headline).to_contain_text("false", ignore_case=True)
