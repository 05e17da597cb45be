import csv
import io
import zipfile

from playwright.sync_api import expect

POSTS = """id,parent,text,user
1,,The harbour bridge has collapsed,demo_alerts
2,1,Not true. I drove over it,demo_cabbie
3,1,Is there a source for this?,demo_baker
4,3,<b>Stay safe</b> and call 07700 900123,demo_nurse
5,1,Yes I saw it fall,demo_sailor
"""
KEYS = {"Not": "d", "Is": "q", "<b>Stay": "c", "Yes": "s"}


def label(visitor, count, **keys):
    for _ in range(count):
        first_word = visitor.page.locator(".card .reply").text_content().split()[0]
        visitor.page.locator(".card").press((KEYS | keys)[first_word])


def test_two_coders_label_blind_by_keyboard_and_a_reload_loses_nothing(visit):
    visitor = visit("triage")
    page = visitor.page
    visitor.upload("posts.csv", POSTS)
    visitor.press("Check the machine", "tab")
    visitor.type("Coder's name", "Demo Ann")
    expect(page.locator(".card .place")).to_have_text("Reply 1 of 4; 4 to go")
    label(visitor, 3)
    page.reload()
    visitor.sees("Demo Ann: 3 of 4")
    expect(page.locator(".card .place")).to_have_text("Reply 4 of 4; 1 to go")
    expect(page.get_by_text("Precision")).to_have_count(0)
    label(visitor, 1)
    visitor.sees("Denials: 25% (25% to 25%)")

    visitor.type("Coder's name", "Demo Bo")
    expect(page.locator(".card .place")).to_have_text("Reply 1 of 4; 4 to go")
    expect(page.get_by_text("Precision")).to_have_count(0)
    label(visitor, 4, Yes="c")
    visitor.sees("Krippendorff's alpha: 0.70")
    rows = csv.DictReader(io.StringIO(visitor.download("Stances as CSV")))
    assert [row["stance"] for row in rows] == ["deny", "query", "comment", ""]

    page.get_by_text("Use pseudonyms in every download").click()
    visitor.sees("Also masked")
    files = [visitor.download("Stances as CSV")]
    visitor.press("Threads", "tab")
    files += map(visitor.download, ["Download as CSV", "Download as JSON Lines"])
    with page.expect_download() as started:
        page.get_by_role("button", name="All tables as CSV").click()
    with zipfile.ZipFile(started.value.path()) as archive:
        files.append(archive.read("posts.csv").decode())
    visitor.press("Stories", "tab")
    files += map(visitor.download, ["Stories as CSV", "Stories and accounts as GraphML"])
    for text in files:
        assert "thread-1" in text or "account-1" in text
        assert "demo_" not in text and "900123" not in text
