"""What a library can be filled from."""

import csv
import gzip
import io
import json

import pytest

from rumorcore.core import limits
from rumorcore.evidence.files import read_items
from rumorcore.evidence.items import Item
from rumorcore.ingest import Failure, Options, Upload
from rumorcore.ingest.tables.mapping import ColumnMap
from tests.support.checks import CHECKS, STANDS, claim_review, feed, json_lines, page

ITEMS = [Item(**check) for check in CHECKS]


def read(content, name="checks.json", **options):
    content = content if isinstance(content, bytes) else content.encode()
    found = read_items(Upload(name, content), Options(**options))
    return [own for own in found if not isinstance(own, ColumnMap)]


def table(delimiter=",", names=None):
    text = io.StringIO()
    writer = csv.DictWriter(text, CHECKS[0], delimiter=delimiter)
    writer.writerows([{name: (names or {}).get(name, name) for name in CHECKS[0]}, *CHECKS])
    return text.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", json_lines(CHECKS)),
        ("a.txt", f"\ufeff\n{json_lines(CHECKS)}\n".replace("\n", "\r\n")),
        ("a.jsonl", json_lines(CHECKS).encode("utf-16")),
        ("a.jsonl.gz", gzip.compress(json_lines(CHECKS).encode())),
        ("a.json", json.dumps(CHECKS)),
        ("a.json", json.dumps(CHECKS, indent=1)),
        ("a.json", "[\n" + ",\n".join(map(json.dumps, CHECKS)) + "\n]"),
        ("a.csv", table()),
        ("A.CSV", table(";", {"claim": "Claim reviewed", "rating": "Verdict", "url": "Link"})),
        ("a.tsv", table("\t", {"claim": "claimReviewed", "rating": "reviewRating"})),
        ("a.jsonl", json_lines(check | {"item": "A column of ours"} for check in CHECKS)),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_rows_however_they_are_saved(name, content):
    assert read(content, name) == ITEMS


def test_a_column_of_another_name_is_asked_for():
    content = table(names={"claim": "Quote"})
    (failure,) = read(content, "a.csv")
    assert "Quote" in str(failure) and "--column" in str(failure)
    assert read(content, "a.csv", columns={"claim": "quote"}) == ITEMS


@pytest.mark.parametrize(
    "bad", ['{"title": "No claim"}', '{"claim": "Cut', '{"text": "A", "rating": 1}', "7"]
)
@pytest.mark.parametrize("at", [1, 4])
def test_a_bad_line_costs_only_itself(bad, at):
    found = read(json_lines(CHECKS[:at]) + f"{bad}\n" + json_lines(CHECKS[at:]))
    assert f"line {at + 1}" in str(found.pop(at)) and found == ITEMS


def test_a_feed_is_streamed_past_the_limit_on_a_document(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", limits.Limit(500, "500 bytes", ""))
    (path := tmp_path / "data.json").write_text(json.dumps(feed(CHECKS * 50)))
    items = list(read_items(path))
    assert len(items) == 200
    assert items[0] == ITEMS[0].model_copy(update={"id": None, "title": None})


def test_a_cut_feed_keeps_what_came_before():
    *items, failure = read(json.dumps(feed(CHECKS * 500))[:-40])
    assert len(items) > 1_500 and "cut off" in str(failure)


def test_markup_in_the_shapes_that_publishers_use():
    review = {
        "claimReviewed": ["Tom &amp; Ann left"],
        "url": "https://www.checks.example/1",
        "reviewRating": [{"ratingValue": 2, "bestRating": "5"}],
        "author": [],
    }
    (item,) = read(json.dumps({"@graph": [{"@type": "WebPage"}, review]}))
    assert (item.claim, item.rating, item.publisher) == (
        "Tom & Ann left",
        "2 of 5",
        "checks.example",
    )


def test_a_folder_of_pages_and_articles(tmp_path):
    (tmp_path / "check.html").write_bytes(page(STANDS, markup=claim_review(CHECKS[0])))
    (tmp_path / "news").mkdir()
    (tmp_path / "news" / "story.txt").write_text(STANDS)
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    check, article, failure = read_items(tmp_path)
    assert (check.claim, check.rating, check.text) == (CHECKS[0]["claim"], "False", STANDS)
    assert (article.id, article.claim, article.text) == ("news/story.txt", None, STANDS)
    assert isinstance(failure, Failure) and str(failure).count("photo.png") == 1


@pytest.mark.parametrize("content", ["", "[]", json.dumps(feed([]))])
def test_a_file_with_nothing_in_it_says_so(content):
    assert [type(found) for found in read(content)] == [Failure]


def test_a_page_past_the_limit_on_tags_is_refused_though_it_has_markup(monkeypatch):
    monkeypatch.setattr(limits, "PAGE_TAGS", limits.Limit(50, "too many tags", ""))
    content = page("<i>x</i>" * 60, markup=claim_review(CHECKS[0]))
    (failure,) = read(content, "a.html")
    assert "too many tags" in str(failure)


TOLL, LINK = "The toll on the Dunmarsh road has doubled", "https://checks.example/toll"
GOOGLES = {
    "text": TOLL,
    "claimDate": "2026-01-09T00:00:00Z",
    "claimReview": [
        {
            "publisher": {"name": "Demo Checks", "site": "checks.example"},
            "url": LINK,
            "reviewDate": "2026-04-02T00:00:00Z",
            "textualRating": "False",
        }
    ],
}


@pytest.mark.parametrize(
    ("name", "content", "more"),
    [
        ("google.jsonl", json_lines([GOOGLES]), {}),
        ("google.json", json.dumps({"claims": [GOOGLES], "nextPageToken": "a"}, indent=1), {}),
        (
            "google.csv",
            "text,claimDate,claimReview.0.publisher.name,claimReview.0.url,claimReview.0.reviewDate,"
            f"claimReview.0.textualRating\n{TOLL},2026-01-09,Demo Checks,{LINK},2026-04-02,False",
            {},
        ),
        (
            "columns.tsv",
            "URL\tAuthor\tdatePublished\tclaimReviewed\treviewBody\tratingValue\talternateName\n"
            f"{LINK}\tDemo Checks\t2026-04-02\t{TOLL}\tIt is the same.\t1\tFalse",
            {"text": "It is the same."},
        ),
        (
            "meedan.csv",
            "Claim,Item page URL,Status,Created by,Submitted at,Report Published at\n"
            f"{TOLL},{LINK},False,Demo Ann,2026-01-09 08:00:00,2026-04-02 11:30:00",
            {"publisher": None},
        ),
        (
            "feed.csv",
            "Fact-check title,Fact-check summary,Fact-check URL,Tags,Workspace,Updated at,Rating\n"
            f"{TOLL},It is the same.,{LINK},,Demo Checks,1775120000,False",
            {"text": "It is the same."},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 14 else "",
)
def test_other_tools_checks_keep_their_ratings(name, content, more):
    about = {"rating": "False", "url": LINK, "date": "2026-04-02", "publisher": "Demo Checks"}
    assert read(content, name) == [Item(claim=TOLL, **about | more)]


@pytest.mark.parametrize("ratings", [["True", "pants-fire"], ["Rot", "Grün", "Rot", "Grün"]])
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_checks_with_no_rating_ask_about_a_column_of_few_values(name, ratings):
    rows = [{"claim": f"{TOLL} {at} times", "Our view": own} for at, own in enumerate(ratings)]
    lines = ["claim,Our view", *(",".join(row.values()) for row in rows)]
    content = "\n".join(lines) if name == "a.csv" else json_lines(rows)
    (failure,) = read(content, name)
    assert '--column "rating=Our view"' in str(failure)
    assert [own.rating for own in read(content, name, columns={"rating": "Our view"})] == ratings
    assert len(read(content, name, columns={"rating": ""})) == len(rows)


def test_rated_texts_are_never_taken_for_articles():
    for row in ({"text": TOLL, "rating": "False"}, {"text": TOLL, "finding": "False"}):
        (failure,) = read(json_lines([row, row]))
        assert "claim=NAME" in str(failure)
    assert read(json_lines([{"id": "a.txt", "text": STANDS}])) == [Item(id="a.txt", text=STANDS)]


def test_a_tables_dates_are_settled_by_its_other_rows_or_asked():
    def dates(*written, **options):
        rows = "".join(f"{TOLL},False,{own}\n" for own in written)
        found = read(f"claim,rating,date\n{rows}", "a.csv", **options)
        return [own.date if isinstance(own, Item) else str(own) for own in found]

    assert dates("02/04/2024", "21/03/2024", "May 2019") == ["2024-04-02", "2024-03-21", "May 2019"]
    (question,) = dates("2024-01-01", "02/04/2024")
    assert "--date-order" in question and dates("02/04/2024", date_order="mdy") == ["2024-02-04"]
