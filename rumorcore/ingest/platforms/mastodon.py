"""Mastodon: a status, its context, or an object that holds both."""

import re
from collections.abc import Sequence

from rumorcore.core import Attachment, Post, User
from rumorcore.ingest.json_shapes import Json
from rumorcore.ingest.thread_builder import ThreadBuilder

_BLOCKS = ("p", "blockquote", "pre", "ul", "ol", "h1", "h2", "h3", "h4", "h5", "h6")


def matches(record: Json) -> bool:
    parts = (record, record.get("status"), record.get("context"))
    return any(isinstance(p, dict) and ("descendants" in p or _is_status(p)) for p in parts)


def _is_status(record: Json) -> bool:
    if "content" not in record:
        return False
    own_keys = not record.keys().isdisjoint(("spoiler_text", "reblog", "media_attachments"))
    return isinstance(record.get("account"), dict) or ("in_reply_to_id" in record and own_keys)


def collect(record: Json, builder: ThreadBuilder) -> None:
    context = record.get("context") or record
    ancestors, descendants = context.get("ancestors") or [], context.get("descendants") or []
    own = [record] if _is_status(record) else [record["status"]] if "status" in record else []
    statuses = [*ancestors, *own, *descendants]
    # A context is one conversation, even where the statuses that join it up are absent.
    group = str(statuses[0]["id"]) if statuses else None
    for status in statuses:
        boosted = status.get("reblog")
        if boosted:
            builder.add_repost(boosted["id"], _author(status, builder), status.get("created_at"))
        kept = boosted or status
        builder.add(
            _post(kept, builder),
            group=group,
            replies=kept.get("replies_count"),
            reposts=kept.get("reblogs_count"),
            embedded=bool(boosted),
        )
    if ancestors and descendants:
        # The status that was asked about is left out, but it lies between the two lists.
        builder.add_stand_in(descendants[0]["in_reply_to_id"], parent=ancestors[-1]["id"])


def words_and_links(html: str | None, mentions: Sequence[Json] = ()) -> tuple[str, list[str]]:
    """The words, and the addresses of links that do not show their own."""
    from bs4 import BeautifulSoup

    page = BeautifulSoup(f"<div>{html or ''}</div>", "html.parser")
    for fallback in page.find_all(class_="quote-inline"):
        fallback.decompose()
    by_link = {mention.get("url"): mention["acct"] for mention in mentions}
    by_name = {mention.get("username"): mention["acct"] for mention in mentions}
    hidden = []
    for link in page.find_all("a", href=True):
        shown, address = link.get_text(), str(link["href"])
        if shown.startswith("@"):
            link.replace_with(f"@{by_link.get(address) or by_name.get(shown[1:], shown[1:])}")
        elif address.startswith("http") and shown != address and not shown.startswith("#"):
            hidden.append(address)
    for line_break in page.find_all("br"):
        line_break.replace_with("\n")
    for item in page.find_all("li"):
        item.append("\n")
    for block in page.find_all(_BLOCKS):
        block.insert(0, "\n\n")
        block.append("\n\n")
    return re.sub(r"\n\s*\n", "\n\n", page.get_text()).strip(), hidden


def _content(status: Json) -> tuple[str, list[Attachment]]:
    """A status's warning, words and poll, and what it links and shows."""
    words, links = words_and_links(status["content"], status.get("mentions") or [])
    poll = "\n".join(option["title"] for option in (status.get("poll") or {}).get("options") or [])
    card = status.get("card") or {}
    attachments = [Attachment(kind="link", url=link) for link in links if link != card.get("url")]
    if card:
        text = "\n".join(filter(None, (card.get("title"), card.get("description"))))
        attachments.append(Attachment(kind="link", text=text, url=card.get("url")))
    attachments += [
        Attachment(kind="media", text=item.get("description") or "", url=item.get("url"))
        for item in status.get("media_attachments") or []
    ]
    return "\n\n".join(filter(None, (status.get("spoiler_text"), words, poll))), attachments


def _post(status: Json, builder: ThreadBuilder) -> Post:
    text, attachments = _content(status)
    quote = status.get("quote") or {}
    if "content" in (quoted := quote.get("quoted_status") or quote):
        words, shown = _content(quoted)
        whole = "\n".join(filter(None, (words, *(part.text for part in shown))))
        attachments.insert(0, Attachment(kind="quote", text=whole, url=quoted.get("url")))
    return Post(
        id=status["id"],
        parent=status.get("in_reply_to_id"),
        text=text,
        user=_author(status, builder),
        time=status.get("created_at"),
        url=status.get("url") or status.get("uri"),
        attachments=attachments,
    )


def _author(status: Json, builder: ThreadBuilder) -> str | None:
    return builder.add_user(_user(status["account"])) if status.get("account") else None


def _user(account: Json) -> User:
    return User(
        id=account["id"],
        name=account.get("display_name"),
        handle=account.get("acct") or account.get("username"),
        description=words_and_links(account.get("note"))[0],
        followers=account.get("followers_count"),
        following=account.get("following_count"),
        posts=account.get("statuses_count"),
        created=account.get("created_at"),
    )
