import csv
import io

from playwright.sync_api import expect

from rumorcore import read
from tests.support import exports
from tests.support.cases import HOSTILE, labelled_threads, tree, upload

TEXTS = ["The Exampleton zoo has closed", "Source?", HOSTILE, "Not true, I am there now", "So sad"]
ZOO = tree([0, 1, 0, 0], TEXTS, id="zoo")


def test_the_fact_checkers_whole_path(visit, predictor, tmp_path):
    visitor = visit()
    page = visitor.page
    visitor.press("Explore a cascade")
    visitor.upload("zoo.json", ZOO.to_json())
    expect(visitor.headline).to_contain_text(predictor.predict(ZOO).headline)

    visitor.picture().get_by_role("button", name="Zoom out").click()
    zoom = visitor.picture().evaluate("root => root.network.getScale()")
    visitor.click_node("post", "2")
    expect(visitor.selected_post).to_have_text(HOSTILE)
    visitor.expect_selected(1, ["account", "demo_2"])
    assert visitor.picture().evaluate("root => root.network.getScale()") == zoom

    visitor.press("Posts that mattered", "tab")
    visitor.sees("4 of 4 replies were removed")
    visitor.press("What if", "tab")
    visitor.press("Remove the post")
    visitor.sees("As it is")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("As it is")).to_have_count(0)
    visitor.press("Over time", "tab")
    visitor.sees("At 2026-03-01 09:04 UTC")
    visitor.press("Where to look", "tab")
    visitor.sees("of such guesses were right")

    visitor.press("Check the source as a claim")
    visitor.type("Passage 1", "The Exampleton zoo is open as usual and has never closed.")
    visitor.press("Check the claim")
    expect(visitor.headline).to_contain_text("false")
    expect(page.locator(".rc-attention span").first).to_have_text("The")
    visitor.go("Explore a cascade")
    visitor.sees("Against its evidence: L")

    visitor.press("Take it away", "tab")
    (saved,) = read(upload(visitor.download("Download the case")))
    assert saved.posts == ZOO.posts and "never closed" in saved.evidence[0].text
    page.get_by_role("textbox", name="Your conclusion").fill("The zoo is open.")
    visitor.press("Make the report")
    (tmp_path / "report.html").write_text(visitor.download("Download the report"), "utf-8")
    assert page.evaluate("window.hacked") is None

    page.goto((tmp_path / "report.html").as_uri())
    visitor.sees("The zoo is open.")
    visitor.click_node("post", "2")
    expect(page.locator("#selected .rc-text")).to_have_text(HOSTILE)
    assert page.evaluate("window.hacked") is None


def test_the_researchers_whole_path(visit):
    cases = [case.replace(label=None) for case in labelled_threads(12)]
    visitor = visit("triage")
    visitor.upload("many.jsonl", "\n".join([*(case.to_json() for case in cases), "{oops"]))
    visitor.sees("13 of 13 rows")
    labels = "".join(f"{case.id},{('false', 'true')[at % 2]}\n" for at, case in enumerate(cases))
    visitor.upload("labels.csv", f"id,label\n{labels}", uploader=1)
    visitor.sees("12 labelled case(s)")
    rows = list(csv.DictReader(io.StringIO(visitor.download("Download as CSV"))))
    assert [row["given_label"] for row in rows[:2]] == ["false", "true"] and rows[-1]["error"]

    visitor.click_row(2)
    visitor.press("Open the selected case")
    expect(visitor.selected_post).to_have_text(cases[2].text)
    visitor.go("Compare models")
    visitor.sees("Where they differ most")
    visitor.click_node("post", "3", picture=1)
    for picture in range(4):
        visitor.expect_selected(picture, ["post", "3"])
    visitor.go("Models")
    visitor.sees("expected calibration error")


def test_the_table_and_the_user_graph_select_as_the_tree_does(visit):
    visitor = visit("cascade")
    visitor.upload("zoo.json", ZOO.to_json())
    visitor.click_node("account", "demo_4", picture=1)
    visitor.expect_selected(0, ["post", "4"])
    visitor.click_row(1)
    visitor.expect_selected(0, ["post", "1"])
    visitor.page.keyboard.press("ArrowDown")
    visitor.expect_selected(0, ["post", "2"])


def test_a_folded_branch_opens_on_a_click(visit):
    visitor = visit("cascade")
    visitor.upload("large.json", tree([0] * 149).to_json())
    visitor.click_node("fold", "0")
    expect(visitor.picture().get_by_role("img")).to_have_accessible_name(
        "Reply tree with 150 nodes"
    )


def test_a_second_upload_opens_and_a_bad_one_loses_nothing(visit):
    visitor = visit("cascade")
    visitor.upload("zoo.json", ZOO.to_json())
    visitor.expect_source(TEXTS[0])
    visitor.upload("smaller.json", tree([0], ["The ferry has sunk", "It has not"]).to_json())
    visitor.expect_source("The ferry has sunk")
    visitor.click_node("post", "1")
    expect(visitor.selected_post).to_have_text("It has not")
    visitor.upload("cut.json", '{"posts": [')
    visitor.sees("cut.json")
    expect(visitor.page.get_by_test_id("stAlertContentError")).to_be_visible()
    expect(visitor.selected_post).to_have_text("It has not")


def test_unknown_columns_are_asked_for(visit):
    visitor = visit("cascade")
    visitor.upload("own.csv", exports.table("id,parent,Said,user,time"))
    visitor.sees("Which column is which?")
    visitor.page.get_by_role("combobox", name="Text").click()
    visitor.press("Said", "option")
    visitor.press("Read again")
    expect(visitor.selected_post).to_have_text(exports.TEXTS[0])


def test_two_visitors_never_see_each_others_case_and_no_upload_is_written(visit, app_folder):
    first, second = visit("cascade"), visit("cascade")
    first.upload("a.json", tree([], ["Secret of the first"]).to_json() + " " * 2_000_000)
    second.upload("b.json", tree([], ["Secret of the second"]).to_json())
    for visitor, name in ((first, "first"), (second, "second")):
        visitor.go("Compare models")
        expect(visitor.selected_post).to_have_text(f"Secret of the {name}")
    visit("compare").sees("Open a cascade or check a claim first")
    assert [p for p in app_folder.rglob("*") if p.is_file() and b"Secret" in p.read_bytes()] == []
