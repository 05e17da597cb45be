"""Reasons for caution about a thread's verdict."""

from collections.abc import Collection, Iterator

from rumorcore.core import Cascade, Notice
from rumorcore.core.text.wording import counted

FEW_REPLIES = 5
_PLATFORM_SPELLINGS = {"x": "twitter", "x.com": "twitter", "twitter.com": "twitter"}


def cascade_notices(
    cascade: Cascade, cut: int, platforms: Collection[str], reads_accounts: bool
) -> Iterator[Notice]:
    """`cut` is how many posts were longer than the encoder reads."""
    source = cascade.source
    replies = cascade.size - (not source.missing)
    absent = sum(post.missing for post in cascade.posts[1:])
    media = [a for a in source.attachments if a.kind == "media" and not a.text.strip()]
    messages = {
        "source-missing": source.missing
        and "The source post is absent, so the verdict rests on the replies alone.",
        "other-platform": cascade.platform
        and platforms
        and _platform(cascade.platform) not in map(_platform, platforms)
        and f"This thread is from {cascade.platform}, but the models were trained on "
        f"{' and '.join(platforms)}. Accuracy on this platform is unmeasured.",
        "few-replies": replies < FEW_REPLIES
        and f"The thread has {counted(replies, 'reply')}, so the verdict rests mostly on the "
        "source post.",
        "truncated-thread": (cascade.unseen_replies or absent)
        and f"The thread is incomplete: the file lacks at least "
        f"{counted(max(cascade.unseen_replies, absent), 'post')}.",
        "text-cut": cut
        and f"The models read only the start of {counted(cut, 'long post')}. Nothing is cut "
        "anywhere else.",
        "no-authors": reads_accounts
        and not any(post.user for post in cascade.posts)
        and "No post names its author, so the graph of accounts is empty and adds nothing.",
        "unread-media": media
        and "The source post has an image or video with no description. No model has read it.",
    }
    for code, message in messages.items():
        if isinstance(message, str) and message:
            yield Notice(code=code, message=message)


def _platform(name: str) -> str:
    return _PLATFORM_SPELLINGS.get(name.casefold(), name.casefold())
