"""What the library holds: past fact-checks, and articles."""

import hashlib
from typing import NamedTuple, Self
from urllib.parse import parse_qsl, urlencode, urlsplit

from pydantic import model_validator

from rumorcore.core import Evidence, limits
from rumorcore.core.errors import InputError
from rumorcore.core.fields import OptionalId, OptionalText, Record
from rumorcore.core.text.sentences import sentences_of
from rumorcore.core.text.words import forms_of, stems_of
from rumorcore.ingest.articles import web_link

_PASSAGE_CHARACTERS = 600
_TRACKING = ("utm_", "fbclid", "gclid", "igshid", "mc_cid", "mc_eid", "ref_src")


class Item(Record):
    """A fact-check has a `claim`, and an article has only `text`."""

    id: OptionalId = None
    claim: OptionalText = None
    title: OptionalText = None
    url: OptionalText = None
    rating: OptionalText = None
    date: OptionalText = None
    publisher: OptionalText = None
    text: OptionalText = None

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if not self.claim and not self.text:
            raise InputError("It has no 'claim'. Give the claim that was checked.")
        limits.CLAIM_CHARACTERS.check(len(self.claim or ""))
        limits.PASSAGE_CHARACTERS.check(len(self.text or ""))
        return self

    @classmethod
    def of_article(cls, article: Evidence) -> "Item":
        return cls(**article.model_dump(include={"text", "title", "url", "date", "publisher"}))

    def passages(self) -> list[str]:
        """What a search compares with its query."""
        if self.claim:
            return [" ".join(f"{self.claim} {self.title or ''}".split())]
        return passages_of(f"{self.title or ''}\n\n{self.text}")

    def fingerprint(self) -> str:
        """The same for copies, whatever their ids, case and punctuation."""
        whose = page_key(self.url) or f"{self.publisher} {self.date}" if self.claim else ""
        words = " ".join(forms_of(self.claim or self.text or ""))
        return hashlib.blake2b(f"{words}\n{whose}".encode(), digest_size=6).hexdigest()

    def is_edit_of(self, earlier: "Item") -> bool:
        """For two items with one id, since separate files often number their rows alike."""
        if self.url and earlier.url and page_key(self.url) != page_key(earlier.url):
            return False
        ours, theirs = (stems_of(item.claim or item.text or "") for item in (self, earlier))
        return 2 * len(ours & theirs) >= len(ours | theirs)


class Candidate(NamedTuple):
    """An item, with its passage that is nearest to a query."""

    item: Item
    passage: str
    cosine: float
    bm25: float = 0.0


def passages_of(text: str) -> list[str]:
    """Runs of whole sentences, short enough for the models that search."""
    passages: list[str] = []
    for sentence in sentences_of(text):
        if passages and len(passages[-1]) + len(sentence) < _PASSAGE_CHARACTERS:
            passages[-1] += f" {sentence}"
        else:
            passages.append(sentence)
    return passages


def page_key(link: str | None) -> str | None:
    """The same for every spelling of a page's link."""
    if not link:
        return None
    try:
        parts = urlsplit(web_link(link) or link)
    except ValueError:
        return link
    query = [pair for pair in parse_qsl(parts.query) if not pair[0].startswith(_TRACKING)]
    page = parts.netloc.lower().removeprefix("www.") + parts.path.rstrip("/")
    return f"{page}?{urlencode(sorted(query))}".removesuffix("?")
