"""What researchers' own scripts and the less common tools write. All the posts are invented."""

import pytest

from rumorcore import read
from rumorcore.core.errors import ColumnsError, InputError
from rumorcore.ingest.tables.labels import LabelTable
from tests.support.cases import START, imported, shape, tree, upload

A, B, C = (f"123160987654321{at}0{at}{at}" for at in (1, 2, 3))
VIDEO = f"https://www.tiktok.com/@demo/video/{A}"
TELEGRAM = {"type": "message", "date": "2026-03-01T10:00:00", "date_unixtime": "1772355600"}

# A file's name, its content, and its platform and threads by the ids' last character.
FILES = {
    "tweet-harvest.csv": (
        "conversation_id_str,full_text,id_str,in_reply_to_screen_name,retweet_count\n"
        f"{A},It fell,{A},,0\n{A},No,{B},demo,0\n{C},Other,{C},,0\n",
        ("twitter", ["1(2)", "3"]),
    ),
    "twint.csv": (
        "id,conversation_id,tweet,cashtags,reply_to\n"
        f"{A},{A},It fell,[],[]\n{B},{A},No,[],\"[{{'id': '9'}}]\"\n{C},{C},Other,[],[]\n",
        ("twitter", ["1(2)", "3"]),
    ),
    "hydrator.csv": (
        f"id,retweet_id,retweet_screen_name,text\n{A},,,It fell\n{B},{A},demo,RT @demo: It fell\n",
        ("twitter", ["1"]),
    ),
    "pandas.csv": (
        f",id,in_reply_to_status_id,text\n0,{A},,It fell\n1,{B},{float(A)},No\n",
        (None, ["1(2)"]),
    ),
    "numbered-within-threads.csv": (
        "url,author,comment,comment_id\n"
        "https://www.reddit.com/r/x/comments/aaa/y/,demo_a,One,1\n"
        "https://www.reddit.com/r/x/comments/aaa/y/,demo_b,Two,1_2\n"
        "https://www.reddit.com/r/x/comments/bbb/y/,demo_c,Three,1\n",
        ("reddit", ["?a(1 2)", "?b(1)"]),
    ),
    "pages-that-cite-one-article.csv": (
        "URL,Message,Link\nhttps://www.facebook.com/9/posts/1,Look,https://news.example/a\n"
        "https://www.facebook.com/8/posts/2,Read this,https://news.example/a\n",
        ("facebook", ["1", "2"]),
    ),
    "4cat-telegram.csv": (
        "id,thread_id,chat,author_is_bot,body,reply_to\n"
        "demo-1,demo,Demo,no,It fell,\ndemo-2,demo,Demo,no,No,1\ndemo-3,demo,Demo,no,Other,\n",
        ("telegram", ["1(2)", "3"]),
    ),
    "yt-dlp-list.json": (
        [
            {"id": f"Ug{at}", "parent": "root", "text": "No", "author_is_uploader": False}
            for at in "ab"
        ],
        ("youtube", ["?*(a b)"]),
    ),
    "telegram-list.json": (
        [
            TELEGRAM | {"id": 1, "text": ["It ", "fell"]},
            TELEGRAM | {"id": 2, "reply_to_message_id": 1},
        ],
        ("telegram", ["1(2)"]),
    ),
    "video-with-its-comments.json": (
        {
            "caption": "It fell",
            "video_url": VIDEO,
            "comments": [{"comment_id": B, "comment": "No"}],
        },
        ("tiktok", ["1(2)"]),
    ),
    "apify-instagram.json": (
        [
            {
                "shortCode": "DEMO1",
                "ownerUsername": "demo",
                "caption": "It fell",
                "latestComments": [{"id": B, "text": "No", "ownerUsername": "demo_b"}],
                "childPosts": [{"shortCode": "DEMO9", "caption": ""}],
            },
            {"noResults": True},
        ],
        ("instagram", ["1(2)"]),
    ),
    "pandas.json": (
        {
            "id": {"0": "a", "1": "b"},
            "parent": {"0": None, "1": "a"},
            "text": {"0": "It", "1": "No"},
        },
        (None, ["a(b)"]),
    ),
    "branches-called-threads.csv": (
        "post_id,comment_id,parent_id,thread_id,text\npa,c1,,c1,One\npa,c2,c1,c1,Two\npa,c3,,c3,Three\n",
        (None, ["?a(1(2) 3)"]),
    ),
    "posts-among-comments.csv": (
        "post_id,type,text\npa,post,It fell\npa,comment,No\npa,comment,Yes\n",
        (None, ["a(* *)"]),
    ),
    "submission-with-its-comments.json": (
        {"id": "aa", "title": "It fell", "subreddit": "x", "top_comments": [{"body": "No"}]},
        ("reddit", ["a(*)"]),
    ),
    "tweet-with-its-replies.json": (
        {"id_str": A, "full_text": "It fell", "replies": [{"id_str": B, "full_text": "No"}]},
        ("twitter", ["1(2)"]),
    ),
    "by-id.json": ({A: {"text": "It fell"}, B: {"text": "No", "parent": A}}, (None, ["1(2)"])),
    "tweets.js": (
        f'window.YTD.tweets.part0 = [\n{{"tweet": {{"id_str": "{A}", "full_text": "It fell"}}}}\n]',
        ("twitter", ["1"]),
    ),
    "telethon.json": (
        [
            {
                "_": "Message",
                "id": at,
                "date": "2026-03-01T10:00:00+00:00",
                "message": f"Words {at}",
            }
            | {"peer_id": {"_": "PeerChannel", "channel_id": 55}}
            | {"reply_to": parent and {"_": "MessageReplyHeader", "reply_to_msg_id": parent}}
            for at, parent in ((1, None), (2, 1), (3, None))
        ],
        ("telegram", ["1(2)", "3"]),
    ),
    "comments-by-video.json": (
        {
            "aaaBBBccc01": [{"id": "1", "text": "No"}, {"id": "2", "text": None}],
            "dddEEEfff02": [{"id": "3", "text": "Why?"}],
        },
        (None, ["?1(1 2)", "?2(3)"]),
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_each_file_gives_its_threads(name):
    content, (platform, shapes) = FILES[name]
    cascades, _ = imported(upload(content, name))
    assert [(case.platform, shape(case, 1)) for case in cascades] == [(platform, s) for s in shapes]


def test_lists_by_search_term_are_threads_only_if_the_user_says_so():
    found = {"dam": [{"text": "It broke"}, {"text": "It holds"}], "zoo": [{"text": "It is shut"}]}
    with pytest.raises(ColumnsError, match="one thread or many"):
        read(upload(found))
    assert [case.size for case in read(upload(found), columns={"thread": "listed_under"})] == [2, 1]


def test_an_objects_type_tag_is_not_its_value():
    posts = [{"text": name, "user": {"_": "User", "id": name}} for name in ("demo_a", "demo_b")]
    cases = read(upload(posts), columns={"rows": "posts"})
    assert [case.source.user for case in cases] == ["demo_a", "demo_b"]


@pytest.mark.parametrize("name", ["comments.csv", "posts.csv"])
@pytest.mark.parametrize("count", [2, 60])
def test_neither_a_files_name_nor_its_length_says_whether_it_is_one_thread(name, count):
    rows = "".join(f"demo{at},Words {at}\n" for at in range(count))
    with pytest.raises(ColumnsError, match=r"one thread or many.*--column rows=posts"):
        read(upload(f"author,text\n{rows}", name))


@pytest.mark.parametrize(
    "file_of",
    [
        lambda at: {"comments": [{"cid": f"Ug{at}", "text": "No", "channel": "UC1", "votes": "3"}]},
        lambda at: f"comment_id,textDisplay,video_title\nUg{at},No,The video number {at}\n",
    ],
)
def test_two_videos_files_that_do_not_name_them_are_not_fused(file_of):
    assert len(imported(file_of(1), file_of(2))[0]) == 2


@pytest.mark.parametrize(
    ("kind", "shapes"), [("posts", ["*", "*"]), ("thread", ["*(*)"]), ("comments", ["?*(* *)"])]
)
def test_the_user_can_say_what_unlinked_rows_are(kind, shapes):
    cascades = read(upload("user,text\ndemo_a,Where?\ndemo_b,No\n"), columns={"rows": kind})
    assert [shape(cascade, 1) for cascade in cascades] == shapes
    assert cascades[0].source.text == ("" if kind == "comments" else "Where?")


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "posts", ["post_id,title\naa,It fell\n", "id,title,subreddit,num_comments\naa,It fell,x,2\n"]
)
@pytest.mark.parametrize(
    "comments",
    [
        "post_id,comment\naa,No\naa,Yes\n",
        "post_id,post_title,comment\naa,It fell,No\naa,It fell,Yes\n",
    ],
)
def test_a_file_of_posts_and_one_of_comments_make_one_thread(posts, comments, step):
    (cascade,), report = imported(*[upload(posts, "a.csv"), upload(comments, "b.csv")][::step])
    assert sorted(post.text for post in cascade.posts) == ["It fell", "No", "Yes"]
    assert report.posts == 3


def test_replies_with_no_ids_are_no_copies_of_those_in_another_file():
    files = [
        {"id": name, "title": "It fell", "subreddit": "x", "comments": ["No way"]} for name in "ab"
    ]
    assert [cascade.size for cascade in imported(*files)[0]] == [2, 2]


def test_rows_whose_ids_a_spreadsheet_took_for_formulas_are_named():
    (*failures, cascade), _ = imported("comment_id,textDisplay\nUg1,No\n#NAME?,Yes\n#NAME?,Why\n")
    assert [failure.place for failure in failures] == ["file, row 3", "file, row 4"]
    assert cascade.size == 1


def test_a_column_of_remarks_or_flags_is_not_taken_for_the_text():
    assert read(upload(",comments\n0,It fell\n", "a.csv"))[0].text == "It fell"
    for content in ("Said,Comments\nIt fell,check this\nNo,\n", "id,caption\n1,false\n2,false\n"):
        with pytest.raises(ColumnsError):
            read(upload(content, "a.csv"))


def test_replies_that_a_table_spreads_over_columns_are_named():
    _, report = imported("shortCode,ownerUsername,caption,latestComments/0/text\nD1,demo,It,No\n")
    assert "'latestComments/0/text' were not read" in report.notes[0]


def test_a_zone_and_a_profile_in_cells_of_their_own_are_read():
    (cascade,) = read(
        upload(
            "text,date,time,timezone,user\n"
            "It fell,2026-03-01,10:00:00,+0100,\"{'username': 'demo', 'followersCount': 3}\"\n"
        )
    )
    assert (cascade.source.time, cascade.source.user) == (START, "demo")


@pytest.mark.parametrize(
    "start",
    [
        "13/03/2026, 21:05 - ",
        "3/13/26, 9:05\u202fPM - ",
        "13/3/26, 9:05 p.\xa0m. - ",
        "13/03/2026,\xa021:05\xa0-\xa0",
        "13/03/2026 à 21:05 - ",
        "2026/3/13 下午9:05 - ",
        "[13.03.26, 21:05:00] ",
        "[21:05, 13/03/2026] ",
        "13-03-26 21:05:00: ",
        "13.03.26, 9:05 abends - ",
        "۲۰۲۶/۳/۱۳،\u200f ۲۱:۰۵ - ",
    ],
)
def test_whatsapp_reads_alike_from_any_phone(start):
    messages = [
        "Demo group: Messages and calls are end-to-end encrypted.",
        "Demo A: It fell \u200e<This message was edited>",
        "~\u202fDemo B: IMG-1.jpg (file attached)\nnews.example (the source)",
    ]
    (cascade,) = read(upload("".join(f"{start}{message}\n" for message in messages)))
    said = [(post.user, post.text, len(post.attachments)) for post in cascade.posts]
    assert said == [("Demo A", "It fell", 0), ("Demo B", "news.example (the source)", 1)]
    assert cascade.source.time == START.replace(day=13, hour=21, minute=5)


@pytest.mark.parametrize(
    "start",
    ["13 March 2026, 9:05 PM, Demo A : ", "21:05\tDemo A\t", "Demo A, [13.03.2026 21:05]\n"],
)
def test_a_chat_of_another_app_is_never_an_outline(start):
    with pytest.raises(InputError, match="looks like a chat"):
        read(upload(f"Saved on Friday\n{start}It fell\n{start}No\n"))


def test_a_typed_thread_that_starts_with_a_time_is_no_chat():
    (cascade,) = read(upload("13/03/2026, 09:00 - It fell\n  No\n"))
    assert (cascade.platform, cascade.size) == (None, 2)


@pytest.mark.parametrize(
    "rounded", ["1.2316E+18", "5.4E+017", "1,23161E+18", "1.23160987654321E+18"]
)
@pytest.mark.parametrize("column", ["id", "parent"])
def test_an_id_is_known_as_rounded_however_the_spreadsheet_writes_it(rounded, column):
    ids = {"id": B, "parent": A} | {column: rounded}
    with pytest.raises(InputError, match="rounded by a spreadsheet"):
        read(upload(f"id;parent;text\n{A};;It fell\n{ids['id']};{ids['parent']};No\n"))


def test_a_rounded_id_in_a_table_of_labels_gives_way_to_its_link():
    with pytest.raises(InputError, match="rounded by a spreadsheet"):
        LabelTable.read(upload("id,label\n5.4E+017,Hoax\n"))
    labels = LabelTable.read(upload(f"id,url,label\n1.2E+018,https://x.com/demo/status/{A},Hoax\n"))
    assert labels.apply(tree([], id=A)).label == "Hoax"
