"""Collectors whose records are flat, in a table or in JSON: how to know each, and its columns.

To add one, add a row. A field that it leaves out is found by its usual names.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from rumorcore.ingest.tables.columns import bare_name, bare_names

RowKind = Literal["posts", "thread", "comments"]
"""What the rows that answer no other row are: separate posts, replies to the first of them, or
comments on a post that has no row."""


@dataclass(frozen=True)
class Collector:
    name: str
    platform: str
    signs: str
    """Columns, or a JSON record's own keys, that are all there. `|` parts alternative sets."""
    columns: dict[str, str] = field(default_factory=dict)
    """Each field's columns, of which a row's first filled one counts. An `id` among the fields says
    that the ids are the platform's own, so that rows with the same id are copies."""
    rows: RowKind | None = None
    link: str = ""
    """A post's link, made from its `id` and `handle`."""
    filler: str = ""
    """What it writes in an empty cell."""
    escapes_line_breaks: bool = False


def _columns(**columns: str) -> dict[str, str]:
    return columns


_X_LINK = "https://x.com/{handle}/status/{id}"

COLLECTORS = (
    Collector("minet", "bluesky", "to_post_uri", _columns(id="uri id"), "posts"),
    Collector("minet", "twitter", "to_tweetid", _columns(id="id"), "posts"),
    Collector(
        "twarc-csv", "twitter", "referenced_tweets.replied_to.id", _columns(id="id"), "posts",
        _X_LINK, escapes_line_breaks=True,
    ),
    Collector(
        "twitter-web-exporter", "twitter", "full_text in_reply_to retweeted_status",
        _columns(id="id", name="name", retweeted="retweeted_status", quoted="quoted_status",
                 media="media media.0.type", alt_texts="media.0.ext_alt_text"),
        "posts", escapes_line_breaks=True,
    ),
    Collector(
        "the InVID-WeVerify plugin", "twitter", "replying_to tweetLink",
        _columns(id="id", parent="", is_reply="replying_to", url="tweetLink", posts="total_posts",
                 replies="replies"),
        "posts", filler="missing",
    ),
    Collector(
        "4CAT", "twitter", "thread_id body is_retweet is_reply",
        _columns(id="id", thread="thread_id", handle="author", links="urls", media="images videos",
                 quoted="quote_tweet_id"),
        "posts",
    ),
    Collector(
        "4CAT", "tiktok", "post_id is_comment_on_comment",
        _columns(id="id", parent="thread_id", thread="post_id", user="", handle="author", url="",
                 source_text="post_body", source_url="post_url", replies="replies"),
        "comments",
    ),
    Collector(
        "4CAT", "tiktok", "tiktok_url body",
        _columns(id="id", thread="", user="", handle="author", url="tiktok_url",
                 thread_replies="comments"),
        "posts",
    ),
    Collector(
        "4CAT", "instagram", "thread_id body num_media",
        _columns(id="id", user="", handle="author", media="media_urls media_url"), "posts",
    ),
    Collector(
        "4CAT", "reddit", "thread_id body subject subreddit",
        _columns(id="id", title="subject", url="", links="url"), "posts",
    ),
    Collector(
        "4CAT", "telegram", "thread_id body chat author_is_bot", _columns(thread=""), "posts",
    ),
    Collector(
        "Telethon", "telegram", "peer_id message date",
        _columns(text="message", parent="reply_to.reply_to_msg_id", name="post_author",
                 user="from_id.user_id from_id.channel_id peer_id.channel_id", reposts="forwards",
                 source_user="", media=""),
        "posts",
    ),
    Collector(
        "Hydrator", "twitter", "retweet_id retweet_screen_name",
        _columns(id="id", retweeted="retweet_id", name="user_name", links="urls"), "posts",
    ),
    Collector(
        "twint", "twitter", "tweet conversation_id cashtags",
        _columns(id="id", name="name", links="urls"), "posts",
    ),
    Collector(
        "TikTok's comments", "tiktok", "cid aweme_id",
        _columns(id="cid", parent="reply_to_reply_id reply_id", thread="aweme_id", url="",
                 user="user.uid", handle="user.unique_id", name="user.nickname",
                 source_text="share_info.title", source_url="share_info.url"),
        "comments",
    ),
    Collector(
        "TikTok's videos", "tiktok", "id desc createTime",
        _columns(id="id", text="desc", title="", user="author.id authorId", url="",
                 handle="author.uniqueId author", name="author.nickname nickname",
                 description="author.signature", followers="authorStats.followerCount",
                 following="authorStats.followingCount", posts="authorStats.videoCount",
                 thread_replies="stats.commentCount", reposts="stats.shareCount"),
        "posts", "https://www.tiktok.com/@{handle}/video/{id}",
    ),
    Collector(
        "Instagram's comments", "instagram", "comment_id post_shortcode",
        _columns(id="comment_id", parent="parent_comment_id", thread="post_shortcode post_id",
                 user="user.id", handle="user.unique_id", name="user.nickname", url="",
                 source_url="post_url"),
        "comments",
    ),
    Collector(
        "Instagram's posts", "instagram", "pk code | code taken_at | shortcode taken_at_timestamp",
        _columns(id="code shortcode pk", parent="", title="", url="",
                 text="caption.text edge_media_to_caption.edges.0.node.text caption text",
                 user="user.pk user.id owner.id", handle="user.username owner.username",
                 name="user.full_name owner.full_name", verified="user.is_verified",
                 time="taken_at taken_at_timestamp created_at", is_advert="product_type",
                 thread_replies="comment_count", alt_texts="accessibility_caption"),
        "posts", "https://www.instagram.com/p/{id}/",
    ),
    Collector(
        "snscrape", "twitter", "url date rawContent | url date renderedContent | url date outlinks",
        _columns(id="id", text="rawContent content renderedContent", name="user.displayname",
                 description="user.rawDescription user.description", retweeted="retweetedTweet.id",
                 retweeted_text="retweetedTweet.rawContent retweetedTweet.content",
                 retweeted_user="retweetedTweet.user.id", quoted="quotedTweet.id",
                 quoted_text="quotedTweet.rawContent quotedTweet.content",
                 links="outlinks links.0.url", media="media.0._type"),
        "posts",
    ),
    Collector(
        "Apify", "twitter", "twitterUrl createdAt",
        _columns(id="id", text="fullText text", verified="author.isVerified",
                 posts="author.statusesCount", retweeted="retweet.id retweeted_tweet.id",
                 retweeted_text="retweet.text retweeted_tweet.text", quoted="quoteId",
                 quoted_text="quote.text quoted_tweet.text", links="entities.urls.0.expanded_url"),
        "posts",
    ),
    Collector(
        "Apify", "tiktok", "cid videoWebUrl",
        _columns(id="cid", parent="repliesToId", thread="videoWebUrl", user="uid",
                 handle="uniqueId", time="createTimeISO createTime", replies="replyCommentTotal"),
        "comments",
    ),
    Collector(
        "Apify", "tiktok", "webVideoUrl",
        _columns(id="id", url="webVideoUrl", user="authorMeta.id", handle="authorMeta.name",
                 name="authorMeta.nickName", followers="authorMeta.fans",
                 time="createTimeISO createTime", thread_replies="commentCount"),
        "posts",
    ),
    Collector(
        "Apify", "instagram", "shortCode ownerUsername",
        _columns(id="shortCode id", text="caption text", user="", handle="ownerUsername",
                 name="ownerFullName", thread_replies="commentsCount"),
        "posts",
    ),
    Collector(
        "Apify", "instagram", "ownerUsername text",
        _columns(id="id", thread="postUrl postId", user="", handle="ownerUsername",
                 url="commentUrl"),
        "comments",
    ),
    Collector(
        "Apify", "facebook", "facebookUrl threadingDepth | facebookUrl postTitle",
        _columns(id="commentUrl commentId id", parent="replyToCommentId", thread="facebookUrl",
                 user="profileId", name="profileName", title="", source_text="postTitle"),
        "comments",
    ),
    Collector(
        "Apify", "youtube", "cid videoId comment",
        _columns(id="cid", parent="replyToCid", thread="videoId", user="", handle="author",
                 title="", source_text="title", source_url="pageUrl"),
        "comments",
    ),
    Collector(
        "Apify", "reddit", "dataType parsedId",
        _columns(id="id", thread="postId", thread_replies="numberOfComments"), "posts",
    ),
    Collector(
        "YouTube Data Tools", "youtube", "isReply isReplyToName",
        _columns(id="id commentId", parent="isReplyToId isReplyTo", thread="videoId",
                 handle="authorName"),
        "comments",
    ),
    Collector(
        "YouTube Data Tools", "youtube", "videoId videoTitle publishedAtSQL",
        _columns(id="videoId", title="videoTitle", text="videoDescription", user="channelId",
                 name="channelTitle", thread_replies="commentCount"),
        "posts", "https://www.youtube.com/watch?v={id}",
    ),
    Collector("yt-dlp", "youtube", "id parent author_is_uploader", _columns(id="id"), "comments"),
    Collector(
        "youtube-comment-downloader", "youtube", "cid channel votes",
        _columns(id="cid", user="channel", handle="author", time="time_parsed time", text="text",
                 replies="replies"),
        "comments",
    ),
    Collector("Reddit", "reddit", "id link_id body", _columns(id="id", text="body selftext")),
    # Researchers' own scripts: these say which platform it is, and nothing about the columns.
    Collector("", "reddit", "subreddit | selftext"),
    Collector("", "twitter", "in_reply_to_status_id | in_reply_to_status_id_str"),
    Collector("", "twitter", "tweet_id | tweet_url | retweet_count | is_retweet"),
    Collector("", "youtube", "authorDisplayName | authorChannelId | textDisplay | textOriginal"),
    Collector("", "youtube", "author like_count published_at | author like_count updated_at"),
    Collector("", "tiktok", "video_id create_time | diggCount"),
)  # fmt: skip

_SIGNS = [(own, bare_names(signs)) for own in COLLECTORS for signs in own.signs.split("|")]


def find_collector(names: Iterable[str]) -> Collector | None:
    return _collector_with(tuple(names))


@lru_cache(maxsize=256)
def _collector_with(names: tuple[str, ...]) -> Collector | None:
    # Nested keys are signs of the key that holds them: `caption.text` of `caption`.
    present = {bare_name(part) for name in names for part in (name, name.split(".")[0])}
    return next((collector for collector, signs in _SIGNS if signs <= present), None)
