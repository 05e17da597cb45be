"""Nothing that a visitor does to the app loses their work."""

import json

from playwright.sync_api import expect

from rumorcore import read
from rumorcore.core import Claim, limits
from tests.support.cases import tree, upload

CLAIM = "The Exampleton zoo has closed."
DENIAL = "The Exampleton zoo is open as usual and has never closed."
ZOO = Claim(id="zoo", claim=CLAIM, evidence=[DENIAL])
THREAD = tree([0, 0], [CLAIM, "Source?", "Not true, I am there now"], id="zoo-thread")


def opened(visit, case=ZOO):
    visitor = visit()
    visitor.upload("case.json", case.to_json())
    expect(visitor.field("Your conclusion")).to_be_visible()
    visitor.settle()
    return visitor


def saved_case(visitor):
    return read(upload(visitor.download("Download the case")))[0]


def test_a_reload_keeps_an_unfinished_claim_and_words_that_are_still_being_typed(visit):
    visitor = visit("claim")
    visitor.type("Claim", CLAIM)
    visitor.press("Check the claim")
    visitor.sees("The claim has no evidence")
    visitor.type_and_pause("Your conclusion", "Half a thou")
    visitor.page.reload()
    expect(visitor.field("Claim")).to_have_value(CLAIM)
    expect(visitor.field("Your conclusion")).to_have_value("Half a thou")
    assert saved_case(visitor).review.conclusion == "Half a thou"


def test_an_example_a_new_claim_and_an_upload_all_leave_the_case_on_home(visit):
    visitor = visit("claim")
    visitor.type("Claim", CLAIM)
    visitor.type("Passage 1", DENIAL)
    visitor.press("A debunked bridge collapse")
    visitor.press("New claim")
    expect(visitor.field("Claim")).to_have_value("")
    visitor.upload("ferry.json", Claim(claim="The ferry has sunk.", evidence=[]).to_json())
    expect(visitor.field("Claim")).to_have_value("The ferry has sunk.")

    visitor.go("Home")
    expect(visitor.page.locator(".rc-case-title")).to_have_count(3)
    visitor.type("Search the cases", "ZOO")
    expect(visitor.page.locator(".rc-case-title")).to_have_text([CLAIM])
    visitor.page.get_by_role("button", name="Delete").dblclick(delay=60)
    visitor.press("Undo")
    visitor.page.locator(".st-key-recent-cases").get_by_role("button", name="Open").click()
    expect(visitor.field("Claim")).to_have_value(CLAIM)
    visitor.sees(DENIAL)


def test_a_download_straight_after_an_edit_has_that_edit(visit):
    visitor = opened(visit)
    for attempt in range(6):
        visitor.field("Your conclusion").fill(f"Draft {attempt}")
        assert saved_case(visitor).review.conclusion == f"Draft {attempt}"


def test_a_saved_case_opens_whole_and_its_original_opens_the_work_on_it(visit):
    visitor = opened(visit)
    visitor.press("False", "radio")
    visitor.type("Your conclusion", "The zoo is open.")
    saved = visitor.download("Download the case")
    visitor.type("Your conclusion", "Second thoughts.")
    whole = "The zoo is open."
    for content, conclusion in (
        (saved, whole),
        (ZOO.to_json(), "Second thoughts."),
        (saved, whole),
    ):
        visitor.upload("case.txt", content)  # into the articles' uploader, and named like one
        expect(visitor.field("Your conclusion")).to_have_value(conclusion)
    assert json.loads(visitor.download("Download the case")) == json.loads(saved)
    expect(visitor.headline).to_contain_text("False")


def test_evidence_on_a_very_long_source_post_is_kept(visit):
    source = f"{CLAIM} {'and so on ' * (limits.CLAIM_CHARACTERS.most // 10)}"
    visitor = opened(visit, tree([0], [source, "Source?"]))
    visitor.press("Check the source as a claim")
    visitor.type("Passage 1", DENIAL)
    visitor.press("Back to its thread")
    visitor.sees("Edit the claim and evidence")
    case = saved_case(visitor)
    assert [piece.text for piece in case.evidence] == [DENIAL] and len(case.text) > 2_000


def test_an_uploaded_article_keeps_the_link_and_publisher_typed_for_it(visit):
    visitor = visit("claim")
    visitor.type("Publisher", "The Exampleton Post")
    visitor.type("Link", "www.post.example/zoo")
    visitor.upload("zoo.txt", DENIAL)
    expect(visitor.field("Passage 1")).to_have_value(DENIAL)
    expect(visitor.field("Publisher")).to_have_value("The Exampleton Post")
    link = visitor.page.get_by_role("link", name="www.post.example/zoo")
    expect(link).to_have_attribute("href", "https://www.post.example/zoo")


def test_a_double_click_removes_one_passage_and_can_be_undone(visit):
    visitor = opened(visit, ZOO.replace(evidence=[DENIAL, "It rained on Monday."]))
    visitor.page.get_by_role("button", name="Remove", exact=True).first.dblclick(delay=60)
    visitor.sees("Undo the removal")
    assert [piece.text for piece in saved_case(visitor).evidence] == ["It rained on Monday."]
    visitor.press("Undo the removal")
    assert len(saved_case(visitor).evidence) == 2


def test_a_file_that_cannot_be_read_leaves_home_as_it_was(visit):
    visitor = visit()
    visitor.type("Paste a claim, a screenshot, or a thread with its replies indented", CLAIM)
    visitor.upload("cut.json", '{"posts": [')
    visitor.sees("cut off")
    visitor.upload("zoo.txt", DENIAL)
    expect(visitor.field("Claim")).to_have_value(CLAIM)
    visitor.sees(DENIAL)
    visitor.go("Home")
    expect(visitor.page.get_by_role("textbox", name="Paste a claim")).to_have_value("")


def test_two_visitors_with_no_desk_see_nothing_of_each_other(visit, app_folder):
    first, second = visit(), visit()
    secret = THREAD.replace(claim="Secret of the first")
    first.upload("a.json", secret.to_json() + " " * 2_000_000)
    first.type("Your conclusion", "Secret conclusion")
    assert "case=" in first.page.url
    (cookie,) = [own for own in first.page.context.cookies() if own["name"].startswith("rumorcore")]
    assert cookie["value"] not in first.page.url

    second.page.goto(first.page.url)
    second.sees("The case at this address is not here")
    second.go("Home")
    second.sees("The claims and threads that you open will be listed here")
    second.unfold("Export or import all the cases")
    assert second.download("Export as JSON Lines") == ""
    first.page.reload()
    expect(first.field("Your conclusion")).to_have_value("Secret conclusion")
    assert [p for p in app_folder.rglob("*") if p.is_file() and b"Secret" in p.read_bytes()] == []
