"""X's API v2 and twarc2: a page of `data` with `includes`, or one flattened tweet."""

from html import unescape

from rumorcore.core import Attachment, Post, User
from rumorcore.ingest.json_shapes import Json
from rumorcore.ingest.platforms.twitter_v1 import link_to
from rumorcore.ingest.thread_builder import ThreadBuilder

_OWN_FIELDS = {"referenced_tweets", "edit_history_tweet_ids", "public_metrics", "note_tweet"}
_PLAIN_FIELDS = {"id", "text", "author_id", "conversation_id", "created_at", "in_reply_to_user_id"}
_PLAIN_FIELDS |= {"lang", "source", "possibly_sensitive", "reply_settings", "entities", "geo"}
_PLAIN_FIELDS |= {"attachments", "context_annotations", "__twarc"}


def matches(record: Json) -> bool:
    if isinstance(record.get("meta"), dict) and "result_count" in record["meta"]:
        return True
    if "text" in record:
        return _is_tweet(record) and (
            not record.keys().isdisjoint({*_OWN_FIELDS, "author_id", "conversation_id"})
        )
    data = record.get("data")
    first = data[0] if isinstance(data, list) and data else data
    return isinstance(first, dict) and _is_tweet(first)


def _is_tweet(record: Json) -> bool:
    """It has a field that only X writes, or none that X does not."""
    if "text" not in record or not str(record.get("id")).isdigit():
        return False
    others = record.keys() - _PLAIN_FIELDS
    has_profile = others == {"author"} and isinstance(record["author"], dict)
    return bool(others & _OWN_FIELDS) or not others or has_profile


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
    attached = _only_quoted([*referenced, *tweets]) - {own.get("conversation_id") for own in tweets}
    for tweet in referenced:
        if tweet["id"] not in attached:
            page.add(tweet, embedded=True)


def _only_quoted(tweets: list[Json]) -> set[str]:
    """The tweets that are here to be shown inside others, and are part of no conversation."""
    references = [other for tweet in tweets for other in tweet.get("referenced_tweets") or []]
    quoted = {other["id"] for other in references if other["type"] == "quoted"}
    return quoted - {other["id"] for other in references if other["type"] != "quoted"}


def without_retweet_prefix(text: str) -> str:
    return text.partition(" ")[2].partition(" ")[2] if text.startswith("RT @") else text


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
        author = tweet.get("author") or tweet.get("author_user")
        author = author or self.users.get(tweet.get("author_id"))
        user = self.builder.add_user(_user(author)) if author else tweet.get("author_id")
        if original := references.get("retweeted"):
            if not embedded:
                self.builder.add_repost(original, user, tweet.get("created_at"))
            if original not in self.tweets:
                text = without_retweet_prefix(_text(tweet))
                self.builder.add(Post(id=original, text=text), embedded=True)
            return
        post = Post(
            id=tweet["id"],
            parent=references.get("replied_to"),
            text=_text(tweet),
            user=user,
            time=tweet.get("created_at"),
            url=link_to(tweet["id"], author and author.get("username")),
            attachments=self._attachments(tweet, references.get("quoted")),
        )
        counts = tweet.get("public_metrics") or {}
        self.builder.add(
            post,
            source=tweet.get("conversation_id"),
            replies=counts.get("reply_count"),
            reposts=counts.get("retweet_count", counts.get("repost_count")),
            embedded=embedded,
            versions=tweet.get("edit_history_tweet_ids"),
        )

    def _attachments(self, tweet: Json, quoted: str | None) -> list[Attachment]:
        found = []
        if quoted:
            text = _text(self.tweets[quoted]) if quoted in self.tweets else ""
            found.append(Attachment(kind="quote", text=text, url=link_to(quoted, None)))
        parts = (tweet, tweet.get("note_tweet") or {})
        links = [link for part in parts for link in (part.get("entities") or {}).get("urls") or []]
        for link in links:
            url = link.get("unwound_url") or link.get("expanded_url") or link["url"]
            is_own = "media_key" in link or f"/status/{quoted or tweet['id']}" in url
            if not is_own and all(url != other.url for other in found):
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
