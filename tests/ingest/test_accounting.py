"""However some threads are written down, every record is kept, merged or set aside by name."""

import csv
import io
import json
import zipfile
from collections import defaultdict
from typing import NamedTuple

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rumorcore.ingest import Failure, Import
from rumorcore.ingest.thread_builder import ThreadBuilder
from tests.support.cases import imported, upload


class Said(NamedTuple):
    thread: int
    number: int
    """Within its thread. The source is 0."""
    parent: int | None
    text: str

    def name(self, number):
        return (
            None if number is None else str(2_020_000_000_000_000_001 + 100 * self.thread + number)
        )

    @property
    def ids(self):
        return self.name(self.number), self.name(self.parent)


class Written(NamedTuple):
    content: object
    copies: int = 0
    set_aside: int = 0


@st.composite
def forests(draw):
    posts = []
    for thread in range(draw(st.integers(1, 4))):
        for number in range(draw(st.integers(2, 6))):
            parent = draw(st.integers(0, number - 1)) if number else None
            awkward = draw(st.text('ab ,;"\t\né', max_size=5))
            posts.append(Said(thread, number, parent, f"Post {thread}.{number} {awkward}!"))
    return posts


def as_csv(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header.split(), *rows])
    return text.getvalue()


def by_thread(posts):
    threads = defaultdict(list)
    for post in posts:
        threads[post.thread].append(post)
    return threads.values()


def numbered_rows(posts):
    return [(p.number + 1, None if p.parent is None else p.parent + 1, p.text) for p in posts]


def table_with_copies(posts, chance):
    rows = [(*post.ids, post.text) for post in posts]
    copies = chance.sample(rows, chance.randint(0, len(rows)))
    rows += copies
    chance.shuffle(rows)
    return Written(as_csv("id parent text", rows), len(copies))


def ids_that_restart(posts, chance):
    return Written(as_csv("id parent text", numbered_rows(posts)))


def ids_within_named_threads(posts, chance):
    rows = [(f"story {p.thread}", *row) for p, row in zip(posts, numbered_rows(posts), strict=True)]
    chance.shuffle(rows)
    return Written(as_csv("thread id parent text", rows))


def comments_keyed_by_post(posts, chance):
    rows = [(f"p{post.thread}x", post.text) for post in posts]
    chance.shuffle(rows)
    return Written(as_csv("post_id comment_text", rows))


def tweets_with_retweets(posts, chance):
    tweets = [
        dict(zip(("id_str", "in_reply_to_status_id_str", "text"), (*p.ids, p.text), strict=True))
        for p in posts
    ]
    retweets = [
        {"id_str": str(at), "text": "RT", "retweeted_status": tweet}
        for at, tweet in enumerate(chance.sample(tweets, 2), 1)
    ]
    lines = [*tweets, *retweets, chance.choice(tweets)]
    chance.shuffle(lines)
    return Written("\n".join(map(json.dumps, lines)), 1, 2)


def nested_lists(posts, chance):
    key = chance.choice(["replies", "comments", "children"])

    def nest(post):
        replies = [p for p in posts if (p.thread, p.parent) == (post.thread, post.number)]
        return {"text": post.text, key: [nest(reply) for reply in replies]}

    return Written([nest(post) for post in posts if post.parent is None])


def chat_with_notices(posts, chance):
    about = {"type": "message", "date": "2026-03-01T09:00:00"}
    messages = [
        about | {"id": p.ids[0], "reply_to_message_id": p.ids[1], "text": p.text} for p in posts
    ]
    messages.insert(chance.randint(0, len(posts)), about | {"id": 1, "type": "service"})
    return Written({"id": 7, "type": "private_group", "messages": messages}, 0, 1)


def a_sheet_a_thread(posts, chance):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for thread in by_thread(posts):
        sheet = book.create_sheet()
        for row in [("id", "parent", "text"), *numbered_rows(thread)]:
            sheet.append(row)
    book.save(content)
    return Written(content.getvalue())


def a_file_a_thread(posts, chance):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for at, thread in enumerate(by_thread(posts)):
            archive.writestr(f"{at}.csv", as_csv("id parent text", numbered_rows(thread)))
    return Written(content.getvalue())


@pytest.mark.parametrize(
    "write",
    [
        table_with_copies,
        ids_that_restart,
        ids_within_named_threads,
        comments_keyed_by_post,
        tweets_with_retweets,
        nested_lists,
        chat_with_notices,
        a_sheet_a_thread,
        a_file_a_thread,
    ],
)
@settings(max_examples=25)
@given(posts=forests(), chance=st.randoms())
def test_every_post_comes_out_once_in_its_own_thread(write, posts, chance):
    written = write(posts, chance)
    cascades, report = imported(written.content)
    found = [sorted(p.text for p in cascade.posts if not p.missing) for cascade in cascades]
    assert sorted(found) == sorted(sorted(p.text for p in thread) for thread in by_thread(posts))
    assert (report.posts, report.duplicates) == (len(posts), written.copies)
    assert report.set_aside.total() == written.set_aside
    assert report.records == len(posts) + written.copies + written.set_aside


COLUMNS = ("id", "post_id", "comment_id", "parent_id", "thread", "link_id", "author", "label")


@settings(max_examples=200)
@given(st.lists(st.sampled_from(COLUMNS), max_size=4, unique=True), st.data())
def test_whatever_its_ids_no_row_of_a_table_goes_missing_in_silence(header, data):
    cell = st.sampled_from(["", "1", "2", "3", "aa11", "bb22"])
    rows = data.draw(st.lists(st.tuples(*[cell] * len(header)), min_size=1, max_size=8))
    texts = [f"Words number {at}" for at in range(len(rows))]
    cells = [(text, *row) for text, row in zip(texts, rows, strict=True)]
    items, _ = imported(upload(as_csv(" ".join(["text", *header]), cells), "table.csv"))
    if not any(isinstance(item, Failure) for item in items):
        assert sorted(p.text for case in items for p in case.posts if not p.missing) == texts


def test_the_importer_notices_a_parser_that_drops_a_row(monkeypatch):
    add = ThreadBuilder.add
    monkeypatch.setattr(
        ThreadBuilder, "add", lambda self, post, **rest: post.id == "2" or add(self, post, **rest)
    )
    with pytest.raises(AssertionError, match="unaccounted"):
        list(Import([upload("id,parent,text\n1,,It fell\n2,1,No\n")]))
