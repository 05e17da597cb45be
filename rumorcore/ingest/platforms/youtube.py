"""YouTube: the Data API's comments and videos, and yt-dlp's info file."""

from rumorcore.core import Post, User
from rumorcore.ingest.json_shapes import Json
from rumorcore.ingest.markup import from_html
from rumorcore.ingest.thread_builder import ThreadBuilder


def _link(video: str, comment: str | None = None) -> str:
    link = f"https://www.youtube.com/watch?v={video}"
    return f"{link}&lc={comment}" if comment else link


def matches(record: Json) -> bool:
    snippet = record.get("snippet")
    return str(record.get("kind")).startswith("youtube#") or (
        isinstance(snippet, dict) and "topLevelComment" in snippet
    )


def collect(record: Json, builder: ThreadBuilder) -> None:
    for item in record.get("items", [record]):
        snippet = item["snippet"]
        if "topLevelComment" in snippet:
            video = snippet.get("videoId") or snippet["channelId"]
            _add_comment(snippet["topLevelComment"], video, builder, snippet.get("totalReplyCount"))
            for reply in (item.get("replies") or {}).get("comments") or []:
                _add_comment(reply, video, builder)
        elif "title" in snippet:
            _add_video(item, builder)
        else:
            _add_comment(item, snippet.get("videoId"), builder)


def _add_comment(
    comment: Json, video: str | None, builder: ThreadBuilder, replies: int | None = None
) -> None:
    snippet = comment["snippet"]
    channel = (snippet.get("authorChannelId") or {}).get("value")
    post = Post(
        id=comment["id"],
        parent=snippet.get("parentId"),
        text=snippet.get("textOriginal") or from_html(snippet["textDisplay"]),
        user=_author(channel, snippet.get("authorDisplayName"), builder),
        time=snippet.get("publishedAt"),
        url=video and _link(video, comment["id"]),
    )
    builder.add(post, source=video, replies=replies)


def _add_video(video: Json, builder: ThreadBuilder) -> None:
    """As `videos.list` gives it, or a search, whose ids are objects and whose titles are HTML."""
    snippet, video_id = video["snippet"], video["id"]
    video_id = video_id["videoId"] if isinstance(video_id, dict) else video_id
    post = Post(
        id=video_id,
        text=from_html(f"{snippet['title']}\n\n{snippet.get('description') or ''}".strip()),
        user=_author(snippet.get("channelId"), snippet.get("channelTitle"), builder),
        time=snippet.get("publishedAt"),
        url=_link(video_id),
    )
    builder.add(post, thread_replies=(video.get("statistics") or {}).get("commentCount"))


def matches_info(record: Json) -> bool:
    return "id" in record and ("extractor" in record or "extractor_key" in record)


def collect_info(info: Json, builder: ThreadBuilder) -> None:
    """yt-dlp writes the same keys for every site, and names the site as its extractor."""
    builder.platform = (info.get("extractor") or info["extractor_key"]).lower().partition(":")[0]
    is_list = info.get("_type") == "playlist"
    for video in filter(None, info.get("entries") or []) if is_list else [info]:
        words = dict.fromkeys(filter(None, (video.get("title"), video.get("description"))))
        channel = video.get("channel_id") or video.get("uploader_id")
        source = Post(
            id=video["id"],
            text="\n\n".join(words),
            user=_author(channel, video.get("uploader"), builder),
            time=video.get("timestamp") or video.get("upload_date"),
            url=video.get("webpage_url"),
        )
        builder.add(source, thread_replies=video.get("comment_count"))
        for at, comment in enumerate(video.get("comments") or [], 1):
            comment_id = comment.get("id") or f"{source.id}-{at}"
            post = Post(
                id=comment_id,
                parent=None if comment.get("parent") == "root" else comment.get("parent"),
                text=comment.get("text") or from_html(comment.get("html") or ""),
                user=_author(comment.get("author_id"), comment.get("author"), builder),
                time=comment.get("timestamp"),
                url=_link(source.id, comment_id) if builder.platform == "youtube" else None,
            )
            builder.add(post, source=source.id)


def _author(channel: str | None, name: str | None, builder: ThreadBuilder) -> str | None:
    if not channel:
        return name
    if name and name.startswith("@"):
        return builder.add_user(User(id=channel, handle=name[1:]))
    return builder.add_user(User(id=channel, name=name))
