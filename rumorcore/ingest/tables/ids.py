"""Ids as spreadsheets and scripts leave them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from rumorcore.core.fields import is_blank, rounded_id, to_id
from rumorcore.ingest.permalinks import parse_permalink

NO_PARENT = ("0", "-1", "root", "missing", "false")
_DRESSED_NUMBER = re.compile(r"""'(\d+)|=?"(\d+)"|(\d+)[.,]0+""")
_SPREADSHEET_DIGITS = 15
_FLOAT = re.compile(r"\d\.(\d+)e\+1[5-9]")
_REFERENCES = ("parent", "thread", "retweeted", "quoted")


def bare_id(cell: str | None) -> str:
    """An id without what pandas and spreadsheets put around a number. Empty for none."""
    if cell is None or is_blank(cell):
        return ""
    if cell.isalnum():
        return cell
    dressed = _DRESSED_NUMBER.fullmatch(cell)
    return next(filter(None, dressed.groups())) if dressed else cell


def cell_id(cell: str | None) -> str | None:
    """As `bare_id`, but one that was rounded to a power of ten is refused."""
    return to_id(bare_id(cell)) or None


def linked_id(cell: str) -> str:
    """As `bare_id`, and a link stands for the id in it. Bluesky's `at://` addresses are ids."""
    link = None if cell.startswith("at://") else parse_permalink(cell)
    return link.id if link else bare_id(cell)


def id_in(cell: str | None) -> str:
    """As `linked_id`, but one that was rounded to a power of ten is refused."""
    return to_id(linked_id(cell)) if cell and not cell.isdigit() else cell or ""


def is_platform_id(post_id: str) -> bool:
    return is_long_number(post_id) or post_id.startswith(("at://", "t1_", "t3_"))


def is_long_number(post_id: str) -> bool:
    """As X's, TikTok's and Instagram's ids are, and nobody's own numbering is."""
    return post_id.isdigit() and len(post_id) > _SPREADSHEET_DIGITS


def is_serial_number(post_id: str) -> bool:
    """As someone's own numbering is, which can equal another column's by chance."""
    return post_id.isdigit() and len(post_id) < 6


def restore_references(rows: Sequence[dict[str, str]]) -> None:
    """pandas keeps a column with blanks as floats, whose 16 or 17 digits still pick out one id.

    A spreadsheet's 15 digits or fewer are left as they are, to be refused.
    """
    floats = [
        (row, field, number)
        for row in rows
        for field in _REFERENCES
        if (number := _FLOAT.fullmatch(row.get(field, "")))
    ]
    if not any(len(number[1]) >= _SPREADSHEET_DIGITS for _, _, number in floats):
        return
    whole: dict[float, set[str]] = defaultdict(set)
    for row in rows:
        for field in ("id", *_REFERENCES):
            if is_long_number(row.get(field, "")):
                whole[float(row[field])].add(row[field])
    for row, field, number in floats:
        ids = whole.get(float(number[0])) or {f"near-{float(number[0]):.0f}"}
        if len(ids) == 1:
            (row[field],) = ids


def check_digits_kept(ids: Iterable[str]) -> None:
    """Refuse long ids whose last digits are all zeros, which chance cannot explain."""
    long_ids = [post_id for post_id in ids if is_long_number(post_id)]
    lost = [post_id[_SPREADSHEET_DIGITS:] for post_id in set(long_ids)]
    if len(long_ids) > 1 and sum(map(len, lost)) >= 4 and not any(map(int, lost)):
        raise rounded_id(long_ids[0])
