"""Mastodon: a status, its context, or an object that holds both."""

from typing import Any

from rumorcore.readers.thread_builder import ThreadBuilder
from rumorcore.schema import Attachment, Post, User

Json = dict[str, Any]


def matches(record: Json) -> bool:
    parts = (record, record.get("status"), record.get("context"))
    return any(isinstance(p, dict) and ("descendants" in p or _is_status(p)) for p in parts)


def _is_status(record: Json) -> bool:
    return "content" in record and ("account" in record or "in_reply_to_id" in record)


def collect(record: Json, builder: ThreadBuilder) -> None:
    context = record.get("context") or record
    ancestors, descendants = context.get("ancestors") or [], context.get("descendants") or []
    own = [record] if _is_status(record) else [record["status"]] if "status" in record else []
    statuses = [*ancestors, *own, *descendants]
    # A context is one conversation, even where the statuses that join it up are absent.
    group = str(statuses[0]["id"]) if statuses else None
    for status in statuses:
        boosted = status.get("reblog")
        builder.report.retweets += bool(boosted)
        kept = boosted or status
        builder.add(
            _post(kept, builder),
            group=group,
            replies=kept.get("replies_count"),
            embedded=bool(boosted),
        )
    if ancestors and descendants:
        # The status that was asked about is left out, but it lies between the two lists.
        builder.add_stand_in(descendants[0]["in_reply_to_id"], parent=ancestors[-1]["id"])


def _plain(html: str | None) -> str:
    from bs4 import BeautifulSoup

    page = BeautifulSoup(f"<div>{html or ''}</div>", "html.parser")
    for line_break in page.find_all("br"):
        line_break.replace_with("\n")
    for paragraph in page.find_all("p"):
        paragraph.append("\n\n")
    return page.get_text().strip()


def _post(status: Json, builder: ThreadBuilder) -> Post:
    attachments = []
    quote = status.get("quote") or {}
    if (quoted := quote.get("quoted_status") or quote).get("content"):
        attachments.append(
            Attachment(kind="quote", text=_plain(quoted["content"]), url=quoted.get("url"))
        )
    if card := status.get("card"):
        text = "\n".join(filter(None, (card.get("title"), card.get("description"))))
        attachments.append(Attachment(kind="link", text=text, url=card.get("url")))
    attachments += [
        Attachment(kind="media", text=item.get("description") or "", url=item.get("url"))
        for item in status.get("media_attachments") or []
    ]
    account = status.get("account")
    return Post(
        id=status["id"],
        parent=status.get("in_reply_to_id"),
        text="\n\n".join(filter(None, (status.get("spoiler_text"), _plain(status["content"])))),
        user=builder.add_user(_user(account)) if account else None,
        time=status.get("created_at"),
        url=status.get("url") or status.get("uri"),
        attachments=attachments,
    )


def _user(account: Json) -> User:
    return User(
        id=account["id"],
        name=account.get("display_name"),
        handle=account.get("acct") or account.get("username"),
        description=_plain(account.get("note")),
        followers=account.get("followers_count"),
        following=account.get("following_count"),
        posts=account.get("statuses_count"),
        created=account.get("created_at"),
    )
