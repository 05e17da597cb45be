"""Ids as spreadsheets and scripts leave them."""

import re
from collections.abc import Iterable

from rumorcore.schema.fields import is_blank, rounded_id, to_id

_DRESSED_NUMBER = re.compile(r"""'(\d+)|="(\d+)"|(\d+)[.,]0+""")
_SPREADSHEET_DIGITS = 15


def bare_id(cell: str | None) -> str:
    """An id without what pandas and spreadsheets put around a number. Empty for none."""
    if cell is None or is_blank(cell):
        return ""
    dressed = _DRESSED_NUMBER.fullmatch(cell)
    return next(filter(None, dressed.groups())) if dressed else cell


def cell_id(cell: str | None) -> str | None:
    """As `bare_id`, but one that was rounded to a power of ten is refused."""
    return to_id(bare_id(cell)) or None


def is_long_number(post_id: str) -> bool:
    """As X's, TikTok's and Instagram's ids are, and nobody's own numbering is."""
    return post_id.isdigit() and len(post_id) > _SPREADSHEET_DIGITS


def is_serial_number(post_id: str) -> bool:
    """As someone's own numbering is, which can equal another column's by chance."""
    return post_id.isdigit() and len(post_id) < 6


def check_digits_kept(ids: Iterable[str]) -> None:
    """Refuse long ids whose last digits are all zeros, which chance cannot explain."""
    long_ids = [post_id for post_id in ids if is_long_number(post_id)]
    lost = [post_id[_SPREADSHEET_DIGITS:] for post_id in set(long_ids)]
    if len(long_ids) > 1 and sum(map(len, lost)) >= 4 and not any(map(int, lost)):
        raise rounded_id(long_ids[0])
