"""X's API v2 and twarc2: a page of `data` with `includes`, or one flattened tweet."""

from html import unescape
from typing import Any

from rumorcore.readers.platforms.twitter_v1 import link_to
from rumorcore.readers.thread_builder import ThreadBuilder
from rumorcore.schema import Attachment, Post, User

Json = dict[str, Any]

_TWEET_FIELDS = {"author_id", "conversation_id", "referenced_tweets", "edit_history_tweet_ids"}


def matches(record: Json) -> bool:
    data = record.get("data")
    first = data[0] if isinstance(data, list) and data else data
    is_empty_page = isinstance(record.get("meta"), dict) and "result_count" in record["meta"]
    return (
        is_empty_page
        or (isinstance(first, dict) and "id" in first and "text" in first)
        or ("text" in record and not _TWEET_FIELDS.isdisjoint(record))
    )


def collect(record: Json, builder: ThreadBuilder) -> None:
    data = [record] if "text" in record else record.get("data") or []
    tweets = [data] if isinstance(data, dict) else data
    includes = record.get("includes") or {}
    referenced = list(includes.get("tweets") or [])
    inlining = [*tweets, *referenced]
    for tweet in inlining:
        inlined = [other for other in tweet.get("referenced_tweets") or [] if "text" in other]
        inlining += inlined
        referenced += inlined
    page = _Page(includes, [*referenced, *tweets], builder)
    for tweet in tweets:
        page.add(tweet, embedded=False)
    for tweet in referenced:
        page.add(tweet, embedded=True)


def without_retweet_prefix(text: str) -> str:
    return text.partition(": ")[2] if text.startswith("RT @") else text


def _text(tweet: Json) -> str:
    return unescape((tweet.get("note_tweet") or {}).get("text") or tweet["text"])


class _Page:
    """A response's tweets, with the users and media that they name by id."""

    def __init__(self, includes: Json, tweets: list[Json], builder: ThreadBuilder) -> None:
        self.builder = builder
        self.tweets = {tweet["id"]: tweet for tweet in tweets}
        self.users = {user["id"]: user for user in includes.get("users") or []}
        self.media = {item["media_key"]: item for item in includes.get("media") or []}

    def add(self, tweet: Json, embedded: bool) -> None:
        references = {other["type"]: other["id"] for other in tweet.get("referenced_tweets") or []}
        if original := references.get("retweeted"):
            self.builder.report.retweets += not embedded
            if original not in self.tweets:
                text = without_retweet_prefix(_text(tweet))
                self.builder.add(Post(id=original, text=text), embedded=True)
            return
        author = tweet.get("author") or self.users.get(tweet.get("author_id"))
        post = Post(
            id=tweet["id"],
            parent=references.get("replied_to"),
            text=_text(tweet),
            user=self.builder.add_user(_user(author)) if author else tweet.get("author_id"),
            time=tweet.get("created_at"),
            url=link_to(tweet["id"], author and author.get("username")),
            attachments=self._attachments(tweet, references.get("quoted")),
        )
        replies = (tweet.get("public_metrics") or {}).get("reply_count")
        self.builder.add(
            post, source=tweet.get("conversation_id"), replies=replies, embedded=embedded
        )

    def _attachments(self, tweet: Json, quoted: str | None) -> list[Attachment]:
        found = []
        if quoted:
            text = _text(self.tweets[quoted]) if quoted in self.tweets else ""
            found.append(Attachment(kind="quote", text=text, url=link_to(quoted, None)))
        for link in (tweet.get("entities") or {}).get("urls") or []:
            url = link.get("unwound_url") or link.get("expanded_url") or link["url"]
            if "media_key" not in link and f"/status/{quoted or tweet['id']}" not in url:
                text = "\n".join(filter(None, (link.get("title"), link.get("description"))))
                found.append(Attachment(kind="link", text=text, url=url))
        attached = tweet.get("attachments") or {}
        keys = attached.get("media_keys") or []
        for item in attached.get("media") or [self.media.get(key, {}) for key in keys]:
            url = item.get("url") or item.get("preview_image_url")
            found.append(Attachment(kind="media", text=item.get("alt_text") or "", url=url))
        return found


def _user(user: Json) -> User:
    counts = user.get("public_metrics") or {}
    return User(
        id=user["id"],
        name=user.get("name"),
        handle=user.get("username"),
        description=user.get("description") or "",
        followers=counts.get("followers_count"),
        following=counts.get("following_count"),
        posts=counts.get("tweet_count", counts.get("post_count")),
        verified=user.get("verified"),
        created=user.get("created_at"),
    )
