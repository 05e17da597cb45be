"""One row of a table of posts, and what its cells say."""

import re
from dataclasses import dataclass
from datetime import datetime

from rumorcore.core.fields import is_blank
from rumorcore.core.identity import digest
from rumorcore.ingest import markup
from rumorcore.ingest.permalinks import Permalink
from rumorcore.ingest.platforms import mastodon, reddit
from rumorcore.ingest.tables.ids import NO_PARENT, bare_id
from rumorcore.ingest.tables.kinds import Cells

DATE_FIELDS = ("time", "date", "created", "source_time", "repost_time")
_CLOCK = re.compile(r"\d{1,2}:\d\d.*")
_OFFSET = re.compile(r"[+-]\d\d:?\d\d")
_LINK_IN_LIST = re.compile(r"""https?://(?:(?![,;]https?://)[^\s|'"\]])+""")
_NAME_IN_PROFILE = re.compile(r"""['"](?:acct|username|screen_name)['"]: ['"]([^'"]+)""")
_NO = ("no", "0.0", "[]", *NO_PARENT)
_YES = ("true", "yes", "1", "1.0", "ad")


@dataclass(slots=True)
class Row:
    number: int
    cells: Cells
    link: Permalink | None
    time: datetime | None
    id: str
    parent: str
    thread: str
    """As the table has it."""
    source: str = ""
    """The id of its thread's first post."""
    group: str = ""
    """A name for its thread, where that is no post's id."""
    scope: str = ""
    """Rows with different scopes use the same ids for different posts."""


def given(cells: Cells, field: str) -> str | None:
    cell = cells.get(field)
    return None if cell is None or is_blank(cell) else cell


def says(cells: Cells, field: str) -> bool:
    """Whether the cell holds anything but a way of writing no."""
    return (given(cells, field) or "no").lower() not in _NO


def is_yes(cells: Cells, field: str) -> bool:
    return field in cells and cells[field].lower() in _YES


def author_of(cells: Cells) -> str:
    author = cells.get("user") or cells.get("handle", "").lstrip("/@") or cells.get("name", "")
    if author.startswith("{") and (named := _NAME_IN_PROFILE.search(author)):
        return named[1]  # pandas writes a whole profile into the cell
    return "" if author in reddit.DELETED_AUTHORS else bare_id(author) or author


def moment_of(cells: Cells) -> str | None:
    """The time, with its date where that has a column of its own."""
    time, date = cells.get("time"), cells.get("date")
    if date and time and _CLOCK.fullmatch(time):
        zone = cells["zone"] if _OFFSET.fullmatch(cells.get("zone", "")) else ""
        return f"{date.removesuffix(' 00:00:00')} {time}{zone}"
    return time or date


def links_of(cells: Cells) -> list[str]:
    return _LINK_IN_LIST.findall(cells["links"]) if "links" in cells else []


def content_id(cells: Cells, time: datetime | None, under: str = "") -> str:
    """An id for a row that has none. `under` is its parent or its thread."""
    words = (cells.get("title"), cells.get("text"), cells.get("url"))
    return digest(under, author_of(cells), time, *words)


def titled(title: str | None, text: str | None) -> str:
    """A title and its text, unless the text begins with the title."""
    if title and text and not text.startswith(title):
        return f"{title}\n\n{text}"
    return text or title or ""


def as_shown(text: str, platform: str | None) -> str:
    """Without the escapes and tags that the platform's exports leave in a text."""
    if platform in ("youtube", "4chan"):
        return markup.from_html(text)
    if platform == "mastodon" and text.startswith("<p>"):
        return mastodon.words_and_links(text)[0]
    return markup.unescape(text) if platform in ("twitter", "reddit", "slack") else text
