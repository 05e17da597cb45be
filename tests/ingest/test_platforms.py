import io
import json
import zipfile

import pytest

from rumorcore import read
from tests.support import exports
from tests.support.cases import START, imported, parents_of
from tests.support.exports import TEXTS, TWEET_IDS, at_uri, status, tweet_v1, tweet_v2, user_v2


def lines(records):
    return "\n".join(map(json.dumps, records))


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, value in files.items():
            archive.writestr(name, json.dumps(value))
    return content.getvalue()


SHAPES = {
    "getPostThread": ("bluesky", [exports.bluesky()]),
    "getPostThreadV2": ("bluesky", [exports.bluesky_flat()]),
    "listing": ("reddit", [exports.reddit()]),
    "dump": ("reddit", [lines(exports.reddit_rows())]),
    "status and context": ("mastodon", [status(0), exports.context()]),
    "both in one": ("mastodon", [{"status": status(0), "context": exports.context()}]),
    "v2 page": ("twitter", [exports.page_v2()]),
    "v2 flattened": ("twitter", [lines(tweet_v2(at, author=user_v2(at)) for at in range(3))]),
    "v1.1": ("twitter", [{"statuses": [tweet_v1(at) for at in range(3)]}]),
    "web": ("twitter", [exports.web_response()]),
    "zeeschuimer": ("twitter", [lines({"id": n, "data": exports.web_tweet(n)} for n in range(3))]),
    "pheme zip": ("twitter", [zipped(exports.thread_folder())]),
    "minet": (
        "twitter",
        [exports.table("id,to_tweetid,text,user_screen_name,timestamp_utc,to_userid")],
    ),
    "twarc-csv": (
        "twitter",
        [
            exports.table(
                "id,referenced_tweets.replied_to.id,text,author_id,created_at,conversation_id"
            )
        ],
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_thread(shape):
    platform, files = SHAPES[shape]
    (cascade,), _ = imported(*files)
    assert cascade.platform == platform
    assert tuple(post.text for post in cascade.posts) == TEXTS
    assert cascade.depths() == [0, 1, 2]
    assert [name[:5] for name in cascade.account_names().values()] == ["demo0", "demo1", "demo2"]
    assert cascade.source.time == START
    assert imported(cascade.to_json())[0] == [cascade]


def test_a_pheme_folder_gives_its_label_and_event(tmp_path):
    for name, value in exports.thread_folder().items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(json.dumps(value))
    (cascade,) = read(tmp_path)
    assert (cascade.label, cascade.event, cascade.size) == ("false", "storm", 3)


def test_a_blocked_post_above_the_requested_one_is_a_stand_in():
    blocked = {"uri": at_uri(0), "blocked": True}
    parent = {"post": exports.bluesky_post(1), "parent": blocked}
    (cascade,), report = imported({"thread": {"post": exports.bluesky_post(2), "parent": parent}})
    assert cascade.source.missing
    assert (cascade.depths(), report.posts, report.orphans) == ([0, 1, 2], 2, 1)


def test_what_the_source_quotes_links_and_shows_is_read_with_it():
    quoted = {"record": {"uri": at_uri(9), "value": {"text": "Quoted words"}}}
    media = {"images": [{"alt": "A fallen bridge"}]}
    (cascade,), _ = imported(exports.bluesky(embed={"record": quoted, "media": media}))
    assert cascade.text == f"{TEXTS[0]}\nQuoted words\nA fallen bridge"
    assert cascade.source.url == "https://bsky.app/profile/demo0.example/post/3kdemokey0000"


def test_replies_beyond_the_file_are_counted():
    (cascade,), report = imported(exports.bluesky(replyCount=8))
    assert cascade.unseen_replies == 7
    assert "Further replies that the platform says exist: 7." in report.lines()


def test_deleted_reddit_comments_are_ordinary_posts_of_no_account():
    source, *comments = exports.reddit_rows()
    deleted = [row | {"author": "[deleted]", "body": "[deleted]"} for row in comments]
    (cascade,), _ = imported(lines([source, *deleted]))
    assert [(post.missing, post.user) for post in cascade.posts[1:]] == [(False, None)] * 2


def test_a_context_alone_has_a_stand_in_for_its_source():
    (cascade,), _ = imported(exports.context())
    assert parents_of(cascade) == {"100": None, "101": "100", "102": "101"}
    assert cascade.source.missing


def test_a_mastodon_link_split_over_spans_is_whole():
    link = '<a href="#"><span>https://</span><span>news.example/a</span><span>b</span></a>'
    (cascade,), _ = imported(status(0, content=f"<p>See<br>{link}</p>"))
    assert cascade.text == "See\nhttps://news.example/ab"


def test_a_retweet_is_set_aside_and_what_it_repeats_is_kept():
    retweet = tweet_v1(1, id_str="77", in_reply_to_status_id_str=None, retweeted_status=tweet_v1(0))
    (cascade,), report = imported([retweet])
    assert (list(parents_of(cascade)), report.set_aside) == ([TWEET_IDS[0]], {"Retweets": 1})
    assert cascade.source.reposted_by == ["1"]


def test_many_conversations_become_many_cascades():
    other = tweet_v2(0, id="5", conversation_id="5", text="Something else")
    cascades, _ = imported({"data": [tweet_v2(1), other, tweet_v2(0)]})
    assert sorted(cascade.size for cascade in cascades) == [1, 2]


@pytest.mark.parametrize("step", [1, -1])
def test_of_differing_copies_the_longest_text_wins(step):
    (cascade,), report = imported([tweet_v1(0, full_text="The bri…"), tweet_v1(0)][::step])
    assert (cascade.text, report.duplicates, report.differing) == (TEXTS[0], 1, 1)
