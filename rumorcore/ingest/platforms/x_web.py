"""X's web response, and Zeeschuimer's lines, which each hold one of its tweets."""

from collections.abc import Iterator
from typing import Any

from rumorcore.core import Attachment, Post, User
from rumorcore.ingest.json_shapes import Json
from rumorcore.ingest.platforms import twitter_v1
from rumorcore.ingest.report import ADVERTS
from rumorcore.ingest.thread_builder import ThreadBuilder


def matches(record: Json) -> bool:
    is_wrapped = not record.keys().isdisjoint(("data", "legacy", "tweet"))
    return is_wrapped and next(_entries(record), None) is not None


def collect(record: Json, builder: ThreadBuilder) -> None:
    for tweet, is_advert in _entries(record):
        if is_advert:
            builder.set_aside[ADVERTS] += 1
            continue
        retweeted = next(_tweets(tweet["legacy"].get("retweeted_status_result")), None)
        if retweeted:
            repost = _post(tweet, builder)
            builder.add_repost(_id(retweeted), repost.user, repost.time)
        kept = retweeted or tweet
        edits = _at(kept, "edit_control", "edit_control_initial") or kept.get("edit_control")
        builder.add(
            _post(kept, builder),
            source=kept["legacy"].get("conversation_id_str"),
            replies=kept["legacy"].get("reply_count"),
            reposts=kept["legacy"].get("retweet_count"),
            embedded=bool(retweeted),
            versions=_at(edits, "edit_tweet_ids"),
        )


def _entries(value: Any) -> Iterator[tuple[Json, bool]]:
    """The outermost tweets, each with whether it is an advert.

    The wrappers around them change too often to be named.
    """
    waiting = [(value, False)]
    while waiting:
        value, is_advert = waiting.pop()
        if isinstance(value, list):
            waiting += [(item, is_advert) for item in value]
        elif isinstance(value, dict):
            is_advert |= bool(value.get("promotedMetadata") or value.get("promoted"))
            if isinstance(value.get("legacy"), dict) and "full_text" in value["legacy"]:
                yield value, is_advert
            else:
                waiting += [(item, is_advert) for item in value.values()]


def _tweets(value: Any) -> Iterator[Json]:
    return (tweet for tweet, _ in _entries(value))


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = (value or {}).get(key)
    return value


def _id(tweet: Json) -> Any:
    return tweet.get("rest_id") or tweet["legacy"]["id_str"]


def _long_form(tweet: Json) -> Json:
    return _at(tweet, "note_tweet", "note_tweet_results", "result") or {}


def _text(tweet: Json) -> str:
    return _long_form(tweet).get("text") or twitter_v1.text_of(tweet["legacy"])


def _community_note(tweet: Json) -> str | None:
    """Its words, then the whole addresses of the links that it shows shortened."""
    note = _at(tweet, "birdwatch_pivot", "subtitle") or {}
    links = [_at(entity, "ref", "url") for entity in note.get("entities") or []]
    return "\n".join(filter(None, (note.get("text"), *links))) or None


def _post(tweet: Json, builder: ThreadBuilder) -> Post:
    legacy = tweet["legacy"]
    profile = _at(tweet, "core", "user_results", "result")
    author = _user(profile) if profile and profile.get("rest_id") else None
    if tweet.get("user"):  # Zeeschuimer's oldest captures
        author = twitter_v1.user_of(tweet["user"])
    attachments = [
        Attachment(kind="quote", text=_text(quoted), url=twitter_v1.link_to(_id(quoted), None))
        for quoted in _tweets(tweet.get("quoted_status_result"))
    ]
    bindings = _at(tweet, "card", "legacy", "binding_values") or []
    card = {entry["key"]: entry["value"].get("string_value") for entry in bindings}
    if card.get("title"):
        text = "\n".join(filter(None, (card["title"], card.get("description"))))
        attachments.append(Attachment(kind="link", text=text, url=card.get("card_url")))
    long_links = twitter_v1.attachments_of({"entities": _long_form(tweet).get("entity_set")})
    attachments += twitter_v1.attachments_of(legacy)
    attachments += [link for link in long_links if link not in attachments]
    return Post(
        id=_id(tweet),
        parent=legacy.get("in_reply_to_status_id_str"),
        text=_text(tweet),
        user=builder.add_user(author) if author else legacy.get("user_id_str"),
        time=legacy.get("created_at"),
        url=twitter_v1.link_to(_id(tweet), author.handle if author else None),
        attachments=attachments,
        community_note=_community_note(tweet),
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
