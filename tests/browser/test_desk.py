"""The app with a desk: one file, shared by all who reach it."""

import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from rumorcore.core import Claim
from rumorcore.desk import Desk, edits
from tests.browser.launch import served
from tests.browser.visitor import Visitor
from tests.support.cases import tree

CLAIM = "The Exampleton zoo has closed."


@pytest.fixture(scope="module")
def serve(browser, command):
    return lambda path: served([*command, "app", "--no-browser", "--desk", str(path), "--port"])


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with closing(Desk(tmp_path_factory.mktemp("desk") / "desk.sqlite")) as opened:
        yield opened


@pytest.fixture(scope="module")
def address(serve, desk):
    with serve(desk.path) as (address, _):
        yield address


def test_a_server_that_is_killed_finds_the_case_again(browser, serve, tmp_path):
    path = tmp_path / "desk.sqlite"
    with serve(path) as (address, server):
        visitor = Visitor(browser, address, "claim")
        visitor.type("Claim", CLAIM)
        visitor.press("False", "radio")
        visitor.type_and_pause("Your conclusion", "The zoo is")
        link = urlsplit(visitor.page.url)
        server.kill()
        server.wait()
        visitor.page.context.close()
    with serve(path) as (address, _):
        visitor = Visitor(browser, address, f"claim?{link.query}")
        expect(visitor.field("Claim")).to_have_value(CLAIM)
        expect(visitor.field("Your conclusion")).to_have_value("The zoo is")
        visitor.go("Home")
        expect(visitor.page.locator(".st-key-recent-cases")).to_contain_text("False")
        visitor.page.context.close()


def test_two_tabs_merge_different_edits_and_ask_about_the_same_one(visit, desk):
    key = desk.add(Claim(claim=CLAIM, evidence=[])).key
    first, second = visit(f"claim?case={key}"), visit(f"claim?case={key}")
    expect(second.field("Claim")).to_have_value(CLAIM)
    first.type("Your conclusion", "It is open.")
    second.type("Speaker (optional)", "Demo Zoo Watch")
    expect(second.field("Your conclusion")).to_have_value("It is open.")

    second.type("Your conclusion", "It is shut.")
    first.type("Your conclusion", "It is open, truly.")
    first.sees("This was changed in another tab")
    expect(first.field("Your conclusion")).to_have_value("It is open, truly.")
    first.press("Keep both")
    expect(first.page.get_by_text("Not saved")).to_have_count(0)
    conclusions = [case.review.conclusion for case in desk if case.claim == CLAIM]
    assert conclusions == ["It is shut.", "It is open, truly."]


def test_a_locked_desk_gets_one_message_and_the_work_stays_on_the_screen(visit, desk):
    key = desk.add(Claim(claim="The ferry has sunk.", evidence=[])).key
    visitor = visit(f"claim?case={key}")
    expect(visitor.field("Claim")).to_have_value("The ferry has sunk.")
    with closing(sqlite3.connect(desk.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        visitor.type("Your conclusion", "It is afloat.")
        visitor.sees("Not saved")
        expect(visitor.page.get_by_text("is locked by another program")).to_have_count(1)
        expect(visitor.field("Your conclusion")).to_have_value("It is afloat.")
    visitor.press("Try again")
    expect(visitor.page.get_by_text("Not saved")).to_have_count(0)
    assert desk.load(key).item.review.conclusion == "It is afloat."


def test_a_thread_read_again_or_exported_again_keeps_its_review(visit, desk):
    rows = "id,parent,user,nickname,text\n1,,demo_a,Ana,The dam broke\n2,1,demo_b,Bo,Oh dear\n"
    visitor = visit()
    visitor.upload("dam.csv", rows)
    visitor.press("False", "radio")
    key = desk.recent(most=1)[0].key
    desk.save(saved := desk.load(key), edits.with_stance(saved.item, "2", "deny"))

    visitor.unfold("Columns and preview")
    visitor.page.get_by_role("combobox", name="Author").first.fill("nickname")
    visitor.page.get_by_role("option", name="nickname").click()
    visitor.settle()
    visitor.press("Read again")
    assert desk.load(key).item.account_names() == {"Ana": "Ana", "Bo": "Bo"}

    visitor.go("Home")
    later = "id,parent,user,text\n1,,Ana,The dam broke\n2,1,Bo,Oh dear\n3,1,Cy,Source?\n"
    visitor.upload("dam.csv", later)
    expect(visitor.page.get_by_role("radio", name="False", exact=True)).to_be_checked()
    (thread,) = [case for case in desk if case.text == "The dam broke"]
    assert (thread.size, thread.review.stances) == (3, {"2": "deny"})


def test_a_thread_shows_a_lapsed_rating_and_one_click_restores_it(visit, desk):
    rated = tree([0], ["The mill burnt down", "Oh dear"], review={"rating": "false"})
    key = desk.add(rated.replace(claim="The mill is on fire.")).key
    visitor = visit(f"cascade?case={key}")
    visitor.sees("Made when the claim read")
    visitor.press("Restore")
    expect(visitor.page.get_by_text("No longer applies")).to_have_count(0)
    assert desk.load(key).item.review.rating == "false"
