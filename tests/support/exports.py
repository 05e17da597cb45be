"""One invented thread in each platform's shape: a source, a reply, and a reply to that."""

TEXTS = ("The bridge is down & closed", "Source?", "It is fake")
TIMES = [f"2026-03-01T09:0{at}:00.000Z" for at in range(3)]
OLD_TIMES = [f"Sun Mar 01 09:0{at}:00 +0000 2026" for at in range(3)]
TWEET_IDS = [f"190000000000000000{at}" for at in range(1, 4)]
ESCAPED = [text.replace("&", "&amp;") for text in TEXTS]


def at_uri(at):
    return f"at://did:plc:demo{at}/app.bsky.feed.post/3kdemokey000{at}"


def bluesky_post(at, **more):
    reply = {"reply": {"root": {"uri": at_uri(0)}, "parent": {"uri": at_uri(at - 1)}}} if at else {}
    return {
        "uri": at_uri(at),
        "author": {"did": f"did:plc:demo{at}", "handle": f"demo{at}.example"},
        "record": {"text": TEXTS[at], "createdAt": TIMES[at], **reply},
        **more,
    }


def bluesky(**source):
    node = {"post": bluesky_post(2), "replies": None}
    node = {"post": bluesky_post(1), "replies": [node]}
    return {"thread": {"post": bluesky_post(0, **source), "replies": [node]}}


def bluesky_flat():
    items = [{"uri": at_uri(n), "depth": n, "value": {"post": bluesky_post(n)}} for n in range(3)]
    return {"thread": items, "hasOtherReplies": False}


def reddit_rows():
    shared = [
        {"id": f"r{n}", "author": f"demo{n}", "created_utc": 1772355600 + 60 * n} for n in range(3)
    ]
    return [
        shared[0] | {"title": ESCAPED[0], "selftext": "", "is_self": True, "num_comments": 2},
        shared[1] | {"body": TEXTS[1], "parent_id": "t3_r0", "link_id": "t3_r0"},
        shared[2] | {"body": TEXTS[2], "parent_id": "t1_r1", "link_id": "t3_r0"},
    ]


def listing(kind, *rows):
    return {"kind": "Listing", "data": {"children": [{"kind": kind, "data": row} for row in rows]}}


def reddit():
    source, reply, answer = reddit_rows()
    reply |= {"replies": listing("t1", answer | {"replies": ""})}
    return [listing("t3", source), listing("t1", reply)]


def status(at, **more):
    return {
        "id": str(100 + at),
        "in_reply_to_id": str(99 + at) if at else None,
        "content": f"<p>{ESCAPED[at]}</p>",
        "created_at": TIMES[at],
        "url": f"https://social.example/@demo{at}/{100 + at}",
        "account": {"id": str(at), "acct": f"demo{at}", "followers_count": 10 * at},
        **more,
    }


def context():
    return {"ancestors": [], "descendants": [status(1), status(2)]}


def tweet_v2(at, **more):
    above = {"referenced_tweets": [{"type": "replied_to", "id": TWEET_IDS[at - 1]}]} if at else {}
    own = {"id": TWEET_IDS[at], "text": ESCAPED[at], "created_at": TIMES[at], "author_id": str(at)}
    return own | {"conversation_id": TWEET_IDS[0]} | above | more


def user_v2(at):
    return {"id": str(at), "username": f"demo{at}", "public_metrics": {"followers_count": 10 * at}}


def page_v2():
    includes = {"users": [user_v2(at) for at in range(3)], "tweets": [tweet_v2(0)]}
    return {"data": [tweet_v2(2), tweet_v2(1)], "includes": includes}


def tweet_v1(at, **more):
    return {
        "id": float(TWEET_IDS[at]),
        "id_str": TWEET_IDS[at],
        "in_reply_to_status_id_str": TWEET_IDS[at - 1] if at else None,
        "full_text": ESCAPED[at],
        "created_at": OLD_TIMES[at],
        "user": {"id_str": str(at), "screen_name": f"demo{at}", "followers_count": 10 * at},
        **more,
    }


def web_tweet(at):
    legacy = {name: value for name, value in tweet_v1(at).items() if name not in ("user", "id")}
    user = {"rest_id": str(at), "core": {"screen_name": f"demo{at}"}}
    return {"rest_id": TWEET_IDS[at], "legacy": legacy, "core": {"user_results": {"result": user}}}


def web_response():
    entries = [
        {"content": {"itemContent": {"tweet_results": {"result": web_tweet(n)}}}} for n in range(3)
    ]
    return {
        "data": {
            "threaded_conversation_with_injections_v2": {"instructions": [{"entries": entries}]}
        }
    }


def table(header="id,parent,text,user,time", separator=","):
    rows = [
        [TWEET_IDS[at], TWEET_IDS[at - 1] if at else "", TEXTS[at], f"demo{at}", TIMES[at]]
        for at in range(3)
    ]
    return "".join(separator.join(row) + "\n" for row in [header.split(","), *rows])


def thread_folder(at="storm-all-rnr-threads/rumours/1/"):
    """PHEME's files, by name."""
    files = {
        f"{at}source-tweets/1.json": tweet_v1(0),
        f"{at}annotation.json": {"misinformation": "1"},
    }
    return files | {f"{at}reactions/{n}.json": tweet_v1(n) for n in range(3)}
