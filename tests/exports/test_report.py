import json
from typing import get_args

import pytest
from bs4 import BeautifulSoup

import rumorcore
from rumorcore.core import Claim
from rumorcore.core.errors import InputError
from rumorcore.core.review import Rating
from rumorcore.exports.claim_review import claim_review
from rumorcore.exports.finding import finding_of, summary_of
from tests.support.cases import HOSTILE
from tests.support.reviews import CONCLUSION, QUOTED, reviewed_claim, reviewed_thread


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def test_the_first_page_is_the_reviewers_and_the_models_follow(predictor):
    case = reviewed_claim(rating="mostly-true")
    page, verdict = parsed(rumorcore.report(case, predictor)), predictor.predict(case)
    first = page.select_one("#finding")
    for words in (case.claim, "Mostly true", CONCLUSION, "Demo Checker", "2 March 2026", QUOTED):
        assert words in first.text
    assert "1 March 2026" in first.figure.text
    assert first.figure.a["href"] == "https://transit.example/bridge"
    assert verdict.headline not in first.text + page.select_one("#summary").text
    assert verdict.headline in page.select_one("#appendix").text


def test_corrections_and_quotations_alone_are_an_unreviewed_reading(predictor):
    case = reviewed_thread(rating=None, conclusion=" ", stances={"p3": "deny"})
    page = parsed(rumorcore.report(case, predictor))
    assert page.h1.text == "Unreviewed machine reading" and "Demo Checker" not in page.text
    assert "unreviewed machine reading" in page.select_one("#summary").text
    assert "reviewer's correction" in page.select_one("[data-post=p3]").text


def test_each_claim_of_a_post_has_its_verdict(predictor):
    case = reviewed_claim().replace(claim="The bridge has collapsed. Traffic is moving. Share!")
    rows = parsed(rumorcore.report(case, predictor)).select("#separate td:first-child")
    assert [row.text for row in rows] == ["The bridge has collapsed.", "Traffic is moving."]


def test_a_reviewed_claim_needs_no_evidence_and_is_never_cut():
    case = Claim(claim="word " * 390, evidence=[], review={"rating": "satire"})
    assert parsed(rumorcore.report(case)).select_one(".claim").text == case.claim.strip()
    with pytest.raises(InputError, match="no evidence"):
        rumorcore.report(case.replace(review=None))


def test_a_found_fact_check_says_where_it_is_from_and_which_claim_it_rated():
    checked = {"claim": "The old bridge fell.", "against": "The bridge fell."}
    found = {"text": "No.", "rating": "False", "checked": checked, "found_by": "library"}
    case = reviewed_claim().replace(evidence=[found | {"enabled": False}])
    appendix = parsed(rumorcore.report(case)).select_one("#appendix").text
    assert "From the library" in appendix and "The old bridge fell." in appendix


def test_the_summary_is_the_finding_in_prose():
    assert summary_of(finding_of(reviewed_claim().replace(as_of="2026-03-01"))) == (
        "We checked a claim by Demo Storm Alerts: “The harbour bridge has collapsed.” "
        f"We rate it as false, as of 1 March 2026.\n\n{CONCLUSION}\n\nSources:\n"
        "Exampleton Transit, “Bridge passes inspection”, 1 March 2026: "
        "https://transit.example/bridge\n\nChecked by Demo Checker on 2 March 2026."
    )


def test_a_quotation_that_left_its_text_is_marked_and_one_with_no_text_is_dropped():
    quotes = [{"passage": 0, "text": "Never said."}, {"passage": 7}, {"post": "absent"}]
    (quotation,) = finding_of(reviewed_claim(quotes=quotes)).quotations
    assert quotation.text == "Never said." and "not in the text" in quotation.note


def test_claim_review_holds_the_rating_and_where_the_claim_appeared():
    markup = json.loads(claim_review(reviewed_thread()))
    assert markup == {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "url": "https://www.checks.example/bridge",
        "claimReviewed": "The harbour bridge has collapsed",
        "datePublished": "2026-03-02",
        "author": {"@type": "Person", "name": "Demo Checker"},
        "reviewRating": {
            "@type": "Rating",
            "alternateName": "False",
            "ratingValue": 1,
            "worstRating": 1,
            "bestRating": 5,
        },
        "reviewBody": CONCLUSION,
        "itemReviewed": {
            "@type": "Claim",
            "author": {"@type": "Person", "name": "demo_alerts"},
            "datePublished": "2026-03-01",
            "appearance": [
                {"@type": "CreativeWork", "url": "https://social.example/@demo_alerts/0"}
            ],
        },
    }
    assert "demo_alerts" not in claim_review(reviewed_thread(), pseudonyms=True)


@pytest.mark.parametrize("rating", get_args(Rating))
def test_claim_review_can_stand_inside_a_page(rating):
    text = claim_review(reviewed_claim(rating=rating, conclusion=HOSTILE))
    markup = json.loads(text)
    assert "<" not in text and markup["reviewBody"] == HOSTILE
    assert markup["reviewRating"]["alternateName"].lower() == rating.replace("-", " ")


def test_the_command_reads_the_review_and_gives_what_python_does(cli, predictor, tmp_path):
    case, saved = reviewed_thread(), tmp_path / "case.json"
    saved.write_text(case.to_json(), "utf-8")
    page, markup = tmp_path / "page.html", tmp_path / "markup.json"
    options = ["--out", page, "--claim-review", markup, "--pseudonyms", "--device", "cpu"]
    run = cli("report", saved, *options)
    assert run.code == 0 and "police: “Stay safe" in run.err
    assert page.read_text("utf-8") == rumorcore.report(case, predictor, pseudonyms=True)
    assert markup.read_text("utf-8") == claim_review(case, pseudonyms=True)


def test_the_command_takes_a_reviewed_claim_with_no_evidence(cli, tmp_path):
    saved, page = tmp_path / "case.json", tmp_path / "page.html"
    saved.write_text(reviewed_claim().replace(evidence=[]).to_json(), "utf-8")
    assert cli("report", saved, "--out", page, "--mask", "2011").code == 0
    assert "another bridge, in [name-1]." in page.read_text("utf-8")


@pytest.mark.parametrize(
    ("review", "markup", "cause"),
    [
        ({"rating": None}, "markup.json", "person's rating"),
        ({"url": "javascript:alert(1)"}, "markup.json", "no web address"),
        ({}, "case.json", "files to read"),
        ({}, "page.html", "same name"),
    ],
)
def test_a_refused_export_writes_nothing(cli, tmp_path, review, markup, cause):
    saved, content = tmp_path / "case.json", reviewed_claim(**review).to_json()
    saved.write_text(content, "utf-8")
    run = cli("report", saved, "--out", tmp_path / "page.html", "--claim-review", tmp_path / markup)
    assert run.code == 2 and cause in run.err
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == [content]
