import csv
import io
import json

import openpyxl
from playwright.sync_api import expect

from tests.browser.launch import served
from tests.browser.visitor import Visitor
from tests.support import storm

SEARCH = "Search the text, id, event or story"


def rows(visitor, table):
    return visitor.page.get_by_role("table", name=table).locator("tbody tr")


def story_row(visitor, words):
    return rows(visitor, "Stories").filter(has_text=words)


def saved(visitor, button):
    with visitor.page.expect_download() as started:
        visitor.page.get_by_role("button", name=button).click()
    return started.value.path().read_bytes()


def drop(visitor, name, content, uploader):
    visitor.settle()  # during a run, an emptied uploader stands beside its old self
    if not visitor.page.get_by_text("Labels (optional)").is_visible():
        visitor.page.get_by_text("Add or remove files").click()
        visitor.settle()
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    visitor.page.locator("input[type=file]").nth(uploader).set_input_files(file)


def test_the_growing_story_leads_to_its_posts_and_the_table_stays(visit):
    visitor = visit("triage")
    page = visitor.page
    visitor.upload("storm.csv", storm.table())
    visitor.sees("stories from 300 posts")
    found = csv.DictReader(io.StringIO(visitor.download("Stories as CSV")))
    assert {frozenset(row["thread_ids"].split(", ")) for row in found} == storm.true_stories()
    expect(page.get_by_test_id("stVegaLiteChart").first).to_contain_text("harbour bridge")

    page.get_by_text("Recent growth").click()
    first = next(row for row in storm.SOURCES if row["id"] == "dam-1")
    expect(page.locator(".post.first")).to_contain_text(first["text"])
    expect(page.locator(".post.first")).to_contain_text(first["user"])
    correction = page.locator(".post.correction").filter(has_text="demo_factdesk")
    expect(correction).to_contain_text("This is false")
    visitor.click_node("account", "demo_factdesk")
    visitor.sees("demo_factdesk, in")

    visitor.press("Threads", "tab")
    visitor.type(SEARCH, "millbrook")
    visitor.sees("18 of 90 rows")
    visitor.press("Posts")
    expect(page.locator("th[aria-sort=descending]")).to_contain_text("Posts")
    rows(visitor, "Threads").nth(2).get_by_role("checkbox").check()
    visitor.sees("1 selected")
    before = rows(visitor, "Threads").all_text_contents()

    def expect_as_it_was():
        visitor.sees("18 of 90 rows, 1 selected")
        expect(page.get_by_role("textbox", name=SEARCH)).to_have_value("millbrook")
        expect(rows(visitor, "Threads").nth(2).get_by_role("checkbox")).to_be_checked()
        assert rows(visitor, "Threads").all_text_contents() == before
        expect(rows(visitor, "Threads").nth(2)).to_be_in_viewport()

    visitor.press("Stories", "tab")
    expect(rows(visitor, "Stories").first).to_contain_text("Millbrook")
    page.locator(".post.first").get_by_role("button").click()
    page.wait_for_url("**/cascade?case=*")
    visitor.sees(first["text"])
    visitor.settle()
    visitor.go("Triage")
    visitor.press("Threads", "tab")
    expect_as_it_was()
    visitor.press("Open the selected case")
    page.wait_for_url("**/cascade?case=*")
    visitor.settle()
    page.go_back()
    expect_as_it_was()
    page.reload()
    expect_as_it_was()


def test_files_add_up_and_the_table_survives_a_spreadsheet(visit):
    long = "The zoo is shut. " * 30 + "<img src=x onerror=alert(1)> *needle*"
    ids = ["540000000000000123", "007"]
    cases = [
        {"id": id, "posts": [{"id": "1", "text": text}]}
        for id, text in zip(ids, [long, "=Fares are going up"], strict=True)
    ]
    visitor = visit("triage")
    visitor.upload("a.jsonl", "\n".join([*map(json.dumps, cases), "{oops"]))
    visitor.sees("No post has a time")
    visitor.press("Threads", "tab")
    visitor.page.reload()
    visitor.sees("3 of 3 rows")
    expect(rows(visitor, "Threads").first).to_contain_text(long)
    expect(rows(visitor, "Threads").last).to_contain_text("Failed.")

    verdicts = saved(visitor, "Download as xlsx")
    drop(visitor, "verdicts.csv", saved(visitor, "Download as CSV"), 1)
    visitor.sees("cannot be scored against themselves")
    book = openpyxl.load_workbook(io.BytesIO(verdicts))
    header, *cells = book.active.values
    assert [row[0] for row in cells[:2]] == ids and cells[0][header.index("text")] == long
    for row, label in ((2, "false"), (3, "true")):
        book.active.cell(row, header.index("given_label") + 1, label)
    book.save(edited := io.BytesIO())
    drop(visitor, "mine.xlsx", edited.getvalue(), 1)
    expect(visitor.page.get_by_label("Label of 007")).to_have_value("true")
    visitor.press("Your labels", "tab")
    visitor.sees("2 labelled threads")
    expect(visitor.page.get_by_test_id("stVegaLiteChart").first).to_contain_text("cannot tell")
    headers = visitor.page.get_by_test_id("stDataFrame").locator("th")
    expect(headers).to_have_text(["Wrong", "Cannot tell", "Labelled", "Event"])
    visitor.press("Threads", "tab")

    drop(visitor, "b.csv", b"id,text\n9,Snow is forecast for the weekend\n", 0)
    visitor.sees("4 of 4 rows")
    visitor.type(SEARCH, "*needle*")
    visitor.sees("1 of 4 rows")
    visitor.settle()
    visitor.page.get_by_role("button", name="Remove a.jsonl").click()
    visitor.sees("0 of 1 rows")
    visitor.press("Restore them")
    expect(visitor.page.get_by_label(f"Label of {ids[0]}")).to_have_value("false")


def test_edits_and_labels_are_kept_on_a_desk(browser, command, tmp_path):
    arguments = [*command, "app", "--desk", tmp_path / "desk.sqlite", "--no-browser", "--port"]
    with served(arguments) as (address, _):
        visitor = Visitor(browser, address, "triage")
        page = visitor.page
        visitor.press("Try the invented examples")
        visitor.sees("stories from 300 posts")
        visitor.type("Rename this story", "The *bridge*")
        for words in ("olves", "hark"):
            story_row(visitor, words).get_by_role("checkbox").check()
        visitor.press("Merge the ticked stories")
        visitor.sees("11 stories from 300 posts")
        visitor.press("Threads", "tab")
        page.get_by_label("Select other1-1").check()
        visitor.sees("1 selected")
        page.get_by_role("combobox", name="Move the selected to").click()
        page.get_by_role("option", name="1. The *bridge*").click()
        visitor.press("Stories", "tab")
        visitor.sees("10 stories from 300 posts")
        story_row(visitor, "The *bridge*").get_by_role("combobox").select_option("false")
        visitor.press("Threads", "tab")
        page.get_by_label("Label of other1-1").select_option("non-rumor")
        visitor.press("Stories", "tab")
        page.get_by_role("slider").press("End")
        expect(rows(visitor, "Stories")).not_to_have_count(10)
        visitor.settle()

        colleague = Visitor(browser, address, page.url.removeprefix(f"{address}/"))
        finer = rows(visitor, "Stories").count()
        assert finer > 10
        expect(rows(colleague, "Stories")).to_have_count(finer)
        colleague.press("Your labels", "tab")
        colleague.sees("21 labels in 1 story")
        labels = list(csv.DictReader(io.StringIO(colleague.download("Labels as CSV"))))
        assert {row["event"] for row in labels} == {"The *bridge*"}
        assert [row["id"] for row in labels if row["label"] != "false"] == ["other1-1"]
        for own in (visitor, colleague):
            assert own.errors == [] and own.page.get_by_test_id("stException").count() == 0
            own.page.context.close()


def test_a_group_leads_to_the_story_that_it_pushed(visit):
    visitor = visit("triage")
    visitor.press("Try them with accounts that act together")
    visitor.press("Coordination", "tab")
    visitor.page.reload()
    visitor.sees("4 accounts posted the same or nearly the same text, or posted the same link")
    expect(visitor.page.get_by_test_id("stVegaLiteChart")).to_contain_text("demo_truth_now")
    posts = csv.DictReader(io.StringIO(visitor.download("Groups as CSV")))
    assert [row["post"] for row in posts] == [f"ring-{at}" for at in range(1, 17)]
    assert "demo_citizen_77" in visitor.download("Ties as GraphML")
    visitor.page.get_by_role("button", name="(8 posts)").click()
    expect(visitor.page.locator(".detail .title")).to_contain_text("Millbrook")
