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
from tests.support.checks import CHECKS, STANDS, claim_review, feed, json_lines, page

ITEMS = [Item(**check) for check in CHECKS]


def read(content, name="checks.json", **options):
    content = content if isinstance(content, bytes) else content.encode()
    return list(read_items(Upload(name, content), Options(**options)))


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


@pytest.mark.parametrize("bad", ['{"title": "No claim"}', '{"claim": "Cut', '{"claim": [1]}', "7"])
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
