"""A thread's page."""

import re

from playwright.sync_api import expect

from rumorcore import read
from tests.support.cases import HOSTILE, tree, upload

TEXTS = ["The Exampleton zoo has closed", "Source?", HOSTILE, "Not true, I am there now", "So sad"]
ZOO = tree([0, 1, 0, 0], TEXTS, id="zoo")
FERRY = tree([0], ["The ferry has sunk", "It has not"], id="ferry")

RECORD_CHOICES = """(conversation) => {
  window.chosen = { posts: [], tabs: [] };
  const note = (all, now) => now && now !== all.at(-1) && all.push(now);
  const look = () => {
    note(chosen.posts, conversation.querySelector(".selected")?.dataset.post);
    note(chosen.tabs, document.querySelector("[class*=st-key-tabs-] [aria-checked=true]")?.innerText);
  };
  const changes = { attributes: true, childList: true, subtree: true };
  for (const part of [conversation, document.body]) new MutationObserver(look).observe(part, changes);
  look();
}"""  # noqa: E501


def opened(visit, *cases):
    visitor = visit("cascade")
    visitor.upload("threads.jsonl", "\n".join(case.to_json() for case in cases))
    visitor.expect_source(cases[0].text)
    return visitor


def row(visitor, post_id):
    return visitor.page.locator(f'.row[data-post="{post_id}"]')


def expect_heading(visitor, text):
    """As a list, which waits for the earlier thread's heading to go."""
    expect(visitor.page.locator(".rc-source")).to_have_text([re.compile(re.escape(text))])


def saved_case(visitor):
    visitor.press("Your finding", "tab")
    return read(upload(visitor.download("Download the case")))[0]


def test_the_claim_and_who_disputes_it_need_no_scrolling(visit):
    denials = [f"Not true, it is open {at} https://zoo.example/open" for at in range(3)]
    more = [f"The keepers of house {at % 5} were told only this morning." for at in range(20)]
    source = "\n\n".join([TEXTS[0], *more])
    thread = tree([0, 0, 0], [source, *denials], review={"stances": dict.fromkeys("123", "deny")})
    noted = thread.source.model_copy(update={"community_note": f"It is open. {HOSTILE}"})
    page = opened(visit, thread.replace(posts=[noted, *thread.posts[1:]])).page
    for part, text in (
        (".rc-source", TEXTS[0]),
        (".rc-community-note", HOSTILE),
        (".st-key-replies-answer", "Disputed: 3 accounts deny it"),
        (".st-key-models-answer", "The thread models"),
        (".strongest .deny", "demo_3"),
    ):
        expect(page.locator(part)).to_contain_text(text)
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator(".st-key-evidence-answer .rc-answer")).to_have_count(6)  # each claim once
    expect(page.locator(".quotation a").first).to_have_attribute("href", "https://zoo.example/open")
    assert page.evaluate("window.hacked") is None


def test_one_selection_runs_through_the_graphs_the_conversation_and_the_table(visit):
    visitor = opened(visit, ZOO)
    visitor.picture().get_by_role("button", name="Zoom out").click()
    zoom = visitor.picture().evaluate("root => root.network.getScale()")
    visitor.click_node("post", "2")
    expect(visitor.selected_post).to_have_text(HOSTILE)
    visitor.settle()
    assert visitor.picture().evaluate("root => root.network.getScale()") == zoom != 1

    visitor.press("User graph")
    visitor.expect_selected(0, ["account", "demo_2"])
    visitor.click_node("account", "demo_4")
    expect(visitor.selected_post).to_have_text("So sad")
    visitor.press("Reply tree")
    row(visitor, "1").click()
    visitor.page.keyboard.press("ArrowDown")
    visitor.expect_selected(0, ["post", "2"])

    visitor.press("All posts", "tab")
    visitor.click_row(3)
    visitor.expect_selected(0, ["post", "3"])
    assert visitor.page.evaluate("window.hacked") is None


def test_quick_corrections_and_quotations_all_reach_the_case_and_outlive_a_reload(visit, predictor):
    by_model = predictor.predict(ZOO)
    wrong = [post for post, stance in by_model.stances.items() if stance != "deny"]
    visitor = opened(visit, ZOO)
    for post in wrong:  # without waiting for the page
        row(visitor, post).click()
        row(visitor, post).get_by_role("button", name="Denial").click()
    row(visitor, wrong[-1]).get_by_role("button", name="Quote in report").dblclick()
    answer = visitor.page.locator(".st-key-replies-answer")
    expect(answer).to_contain_text("Disputed: 4 accounts deny it")
    visitor.settle()

    visitor.page.reload()
    answer.get_by_text("See the model's own reading").click()
    visitor.sees(by_model.dispute.headline)
    expect(row(visitor, wrong[0])).to_contain_text("your correction")
    row(visitor, wrong[0]).click()
    visitor.press("Back to the model's reading")
    review = saved_case(visitor).review
    assert review.stances == dict.fromkeys(wrong[1:], "deny")
    assert [quote.post for quote in review.quotes] == wrong[-1:]


def test_clicks_and_tabs_hold_while_the_server_is_busy(visit):
    def crowd(source):
        return tree([0] * 50, [source, *(f"{source}, so they say at {at}" for at in range(50))])

    other, visitor = visit("cascade"), visit("cascade")
    page, clicks = visitor.page, {"3": "Over time", "7": "What if", "11": "All posts"}
    other.send("other.json", crowd("The dam has burst").to_json())
    visitor.send("ferry.json", crowd("The ferry has sunk").to_json())
    expect(visitor.control("Your finding", "tab")).to_be_checked()
    page.locator(".conversation").evaluate(RECORD_CHOICES)
    for post, tab in clicks.items():  # the models are still reading both threads
        row(visitor, post).locator(".text").dispatch_event("click")
        visitor.control(tab, "tab").dispatch_event("click")
        row(visitor, post).get_by_role("button", name="Quote in report").dispatch_event("click")
    visitor.settle()
    assert page.evaluate("chosen") == {
        "posts": ["0", *clicks],
        "tabs": ["Your finding", *clicks.values()],
    }
    assert [quote.post for quote in saved_case(visitor).review.quotes] == list(clicks)


def test_raw_attention_is_one_click_away(visit):
    visitor = opened(visit, ZOO)
    expect(visitor.picture()).to_contain_text("Measured influence")
    visitor.press("Raw attention")
    visitor.sees("Attention shows where a model looked")
    expect(visitor.picture()).not_to_contain_text("Measured influence")


def test_a_quoted_denial_is_corrected_where_it_stands(visit):
    visitor = opened(visit, ZOO.replace(review={"stances": {"4": "deny"}}))
    quotation = visitor.page.locator('.strongest .deny [data-post="4"]')
    quotation.get_by_text("So sad").click()
    quotation.get_by_role("button", name="Question").click()
    expect(quotation).to_have_count(0)
    assert saved_case(visitor).review.stances == {"4": "query"}


def test_taking_a_reply_as_the_source_and_coming_back_keeps_both_conclusions(visit):
    visitor = opened(visit, ZOO)
    conclusion = visitor.page.get_by_role("textbox", name="Your conclusion")
    visitor.type("Your conclusion", "The zoo is open.")
    for expected in ("", "On the branch."):
        row(visitor, "1").click()
        visitor.press("Take as the source")
        expect_heading(visitor, "Source?")
        expect(conclusion).to_have_value(expected)
        visitor.type("Your conclusion", "On the branch.")
        if expected:
            visitor.page.reload()
        visitor.page.get_by_role("button", name="Back to the whole thread").click()
        expect(conclusion).to_have_value("The zoo is open.")
        visitor.settle()


def test_picking_another_case_and_coming_back_keeps_the_claim_and_evidence(visit):
    visitor = opened(visit, ZOO, FERRY)
    visitor.press("Check the source as a claim")
    visitor.type("Passage 1", "The Exampleton zoo is open as usual and has never closed.")
    visitor.go("Explore a thread")
    for case in (FERRY, ZOO):
        visitor.page.get_by_role("combobox", name="Pick one").click()
        visitor.page.get_by_role("option", name=case.text).click()
        visitor.settle()
        expect_heading(visitor, case.text)
    visitor.sees("Edit the claim and evidence")
    assert "never closed" in saved_case(visitor).evidence[0].text


def test_a_double_click_removes_a_post_once_and_can_be_undone(visit):
    visitor = opened(visit, ZOO)
    row(visitor, "4").click()
    visitor.press("What if", "tab")
    visitor.page.get_by_role("button", name="Remove the post").dblclick(delay=60)
    visitor.sees("As it is")
    expect(visitor.page.get_by_text("Removed “So sad”", exact=True)).to_be_visible()
    visitor.page.get_by_role("button", name="Undo").click()
    expect(visitor.page.get_by_text("As it is")).to_have_count(0)


def test_folded_posts_are_counted_found_and_opened(visit):
    texts = ["The zoo has closed", *["wow"] * 148, "a needle"]
    visitor = opened(visit, tree([0] * 149, texts))
    visitor.sees("150 posts, 5 repliers")
    search = visitor.page.get_by_role("searchbox", name="Search the posts")
    search.fill("NEEDLE")
    visitor.sees("1 of 150 posts")
    expect(visitor.page.locator(".row .text")).to_have_text(["a needle"])
    search.fill("")
    visitor.sees("150 posts, 5 repliers")
    visitor.click_node("fold", "0")
    expect(visitor.page.locator(".row[data-post]")).to_have_count(150)


def test_compare_selects_in_every_tree(visit):
    visitor = opened(visit, ZOO)
    visitor.go("Compare models")
    visitor.click_node("post", "3", picture=1)
    for picture in range(4):
        visitor.expect_selected(picture, ["post", "3"])
    visitor.picture(3).scroll_into_view_if_needed()
    expect(visitor.selected_post).to_have_text(TEXTS[3])
    expect(visitor.selected_post).to_be_in_viewport(ratio=1)
    visitor.page.get_by_text("Raw attention").click()
    visitor.expect_selected(4, ["account", "demo_3"])
