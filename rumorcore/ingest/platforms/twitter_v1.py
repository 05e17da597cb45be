"""Twitter's API v1.1: a tweet, a list of them, or a search's `statuses`."""

from html import unescape
from typing import Any

from rumorcore.core import Attachment, Post, User
from rumorcore.ingest.json_shapes import Json
from rumorcore.ingest.thread_builder import ThreadBuilder


def matches(record: Json) -> bool:
    if "search_metadata" in record:
        return "statuses" in record
    has_text = "full_text" in record or "text" in record
    has_ids = "id_str" in record or record.keys() >= {"id", "in_reply_to_status_id"}
    return has_text and has_ids and not isinstance(record.get("user"), str)


def collect(record: Json, builder: ThreadBuilder) -> None:
    for tweet in record.get("statuses", [record]):
        retweeted = tweet.get("retweeted_status")
        if retweeted:
            builder.add_repost(_id(retweeted), _author(tweet, builder), tweet.get("created_at"))
        kept = retweeted or tweet
        builder.add(
            post_of(kept, builder),
            source=kept.get("conversation_id_str"),
            replies=kept.get("reply_count"),
            reposts=kept.get("retweet_count"),
            embedded=bool(retweeted),
        )


def link_to(tweet_id: Any, handle: str | None) -> str:
    return f"https://x.com/{handle or 'i'}/status/{tweet_id}"


def text_of(tweet: Json) -> str:
    whole = tweet.get("extended_tweet") or tweet
    return unescape(whole.get("full_text") or tweet.get("text") or "")


def _id(tweet: Json) -> Any:
    return tweet.get("id_str") or tweet["id"]


def _author(tweet: Json, builder: ThreadBuilder) -> Any:
    author = tweet.get("user")
    return builder.add_user(user_of(author)) if author else tweet.get("user_id_str")


def post_of(tweet: Json, builder: ThreadBuilder) -> Post:
    author = tweet.get("user")
    tweet_id = _id(tweet)
    attachments = attachments_of(tweet.get("extended_tweet") or tweet)
    if quoted := tweet.get("quoted_status"):
        link = link_to(quoted.get("id_str"), (quoted.get("user") or {}).get("screen_name"))
        attachments.insert(0, Attachment(kind="quote", text=text_of(quoted), url=link))
    return Post(
        id=tweet_id,
        parent=tweet.get("in_reply_to_status_id_str") or tweet.get("in_reply_to_status_id"),
        text=text_of(tweet),
        user=_author(tweet, builder),
        time=tweet.get("created_at"),
        url=link_to(tweet_id, author and author.get("screen_name")),
        attachments=attachments,
    )


def attachments_of(tweet: Json) -> list[Attachment]:
    entities = (tweet.get("entities") or {}) | (tweet.get("extended_entities") or {})
    links = [
        Attachment(kind="link", url=link.get("expanded_url") or link.get("url"))
        for link in entities.get("urls") or []
    ]
    return links + [
        Attachment(kind="media", text=item.get("ext_alt_text") or "", url=item.get("expanded_url"))
        for item in entities.get("media") or []
    ]


def user_of(user: Json) -> User:
    return User(
        id=user.get("id_str") or user["id"],
        name=user.get("name"),
        handle=user.get("screen_name"),
        description=user.get("description") or "",
        followers=user.get("followers_count"),
        following=user.get("friends_count"),
        posts=user.get("statuses_count"),
        verified=user.get("verified"),
        created=user.get("created_at"),
    )
