"""What every kind of article gives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from urllib.parse import urljoin, urlsplit

import regex

from rumorcore.core.picture import Picture

Progress = Callable[[int, int], None]
"""Told how many pages or seconds are done, and how many there are."""

SENTENCE_END = regex.compile(r"""\p{Sentence_Terminal}["'\p{Pf}\p{Pi}\p{Pe}]*$""")

_MONTH = r"\p{L}[\p{L}\p{M}]{2,11}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|er|\.)?"
_DATE = regex.compile(
    rf"\b(?:{_DAY} (?:de )?{_MONTH},? (?:de )?\d{{4}}|{_MONTH} {_DAY},? \d{{4}}"
    r"|\d{4}-\d\d-\d\d)\b|\d{4}年\d{1,2}月\d{1,2}日"
)
_SET_APART = regex.compile(r"(?:^\W*(?:\p{L}+ ?){0,2}|[:,|·•–—-] ?(?:\p{L}+,? )?)$")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u3000-\u303f\uff00-\uffef]"
_BREAK_WITHOUT_SPACE = regex.compile(rf"(?<={_UNSPACED})\n(?={_UNSPACED})|(?<=\w-)\n")
_DATELINE_CHARACTERS = 100
_DATELINE_PLACES = 8


@dataclass(frozen=True)
class Article:
    text: str
    title: str | None = None
    date: str | None = None
    publisher: str | None = None
    url: str | None = None
    picture: Picture | None = None
    """The first page of a scan."""


def web_link(link: str | None, base: str | None = None) -> str | None:
    """A whole http or https address, or None. One typed as `www.…` gets its scheme."""
    link = (link or "").strip()
    if not link:
        return None
    if link.lower().startswith("www."):
        link = f"https://{link}"
    try:
        link = urljoin(base or "https:", link)
        parts = urlsplit(link)
    except ValueError:
        return None
    return link if parts.scheme in ("http", "https") and parts.hostname else None


def publisher_of(link: str | None) -> str | None:
    """The site that a link leads to."""
    return (urlsplit(web_link(link) or "").hostname or "").removeprefix("www.") or None


def unwrapped(lines: Iterable[str]) -> str:
    """A paragraph's printed lines as one, with no space in a script that uses none."""
    return _BREAK_WITHOUT_SPACE.sub("", "\n".join(lines)).replace("\n", " ")


def dateline(paragraphs: Iterable[str]) -> str | None:
    """The date on a short line near the top, such as "Published 11 April 2019", in ISO form.

    A date inside a sentence or a headline is that of an event, so it does not count.
    """
    for line in islice(filter(None, map(str.strip, paragraphs)), _DATELINE_PLACES):
        if len(line) > _DATELINE_CHARACTERS or not (written := _DATE.search(line)):
            continue
        before, after = line[: written.start()], line[written.end() :]
        is_sentence = SENTENCE_END.search(line) and len(f"{before} {after}".split()) > 3
        if _SET_APART.search(before) and not is_sentence:
            import dateparser

            if moment := dateparser.parse(written[0], settings={"STRICT_PARSING": True}):
                return moment.date().isoformat()
    return None
