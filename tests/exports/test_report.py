import base64
import io
import json
from typing import get_args

import pytest
from bs4 import BeautifulSoup
from PIL import Image

import rumorcore
from rumorcore.core import Cascade, Claim
from rumorcore.core.errors import InputError
from rumorcore.core.review import Rating
from rumorcore.exports.finding import finding_of
from rumorcore.service.exports import case_file, claim_review, graphml, summary
from tests.support.cases import HOSTILE
from tests.support.reviews import CONCLUSION, QUOTED, SIGNED, reviewed_claim, reviewed_thread


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def test_a_reviewed_report_holds_the_finding_and_its_sources_alone():
    other = {"text": "Open as usual.", "publisher": "Demo Post", "url": "https://post.example/a"}
    unrelated = {"text": "Trees were planted.", "url": "https://trees.example/"}
    case = reviewed_claim(organisation="Demo Checks")
    case = case.replace(evidence=[*case.evidence, other, unrelated])
    case = case.replace(review=case.review.model_copy(update={"bearings": {3: "neither"}}))
    page = parsed(rumorcore.report(case))
    assert [section["id"] for section in page("section")] == ["finding"]
    assert [link["href"] for link in page("a")] == ["https://transit.example/bridge", other["url"]]
    assert "Demo Checker, Demo Checks" in page.text and other["text"] not in page.text
    thread = rumorcore.report(reviewed_thread())
    assert "I drove over it" in thread and "demo_baker" not in thread


def test_the_appendix_follows_the_reviewers_page(predictor):
    case = reviewed_claim(rating="mostly-true")
    page, verdict = (
        parsed(rumorcore.report(case, predictor, appendix=True)),
        predictor.predict(case),
    )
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


def test_a_post_of_several_claims_is_never_judged_as_one(predictor):
    case = reviewed_claim().replace(claim="The bridge has collapsed. Traffic is moving. Share!")
    rows = parsed(rumorcore.report(case, predictor)).select(".answers th")
    assert [row.text for row in rows] == ["The bridge has collapsed.", "Traffic is moving."]


def test_a_reviewed_claim_needs_no_evidence_and_is_never_cut():
    case = Claim(claim="word " * 390, evidence=[], review={"rating": "satire"})
    assert parsed(rumorcore.report(case)).select_one(".claim").text == case.claim.strip()
    with pytest.raises(InputError, match="no evidence"):
        rumorcore.report(case.replace(review=None))


def test_a_found_fact_check_says_where_it_is_from_and_which_claim_it_rated(predictor):
    checked = {"claim": "The old bridge fell.", "against": "The bridge fell."}
    found = {"text": "No.", "rating": "False", "checked": checked, "found_by": "library"}
    case = reviewed_claim().replace(evidence=[found])
    appendix = parsed(rumorcore.report(case, predictor, appendix=True)).select_one("#appendix").text
    assert "From the library" in appendix and "The old bridge fell." in appendix


@pytest.mark.parametrize("enabled", [False, True])
@pytest.mark.parametrize("pseudonyms", [False, True])
def test_no_export_holds_a_colleagues_draft_or_a_switched_off_passage(
    predictor, enabled, pseudonyms
):
    draft = {"text": "DRAFT: our source is the night porter.", "rating": "False"}
    draft |= {"found_by": "desk", "checked": {"claim": "The pier fell.", "against": "It fell."}}
    off = {"text": "The porter again.", "url": "https://porter.example/", "enabled": False}
    quotes = [{"passage": 0, "text": "night porter"}, {"passage": 1}]
    evidence = [draft | {"enabled": enabled}, off, {"text": "The bridge is open."}]
    case = Claim(claim="The bridge fell.", evidence=evidence, review=SIGNED | {"quotes": quotes})
    made = rumorcore.tables([case], [predictor.predict(case)], pseudonyms=pseudonyms)
    for text in (
        rumorcore.report(case, predictor, appendix=True, pseudonyms=pseudonyms),
        rumorcore.report(case.replace(review=None), predictor, pseudonyms=pseudonyms),
        made.passages.to_csv(),
        claim_review(case, pseudonyms=pseudonyms) + summary(case) + "The pier fell." * enabled,
    ):
        assert "porter" not in text and ("The pier fell" in text) == enabled


def test_a_picture_shows_without_its_location_and_pseudonyms_leave_it_out(predictor):
    exif, file = Image.Exif(), io.BytesIO()
    exif.get_ifd(0x8825).update({1: "N", 2: (51.0, 30.0, 0.0)})
    Image.new("RGB", (40, 30), "red").save(file, "JPEG", exif=exif)
    assert Image.open(file).getexif().get_ifd(0x8825)
    picture = {"data": base64.b64encode(file.getvalue()).decode(), "text": "by Demo Secret"}
    evidence = [{"text": "The bridge is open.", "picture": picture}]
    case = reviewed_claim().replace(pictures=[picture], evidence=evidence)
    images = parsed(rumorcore.report(case, predictor, appendix=True))("img")
    assert len(images) == 2 and len(parsed(rumorcore.report(case))("img")) == 1
    for image in images:
        shown = Image.open(io.BytesIO(base64.b64decode(image["src"].partition(",")[2])))
        assert shown.size == (40, 30) and not shown.getexif()
    masked = rumorcore.report(case, predictor, appendix=True, pseudonyms=True)
    assert not parsed(masked)("img") and "Secret" not in masked + case_file(case, pseudonyms=True)


def test_pseudonyms_take_a_phone_and_a_street_out_of_every_export(predictor):
    told = "Call me on +44 7700 900123, I live at 12 Mill Lane"
    posts = [{"id": "1", "text": "The bridge fell"}, {"id": "2", "parent": "1", "text": told}]
    case = Cascade(posts=posts, review=SIGNED | {"conclusion": told})
    for text in (
        rumorcore.report(case, predictor, appendix=True, pseudonyms=True),
        *(export(case, pseudonyms=True) for export in (graphml, claim_review, summary, case_file)),
    ):
        assert "Call me on [phone removed], I live at [address removed]" in text
        assert "900123" not in text and "Mill" not in text


def test_the_summary_is_the_finding_in_prose():
    assert summary(reviewed_claim().replace(as_of="2026-03-01")) == (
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


def test_the_command_offers_an_organisation_and_warns_of_a_long_claim(cli, tmp_path):
    saved, markup = tmp_path / "case.json", tmp_path / "markup.json"
    options = ["--out", tmp_path / "page.html", "--claim-review", markup, "--overwrite"]
    for length in (74, 75):
        saved.write_text(Claim(claim="a" * length, evidence=[], review=SIGNED).to_json())
        run = cli("report", saved, *options, "--organisation", "Demo Checks")
        assert ("advises under 75" in run.err) == (length == 75)
    author = json.loads(markup.read_bytes())["author"]
    assert author == {"@type": "Organization", "name": "Demo Checks"}


@pytest.mark.parametrize("name", ["page.html", "markup.json", "users.graphml"])
def test_the_command_replaces_a_file_only_when_told_to(cli, tmp_path, name):
    saved, out = tmp_path / "case.json", tmp_path / "out"
    saved.write_text(reviewed_thread().to_json(), "utf-8")
    out.mkdir()
    (out / name).write_text("my notes")
    options = ["--out", out / "page.html", "--claim-review", out / "markup.json", "--graphml", out]
    run = cli("report", saved, *options)
    assert run.code == 2 and "--overwrite" in run.err
    assert [path.read_text() for path in out.iterdir()] == ["my notes"]
    assert cli("report", saved, *options, "--overwrite").code == 0
    assert (out / name).read_text("utf-8") != "my notes"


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
        ({}, "page.html", "two outputs"),
    ],
)
def test_a_refused_export_writes_nothing(cli, tmp_path, review, markup, cause):
    saved, content = tmp_path / "case.json", reviewed_claim(**review).to_json()
    saved.write_text(content, "utf-8")
    run = cli("report", saved, "--out", tmp_path / "page.html", "--claim-review", tmp_path / markup)
    assert run.code == 2 and cause in run.err
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == [content]
