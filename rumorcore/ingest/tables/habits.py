"""Corrections for what single collectors write. Each changes a table's rows in place."""

from rumorcore.ingest.tables.kinds import Cells


def escaped_line_breaks(rows: list[Cells]) -> None:
    for row in rows:
        for field in row.keys() & {"text", "quoted_text"}:
            row[field] = row[field].replace("\\n", "\n")


def missing_for_empty(rows: list[Cells]) -> None:
    for row in rows:
        for field in [own for own, cell in row.items() if cell == "missing" and own != "text"]:
            del row[field]


def zero_for_no_reply(rows: list[Cells]) -> None:
    """TikTok names the reply that is answered, if any, apart from the comment above them both."""
    for row in rows:
        if row.get("parent", "0") == "0":
            row["parent"] = row.get("branch", "")


def chat_in_ids(rows: list[Cells]) -> None:
    """4CAT puts a Telegram chat's name before a message's id, but not before its parent's."""
    for row in rows:
        chat = row.get("id", "").rpartition("-")[0]
        if chat and row.get("parent", "").isdigit():
            row["parent"] = f"{chat}-{row['parent']}"


def channel_in_ids(rows: list[Cells]) -> None:
    """Each Telegram channel numbers its own messages."""
    for row in rows if len({row.get("source_user") for row in rows}) > 1 else ():
        for field in row.keys() & {"id", "thread"}:
            row[field] = f"{row.get('source_user')}/{row[field]}"


def nodes(rows: list[Cells]) -> None:
    """Facepager lists its seeds and paging data as nodes, among those that hold posts."""
    others = {row.get("id") for row in rows if row.get("type") not in ("data", "unpacked")}
    for row in rows:
        if row.get("id") in others:
            row.clear()
            continue
        if row.get("parent") in others:
            row.pop("parent", None)
        module = row.pop("platform", "").partition(":")[0].lower()
        if module in ("facebook", "youtube", "twitter"):
            row["platform"] = module


def numbered_replies(rows: list[Cells]) -> None:
    """ExportComments numbers comments in one column, and the replies under each in the next."""
    comment = ""
    for row in rows:
        if "branch" in row:
            row["id"], row["parent"] = f"{comment}-{row['branch'].rpartition('-')[2]}", comment
        else:
            comment = row.get("id", "")


def link_for_id(rows: list[Cells]) -> None:
    """A media monitor's mentions come from many sites, and only their links tell them apart."""
    for row in rows:
        if "url" in row:
            row.setdefault("id", row["url"])


def photo_links(rows: list[Cells]) -> None:
    """CrowdTangle's `Link` is the post's own photo or video where it shares no page."""
    for row in rows:
        if "facebook.com/" in row.get("card_link", "") and "card_title" not in row:
            del row["card_link"]


def discord_notices(rows: list[Cells]) -> None:
    """A pin or a new member is a message of another type, and a forward is no reply."""
    for row in rows:
        if row.get("type") not in ("Default", "Reply"):
            row.clear()
        elif row["type"] == "Default":
            row.pop("parent", None)
