"""The usual names of a table's columns."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from rumorcore.schema.errors import InputError

# For each field, best first. Case, spaces and punctuation do not count.
USUAL_NAMES = {
    "id": "uri id post_id tweet_id comment_id status_id message_id reply_id claim_id id_str no",
    "parent": "parent parent_id to_post_uri to_tweetid referenced_tweets.replied_to.id reply_to "
    "in_reply_to in_reply_to_id in_reply_to_status_id_str in_reply_to_status_id reply_to_id "
    "replying_to replies_to in_reply_to_tweet_id parent_post parent_post_id parent_comment_id",
    "text": "text full_text body content comment message post tweet post_text tweet_text "
    "comment_text selftext reply",
    "title": "title",
    "user": "user_id user_did author_id author.id user author account poster posted_by",
    "handle": "handle user_handle user_screen_name author.username screen_name username",
    "name": "user_display_name author.name display_name author_name",
    "time": "time timestamp_utc created_utc created_at timestamp datetime date_time date created "
    "posted posted_at published published_at local_time",
    "url": "url permalink link post_url tweet_url source_url",
    "thread": "thread thread_id conversation_id conversation to_root_post_uri link_id cascade "
    "cascade_id root_id",
    "label": "label verdict veracity class rating",
    "event": "event story topic",
    "platform": "platform",
    "description": "user_description author.description bio",
    "followers": "followers user_followers followers_count author.public_metrics.followers_count",
    "following": "following user_friends friends_count following_count "
    "author.public_metrics.following_count",
    "posts": "user_tweets statuses_count author.public_metrics.tweet_count",
    "verified": "verified user_verified author.verified",
    "created": "user_timestamp_utc user_created_at author.created_at account_created",
    "replies": "reply_count public_metrics.reply_count replies_count",
    "retweeted": "retweeted_id referenced_tweets.retweeted.id",
    "retweeted_user": "retweeted_user_id",
    "quoted": "quoted_uri quoted_id referenced_tweets.quoted.id",
    "card_link": "card_link",
    "card_title": "card_title",
    "card_description": "card_description",
    "links": "links",
    "media": "media_urls attachments.media_keys",
    "alt_texts": "media_alt_texts alt_text",
    "claim": "claim claim_text statement",
    "evidence": "evidence evidence_text passage snippet",
    "speaker": "speaker claimant claim_source",
    "publisher": "publisher evidence_source source domain site",
}
CHOOSABLE = (
    *("text", "id", "parent", "user", "time", "url", "thread", "label", "event"),
    *("claim", "evidence", "speaker", "publisher"),
)


def bare_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


_RANKS = {
    bare_name(name): (field, rank)
    for field, names in USUAL_NAMES.items()
    for rank, name in enumerate(names.split())
}


@lru_cache(maxsize=1_000)
def field_named(name: str) -> str:
    """The field that a column of this name holds, or "" for none."""
    return _RANKS.get(bare_name(name), ("", 0))[0]


def check_fields(chosen: Mapping[str, str]) -> None:
    for field in chosen:
        if field not in USUAL_NAMES:
            raise InputError(f"A column cannot hold '{field}'. Choose from {', '.join(CHOOSABLE)}.")


def find_columns(header: Sequence[str], chosen: Mapping[str, str]) -> dict[str, int]:
    """The column of each field. The user's choices come before the usual names."""
    names = [bare_name(name) for name in header]
    wanted = {field: bare_name(name) for field, name in chosen.items() if name}
    found = {field: names.index(name) for field, name in wanted.items() if name in names}
    usual = sorted((_RANKS[name][::-1], at) for at, name in enumerate(names) if name in _RANKS)
    for (_, field), at in usual:
        if at not in found.values() and field not in chosen:
            found.setdefault(field, at)
    return found
