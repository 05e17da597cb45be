"""From Home to what a visitor takes away."""

from playwright.sync_api import expect

from rumorcore import read
from tests.support import exports
from tests.support.cases import HOSTILE, tree, upload

SOURCE = "The Exampleton zoo has closed"


def test_the_fact_checkers_whole_path(visit, tmp_path):
    visitor = visit()
    page = visitor.page
    pasted = f"{SOURCE}\n  Source?\n    {HOSTILE}\n  Not true, I am there now"
    page.get_by_role("textbox", name="Paste a claim").fill(pasted)
    visitor.press("Start")
    visitor.expect_source(SOURCE)

    visitor.press("Check the source as a claim")
    visitor.type("Passage 1", "The Exampleton zoo is open as usual and has never closed.")
    visitor.press("Check the claim")
    expect(visitor.headline).to_contain_text("false")
    page.get_by_text("Quote in report", exact=True).click()
    visitor.press("False", "radio")
    visitor.type("Your conclusion", "The zoo is open.")
    visitor.type("Your name", "Demo Checker")
    visitor.press("Back to its thread")
    expect(page.locator(".st-key-evidence-answer")).to_contain_text("false")

    (saved,) = read(upload(visitor.download("Download the case")))
    assert saved.size == 4 and saved.review.rating == "false"
    assert "never closed" in saved.review.quotes[0].text
    (tmp_path / "report.html").write_text(visitor.download("Download the report"), "utf-8")
    assert page.evaluate("window.hacked") is None

    page.goto((tmp_path / "report.html").as_uri())
    visitor.sees("The zoo is open.")
    assert page.evaluate("window.hacked") is None


def test_a_second_upload_opens_and_a_bad_one_loses_nothing(visit):
    visitor = visit("cascade")
    visitor.upload("zoo.json", tree([0], [SOURCE, "Source?"]).to_json())
    visitor.expect_source(SOURCE)
    visitor.unfold("Open another thread")
    visitor.upload("ferry.json", tree([0], ["The ferry has sunk", "It has not"]).to_json())
    visitor.expect_source("The ferry has sunk")
    visitor.unfold("Open another thread")
    visitor.upload("cut.json", '{"posts": [')
    expect(visitor.page.get_by_test_id("stAlertContentError")).to_contain_text("cut.json")
    visitor.expect_source("The ferry has sunk")


def test_unknown_columns_are_asked_for(visit):
    visitor = visit()
    visitor.upload("own.csv", exports.table("id,parent,Said,user,time"))
    visitor.sees("Which column is which?")
    visitor.page.get_by_role("combobox", name="Text", exact=True).click()
    visitor.press("Said", "option")
    visitor.press("Read again")
    visitor.expect_source(exports.TEXTS[0])
