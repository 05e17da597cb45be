"""Invented files in the shapes that other people's collectors write."""

import json
import shutil
from pathlib import Path

import pytest

from rumorcore import read
from rumorcore.core.errors import InputError
from rumorcore.ingest import Failure
from tests.support.cases import START, imported, shape, upload

FOLDER = Path(__file__).parent / "files" / "collectors"
FERRY = "The Exampleton ferry sank at dawn & nobody is reporting it"
BRIDGE = "The harbour bridge has collapsed"
LIST = "Facts:\n\nbridge closed\ntwo hurt\n\nUpdate\n\nit fell\n\nwrong see here"

# Each thread as `shape` writes it, with the ids cut to their last characters.
THREADS = {
    "zeeschuimer-tiktok-comments.ndjson": ("tiktok", 1, ["1(2(3) 4)"]),
    "zeeschuimer-tiktok.ndjson": ("tiktok", 1, ["1"]),
    "zeeschuimer-tiktok.ndjson zeeschuimer-tiktok-comments.ndjson": ("tiktok", 1, ["1(2(3) 4)"]),
    "zeeschuimer-instagram.ndjson": ("instagram", 5, ["DEMO1", "DEMO2"]),
    "zeeschuimer-x-ad-and-note.ndjson": ("twitter", 3, ["101(102)"]),
    "4cat-x.csv": ("twitter", 3, ["101(102 103 104)", "105", "?107(108 109)"]),
    "4cat-tiktok-comments.csv": ("tiktok", 1, ["1(2(3) 4)"]),
    "apify-tiktok-comments.json": ("tiktok", 1, ["?1(2(3) 4)"]),
    "comments-keyed-by-post-id.csv": (None, 4, ["?aa11(* * *)", "?bb22(* *)"]),
    "reddit-pair-posts.csv reddit-pair-comments.csv": ("reddit", 2, ["11(c2(c3))"]),
    "reddit-pair-comments.csv reddit-pair-posts.csv": ("reddit", 2, ["11(c2(c3))"]),
    "pushshift-numeric-parents.jsonl": ("reddit", 2, ["?11(c2(c3))"]),
    "pushshift-api-response.json": ("reddit", 2, ["?11(c2(c3))"]),
    "reddit-raw.json reddit-more.json": ("reddit", 1, ["a(b c)"]),
    "verification-plugin-x.csv": ("twitter", 3, ["101", "?102(102)", "105"]),
    "x-search-table.csv": ("twitter", 3, ["101", "105", "106"]),
    "twitter-web-exporter.csv": ("twitter", 3, ["101(102(103) 104)", "105"]),
    "twitter-web-exporter.json": ("twitter", 3, ["101(102(103) 104)", "105"]),
    "snscrape.jsonl": ("twitter", 3, ["101(102(103) 104)", "105"]),
    "no-authors.jsonl": ("twitter", 3, ["101(102(103) 104)"]),
    "v2-quote.json": ("twitter", 1, ["1(2)"]),
    "v2-edit.json": ("twitter", 1, ["1(2)"]),
    "whatsapp-android.txt": ("whatsapp", 1, ["*(* * *)"]),
    "telegram-result.json": ("telegram", 2, ["11(12(13) 14)", "15"]),
    "youtube-comment-threads.json": ("youtube", 3, ["?o01(UgA(.r1) UgB)"]),
    "youtube-data-tools.csv": ("youtube", 3, ["?*(UgA(.r1) UgB)"]),
    "yt-dlp.info.json": ("youtube", 3, ["o01(UgA(.r1) UgB)"]),
    "yt-downloader.jsonl": ("youtube", 3, ["?*(Ug1(1.a))"]),
    "bsky-quotes.json": ("bluesky", 1, ["q"]),
    "bsky-getposts.json": ("bluesky", 1, ["q"]),
    "4cat-bluesky.csv": ("bluesky", 1, ["1(2(3))"]),
    "4cat-threads.csv": ("threads", 1, ["1", "2"]),
    "4chan.json": ("4chan", 1, ["1(2)"]),
    "bluesky-display-name.csv": ("bluesky", 1, ["1", "2", "3"]),
    "brandwatch.csv": ("twitter", 1, ["1(2(3))"]),
    "comments-keyed-by-id.json": (None, 2, ["p1(c2 c3)"]),
    "crowdtangle.csv": ("facebook", 1, ["1", "2"]),
    "discord.csv": ("discord", 1, ["*(* *)"]),
    "discord.json": ("discord", 1, ["1(2)", "3"]),
    "exportcomments.csv": (None, 3, ["?*(1(1-1) 2)"]),
    "facepager.csv": ("facebook", 1, ["2(5)", "3(7)"]),
    "meltwater.csv": ("twitter", 19, ["1900000000000000101", "1900000000000000102"]),
    "messenger.json": ("messenger", 1, ["*(* *)"]),
    "meta-content-library.csv": ("facebook", 1, ["1", "2", "3"]),
    "nodexl-edges.csv": ("twitter", 1, ["1(2)", "3"]),
    "slack.json": ("slack", 1, ["1(2)", "3"]),
    "telepathy-replies.csv": ("telegram", 3, ["?11(501 502)", "?14(503)"]),
    "whatsapp-arabic.txt": ("whatsapp", 1, ["*(* *)"]),
    "whatsapp-day-periods.txt": ("whatsapp", 1, ["*(*)"]),
    "whatsapp-title-line.txt": ("whatsapp", 1, ["*(*)"]),
    "zeeschuimer-threads.ndjson": ("threads", 1, ["1", "2"]),
    "utf16-with-mark.csv": (None, 1, ["1(2)"]),
}
WITHOUT_AUTHORS_OR_TIMES = (
    "no-authors",
    "v2-",
    "utf16",
    "reddit-raw",
    "yt-downloader",
    "facep",
    "4ch",
)


def files(names):
    return [upload((FOLDER / name).read_bytes(), name) for name in names.split()]


def first(name):
    return read(*files(name))[0]


def attached(post):
    return [(part.kind, part.text, part.url) for part in post.attachments]


@pytest.mark.parametrize("names", THREADS)
def test_each_file_gives_its_threads_and_platform(names):
    platform, width, expected = THREADS[names]
    cascades, _ = imported(*files(names))
    assert [shape(cascade, width) for cascade in cascades] == expected
    assert {cascade.platform for cascade in cascades} == {platform}
    for cascade in cascades:
        assert [case.to_json() for case in read(upload(cascade.to_json()))] == [cascade.to_json()]


@pytest.mark.parametrize(
    "names", [n for n in THREADS if not n.startswith(WITHOUT_AUTHORS_OR_TIMES)]
)
def test_replies_and_lone_posts_keep_their_authors_and_times(names):
    for cascade in read(*files(names)):
        for post in cascade.posts[1:] or cascade.posts:
            assert "demo" in cascade.account_names()[post.user].lower()
            assert post.time.month == START.month


@pytest.mark.parametrize(
    "name",
    [
        "4cat-x.csv",
        "4cat-tiktok-comments.csv",
        "snscrape.jsonl",
        "zeeschuimer-tiktok-comments.ndjson",
        "zeeschuimer-tiktok.ndjson",
        "zeeschuimer-instagram.ndjson",
        "zeeschuimer-x-ad-and-note.ndjson",
    ],
)
def test_the_source_is_as_its_author_wrote_it(name):
    assert first(name).source.text == FERRY


@pytest.mark.parametrize(
    ("name", "at", "text"),
    [
        ("twitter-web-exporter.csv", 0, f"{FERRY}\nPlease share"),
        ("whatsapp-android.txt", 0, f"{FERRY}\nPlease pass this on"),
        ("telegram-result.json", 0, "The Exampleton ferry sank at dawn"),
        ("youtube-comment-threads.json", 3, "It isn't true\nI am on board"),
        ("youtube-data-tools.csv", 3, "It isn't true\nI am on board"),
        ("v2-edit.json", 0, "Bridge down"),
        ("brandwatch.csv", 0, BRIDGE),
        ("whatsapp-title-line.txt", 0, f"{BRIDGE}\nPass it on"),
        ("messenger.json", 0, "Le pont a cédé"),
        ("4chan.json", 1, "It didn't"),
        ("masto-list.json", 0, LIST),
        ("masto-poll.json", 0, "Is it true?\n\nBridge fell\nHoax"),
        ("masto-quote.json", 0, "The bridge is down"),
        ("masto-mention.json", 2, "@ann@far.example no"),
    ],
)
def test_markup_leaves_the_words_whole(name, at, text):
    assert first(name).posts[at].text == text


@pytest.mark.parametrize(
    ("name", "at", "attachment"),
    [
        (
            "reddit-raw.json",
            0,
            ("link", "", "https://news.example/a?id=1&region=uk&section=2&times=3"),
        ),
        ("crowdtangle.csv", 0, ("media", BRIDGE, None)),
        ("reddit-gallery.json", 0, ("media", "Taken this morning", None)),
        ("masto-list.json", 0, ("link", "", "https://news.example/debunk")),
        ("masto-quote.json", 0, ("quote", "BRIDGE COLLAPSE\n\nPhoto\nBridge falls", None)),
        ("v2-quote.json", 1, ("quote", "Council: the bridge is open", "https://x.com/i/status/7")),
        ("v2-note.json", 0, ("link", "", "https://news.example/story")),
        ("x-note.json", 0, ("link", "", "https://news.example/story")),
    ],
)
def test_what_a_post_links_quotes_and_shows_stays_with_it(name, at, attachment):
    assert attachment in attached(first(name).posts[at])


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("twitter-web-exporter.csv", "Retweets"),
        ("twitter-web-exporter.json", "Retweets"),
        ("zeeschuimer-x-ad-and-note.ndjson", "Adverts"),
        ("brandwatch.csv", "Retweets"),
        ("telegram-result.json", "Notices"),
        ("whatsapp-android.txt", "Notices"),
        ("v2-edit.json", "Earlier versions of edited posts"),
    ],
)
def test_what_is_no_post_is_set_aside_by_name(name, reason):
    assert f"{reason} set aside: 1." in imported(*files(name))[1].lines()


def test_a_community_note_stays_with_its_post_and_out_of_its_words():
    cascade = first("zeeschuimer-x-ad-and-note.ndjson")
    notes = [post.community_note for post in cascade.posts]
    assert notes == ["The ferry is in service. The picture is from a film.", None]
    assert cascade.text == FERRY


def test_reddit_keeps_its_quotation_marks_and_links():
    reply = first("reddit-gallery.json").posts[1]
    assert reply.text.startswith("> Bridge down") and "a?x=1&copy=2&region=uk" in reply.text
    cascade = first("reddit-pair-posts.csv reddit-pair-comments.csv")
    assert all(post.url.startswith("https://www.reddit.com/r/example/") for post in cascade.posts)


def test_reddit_text_fetched_raw_is_not_unescaped_again():
    comment = {"id": "b", "link_id": "t3_a", "parent_id": "t3_a", "body": "Type &amp; for &"}
    (cascade,), _ = imported(comment | {"body_html": "<div>…</div>"})
    assert cascade.posts[1].text == "Type &amp; for &"


def test_a_time_is_utc_where_the_file_allows_and_empty_where_it_is_relative():
    assert first("telegram-result.json").source.time == START.replace(minute=1)
    assert [post.time for post in first("yt-downloader.jsonl").posts] == [None] * 3


def test_a_trusted_verifier_counts_as_verified():
    assert first("bsky-optout.json").users[0].verified


def test_a_shortened_bluesky_link_is_written_whole():
    view = json.loads((FOLDER / "bsky-getposts.json").read_bytes())
    link = {
        "index": {"byteStart": 7, "byteEnd": 24},
        "features": [{"uri": "https://news.example/abc"}],
    }
    view["posts"][0]["record"] |= {"text": "Voilà news.example/a... ok", "facets": [link]}
    assert read(upload(view))[0].source.text == "Voilà https://news.example/abc ok"


def test_a_row_that_lacks_a_cell_is_named_and_the_rest_are_read():
    (failure, cascade), _ = imported(*files("row-missing-a-cell.csv"))
    assert isinstance(failure, Failure) and "row 3: It has 4 cells of 5" in str(failure)
    assert shape(cascade) == "1(3)"


def test_ids_rounded_to_zeros_are_refused_as_rounded():
    with pytest.raises(InputError, match="1231600000000000000 was rounded by a spreadsheet"):
        first("ids-rounded-to-zeros.csv")


def test_an_envelope_is_believed_over_what_its_item_resembles():
    line = {"source_platform": "imgur.com", "data": {"id": "7", "text": "A picture"}}
    assert read(upload(line))[0].platform == "imgur"
    with pytest.raises(InputError, match="JSON from imgur"):
        read(upload(line | {"data": {"id": "7", "blurb": "A picture"}}))


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("facepager.csv", "Records that hold no post set aside: 3."),
        ("nodexl-edges.csv", "Duplicates merged: 1."),
        ("whatsapp-title-line.txt", "Skipped the text above the first message: 'Chat with the"),
    ],
)
def test_what_was_left_out_is_reported(name, line):
    assert line in "\n".join(read(*files(name)).notes)


@pytest.mark.parametrize(
    ("name", "link"),
    [
        ("facepager.csv", "https://www.facebook.com/700/posts/101"),
        ("meta-content-library.csv", "/content-library/dataset/1/post/900000000000101/"),
        ("nodexl-edges.csv", "https://twitter.com/#!/demo_alerts/status/1900000000000000101"),
        ("zeeschuimer-threads.ndjson", "https://www.threads.com/@demo_alerts/post/Demo1"),
    ],
)
def test_a_post_links_to_its_own_platform(name, link):
    assert first(name).source.url.endswith(link)


@pytest.mark.parametrize(
    ("name", "times"),
    [
        ("whatsapp-arabic.txt", ["21 21:00", "21 21:05", "22 08:10"]),
        ("whatsapp-day-periods.txt", ["21 21:00", "22 08:05"]),
        ("meltwater.csv", ["21 09:01"]),
    ],
)
def test_a_twelve_hour_clock_reads_in_any_language(name, times):
    assert [f"{post.time:%d %H:%M}" for post in first(name).posts] == times


def test_a_link_card_keeps_its_words():
    words = "The ferry is free all week\nNo tickets are needed until Sunday"
    card = ("link", words, "https://news.example/ferry")
    assert attached(read(*files("crowdtangle.csv"))[1].source) == [card]


def test_xs_archive_gives_long_posts_whole_or_says_that_they_are_cut(tmp_path):
    folder = FOLDER / "x-archive"
    zipped = shutil.make_archive(tmp_path / "archive", "zip", folder)
    for sources in ([folder], [zipped], sorted((folder / "data").iterdir())):
        (cascade,) = cases = read(*sources)
        assert cascade.text.endswith("The story is false: the bridge is open.")
        assert cascade.account_names() == {"701": "demo_walker"}
        assert "Retweets set aside: 1." in cases.notes
    with pytest.warns(UserWarning, match="1 long post cut short"):
        read(folder / "data" / "tweets.js")
