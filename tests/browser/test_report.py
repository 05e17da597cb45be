import json

import pypdfium2
import pytest

import rumorcore
from tests.support.reviews import CONCLUSION, QUOTED, reviewed_claim, reviewed_thread


@pytest.mark.parametrize(
    ("case", "quoted"),
    [(reviewed_claim(), QUOTED), (reviewed_thread(), "I drove over it")],
    ids=["claim", "thread"],
)
def test_the_first_printed_page_is_the_finding_alone(browser, predictor, case, quoted):
    with browser.new_context() as context:
        page = context.new_page()
        page.set_content(rumorcore.report(case, predictor, appendix=True))
        printed = pypdfium2.PdfDocument(page.pdf(format="A4"))
    first, second, *_ = (" ".join(s.get_textpage().get_text_range().split()) for s in printed)
    for words in (case.text, "False", CONCLUSION, "Demo Checker", "2 March 2026", quoted):
        assert words in first
    assert "model" not in first and "Appendix" in second


def test_the_app_gives_the_same_report_summary_and_markup(visit):
    visitor = visit("cascade")
    visitor.upload("case.json", reviewed_thread().to_json())
    visitor.press("Your finding", "tab")
    visitor.page.get_by_text("Use pseudonyms in every download").click()
    visitor.settle()
    visitor.page.get_by_test_id("stCheckbox").get_by_text("police", exact=True).click()
    visitor.settle()
    assert "Appendix" not in visitor.download("Download the report")
    assert "demo_" not in visitor.download("Download the case")
    visitor.page.get_by_text("Add the working appendix").click()
    visitor.settle()
    report = visitor.download("Download the report")
    assert "The [account-4] are there" in report and "demo_" not in report

    visitor.page.get_by_text("Use pseudonyms in every download").click()
    visitor.settle()
    visitor.page.get_by_text("Summary to copy").click()
    summary = visitor.page.get_by_test_id("stCode").locator("code").text_content()
    assert summary.startswith("We checked a claim by demo_alerts") and CONCLUSION in summary
    visitor.page.get_by_text("ClaimReview markup").click()
    visitor.page.get_by_role("textbox", name="The address of your published check").fill(
        "https://checks.example/2"
    )
    assert json.loads(visitor.download("Download ClaimReview"))["url"] == "https://checks.example/2"
