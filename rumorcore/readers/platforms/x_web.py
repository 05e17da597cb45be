"""X's web response, and Zeeschuimer's lines, which each hold one of its tweets."""

from collections.abc import Iterator
from typing import Any

from rumorcore.readers.platforms import twitter_v1
from rumorcore.readers.thread_builder import ThreadBuilder
from rumorcore.schema import Attachment, Post, User

Json = dict[str, Any]


def matches(record: Json) -> bool:
    return ("data" in record or "legacy" in record) and next(_tweets(record), None) is not None


def collect(record: Json, builder: ThreadBuilder) -> None:
    for tweet in _tweets(record):
        retweeted = next(_tweets(tweet["legacy"].get("retweeted_status_result")), None)
        builder.report.retweets += bool(retweeted)
        kept = retweeted or tweet
        builder.add(
            _post(kept, builder),
            source=kept["legacy"].get("conversation_id_str"),
            replies=kept["legacy"].get("reply_count"),
            embedded=bool(retweeted),
        )


def _tweets(value: Any) -> Iterator[Json]:
    """The outermost tweets. The wrappers around them change too often to be named."""
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, dict) and not value.get("promotedMetadata"):
            if isinstance(value.get("legacy"), dict) and "full_text" in value["legacy"]:
                yield value
            else:
                waiting += value.values()


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = (value or {}).get(key)
    return value


def _id(tweet: Json) -> Any:
    return tweet.get("rest_id") or tweet["legacy"]["id_str"]


def _text(tweet: Json) -> str:
    long_text = _at(tweet, "note_tweet", "note_tweet_results", "result", "text")
    return long_text or twitter_v1.text_of(tweet["legacy"])


def _post(tweet: Json, builder: ThreadBuilder) -> Post:
    legacy = tweet["legacy"]
    profile = _at(tweet, "core", "user_results", "result")
    author = _user(profile) if profile and profile.get("rest_id") else None
    attachments = [
        Attachment(kind="quote", text=_text(quoted), url=twitter_v1.link_to(_id(quoted), None))
        for quoted in _tweets(tweet.get("quoted_status_result"))
    ]
    bindings = _at(tweet, "card", "legacy", "binding_values") or []
    card = {entry["key"]: entry["value"].get("string_value") for entry in bindings}
    if card.get("title"):
        text = "\n".join(filter(None, (card["title"], card.get("description"))))
        attachments.append(Attachment(kind="link", text=text, url=card.get("card_url")))
    return Post(
        id=_id(tweet),
        parent=legacy.get("in_reply_to_status_id_str"),
        text=_text(tweet),
        user=builder.add_user(author) if author else legacy.get("user_id_str"),
        time=legacy.get("created_at"),
        url=twitter_v1.link_to(_id(tweet), author.handle if author else None),
        attachments=attachments + twitter_v1.attachments_of(legacy),
    )


def _user(profile: Json) -> User:
    moved = {
        "description": _at(profile, "profile_bio", "description"),
        "followers_count": _at(profile, "relationship_counts", "followers"),
        "friends_count": _at(profile, "relationship_counts", "following"),
        "statuses_count": _at(profile, "tweet_counts", "tweets"),
        "verified": _at(profile, "verification", "verified"),
    }
    return twitter_v1.user_of(
        (profile.get("legacy") or {})
        | (profile.get("core") or {})
        | {name: value for name, value in moved.items() if value is not None}
        | {"id_str": profile["rest_id"]}
    )
