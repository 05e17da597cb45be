"""A claim's page."""

from playwright.sync_api import expect

from rumorcore.core import Claim
from tests.browser.test_kept_work import CLAIM, DENIAL, ZOO, opened, saved_case
from tests.support.cases import HOSTILE

PAGE = f"""<html><head><title>The zoo stays open</title>
<meta property="article:published_time" content="2019-04-11">
<meta property="og:url" content="https://post.example/zoo"><link rel="canonical" href="/zoo">
</head><body><nav><a href="/">Front page</a></nav><article><h1>The zoo stays open</h1>
<p>{DENIAL} Its director said so on Thursday, after a week of talk in the town.</p>
<p>Visitors can come every day from nine, and the penguins are fed at noon as they always were.</p>
</article></body></html>"""
COUNT_BEARINGS = """() => {
  window.counts = new Set();
  const count = () => counts.add(document.querySelectorAll(".rc-bearing").length);
  new MutationObserver(count).observe(document.body, { childList: true, subtree: true });
}"""


def verdict(visitor):
    return visitor.page.locator(".st-key-claim-verdict")


def test_an_article_is_shown_dated_and_editable_and_a_bad_one_costs_nothing(visit):
    visitor = opened(visit)
    files = {"zoo.html": PAGE, "scan.pdf": "%PDF-1.7 and no more"}
    visitor.upload_all(files)
    card = visitor.page.locator(".st-key-passage-1")
    for shown in ("The zoo stays open", "2019-04-11", "years old", "the penguins are fed"):
        expect(card).to_contain_text(shown)
    expect(card).not_to_contain_text("Front page")
    expect(card.get_by_role("link")).to_have_attribute("href", "https://post.example/zoo")
    expect(visitor.page.get_by_test_id("stAlertContentError")).to_contain_text(["scan.pdf"])

    as_of = visitor.page.get_by_test_id("stDateInput")
    as_of.get_by_role("spinbutton").first.click()
    visitor.page.keyboard.type("20190501")
    visitor.page.keyboard.press("Escape")
    card.get_by_text("Edit the text").click()
    expect(card).not_to_contain_text("years old")
    visitor.type("Passage 2", HOSTILE)
    case = saved_case(visitor)
    assert [piece.text for piece in case.evidence] == [DENIAL, HOSTILE]
    assert str(case.as_of) == "2019-05-01" and visitor.page.evaluate("window.hacked") is None


def test_a_pasted_post_is_offered_as_claims_with_a_verdict_each(visit):
    ferry = "The Exampleton ferry has sunk."
    evidence = [DENIAL, "The Exampleton ferry sank on Monday, the coast guard confirmed."]
    visitor = opened(
        visit, Claim(claim=f"{CLAIM} The ferry is running. The port is shut.", evidence=evidence)
    )
    visitor.type("Claim 2's words", ferry)
    visitor.page.locator(".st-key-separate-claims").get_by_text("Claim 3", exact=True).click()
    verdicts = visitor.page.locator(".st-key-separate-claims .rc-verdict strong")
    expect(verdicts).to_have_count(2)
    expect(verdicts).to_contain_text(["false", "true"])
    claims = [(claim.text, claim.enabled) for claim in saved_case(visitor).review.claims]
    assert claims == [(CLAIM, True), (ferry, True), ("The port is shut.", False)]


def test_gets_attention_can_be_switched_off(visit):
    visitor = opened(visit)
    expect(visitor.page.locator(".rc-attention")).to_have_text(DENIAL)
    visitor.page.get_by_text("Shade where a second model looked").click()
    expect(visitor.page.locator(".rc-attention")).to_have_count(0)
    expect(visitor.page.locator(".st-key-passage-text-0")).to_have_text(DENIAL)


def test_on_a_phone_the_verdict_comes_first_and_nothing_is_wider_than_the_screen(visit):
    visitor = visit(width=390, height=844)
    visitor.press("A claim with evidence")
    expect(verdict(visitor).locator(".rc-headline")).to_be_in_viewport(ratio=1)
    visitor.sees("Correct it")
    overflow = "main => main.scrollWidth - main.clientWidth"
    assert visitor.page.get_by_test_id("stMain").evaluate(overflow) == 0


def test_bearings_appear_as_they_are_read(visit):
    visitor = visit()
    filler = "The keepers of house {} fed the animals in pen {}, and swept the paths afterwards. "
    # No sentence repeats, since a repeat is read once and the reading must outlast the first paint.
    evidence = ["".join(filler.format(at, n) for n in range(15)) + DENIAL for at in range(14)]
    visitor.sees("What are you checking?")
    visitor.page.evaluate(COUNT_BEARINGS)
    visitor.upload("long.json", ZOO.replace(evidence=evidence).to_json())
    expect(visitor.page.locator(".rc-bearing")).to_have_count(len(evidence))
    assert len(visitor.page.evaluate("[...counts]")) > 3


def test_the_verdict_follows_a_correction_and_the_models_reading_is_a_click_away(visit):
    visitor = opened(visit)
    headline = verdict(visitor).locator(".rc-headline").first
    expect(headline).to_contain_text("false")
    visitor.press("Supports", "radio")
    expect(headline).to_contain_text("true")
    visitor.sees("Your correction. The model read it as “refutes”")
    expect(verdict(visitor).locator(".rc-verdict").first).to_contain_text("no measured record")
    visitor.unfold("The model's own reading")
    expect(verdict(visitor).locator(".rc-headline").last).to_contain_text("false")
    visitor.page.get_by_text("Quote in report", exact=True).click()
    review = saved_case(visitor).review
    assert review.bearings == {0: "supports"} and [quote.text for quote in review.quotes] == [
        DENIAL
    ]
    visitor.press("Back to the model's reading")
    expect(headline).to_contain_text("false")
