"""What the library holds: past fact-checks, and articles."""

import hashlib
from collections.abc import Collection
from typing import Annotated, NamedTuple, Self
from urllib.parse import parse_qsl, urlencode, urlsplit

from pydantic import Field, model_validator

from rumorcore.core import Evidence, limits
from rumorcore.core.errors import InputError
from rumorcore.core.fields import IGNORED_IF_UNFIT, OptionalId, OptionalText, Record
from rumorcore.core.text.sentences import sentences_of
from rumorcore.core.text.words import forms_of, stems_of, words_of
from rumorcore.ingest.articles import publisher_of, web_link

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
    picture: Annotated[str | None, Field(pattern=r"^[0-9a-f]{64,320}$"), IGNORED_IF_UNFIT] = None
    """The perceptual hash of the picture that it is about."""
    from_page: bool = False
    """Its rating is what a web page says of itself, which anyone can write."""

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if not self.claim and not self.text:
            raise InputError("It has no 'claim'. Give the claim that was checked.")
        limits.CLAIM_CHARACTERS.check(len(self.claim or ""))
        limits.PASSAGE_CHARACTERS.check(len(self.text or ""))
        return self

    @classmethod
    def of_article(cls, article: Evidence) -> "Item":
        about = article.model_dump(include={"text", "title", "url", "date", "publisher"})
        return cls(**about, picture=article.picture.hash if article.picture else None)

    def passages(self) -> list[str]:
        """What a search compares with its query."""
        if self.claim:
            return [" ".join(f"{self.claim} {self.title or ''}".split())]
        return passages_of(f"{self.title or ''}\n\n{self.text}")

    def fingerprint(self) -> str:
        """The same for copies, whatever their ids, case and punctuation."""
        whose = page_key(self.url) or f"{self.publisher} {self.date}" if self.claim else ""
        words = " ".join(forms_of(self.claim or self.text or ""))
        whose += self.picture or ""
        return hashlib.blake2b(f"{words}\n{whose}".encode(), digest_size=6).hexdigest()

    def is_trusted(self, hosts: Collection[str]) -> bool:
        """Whether its rating may decide: the user imported it as a check, or trusts its site."""
        return not self.from_page or publisher_of(self.url) in hosts

    def is_edit_of(self, earlier: "Item", same_origin: bool) -> bool:
        """For two items with one id, since separate files often number their rows alike."""
        if self.url and earlier.url:
            return page_key(self.url) == page_key(earlier.url)
        if self.publisher and earlier.publisher and self.publisher != earlier.publisher:
            return False
        new, old = (item.claim or item.text or "" for item in (self, earlier))
        if forms_of(new) == forms_of(old):
            return True
        # Two downloads can have one name too.
        if not same_origin or (self.claim and _names_in(new) != _names_in(old)):
            return False
        return 2 * len(stems_of(new) & stems_of(old)) >= len(stems_of(new) | stems_of(old))

    def merged_into(self, earlier: "Item") -> "Item":
        """A copy that says less takes nothing away, and a page changes no imported check."""
        if self.from_page and not earlier.from_page:
            return earlier
        stated = self.model_dump(exclude_none=True, exclude=None if self.claim else {"id"})
        if earlier.from_page and not self.from_page:
            stated["rating"] = self.rating
        return earlier.model_copy(update=stated)


def _names_in(text: str) -> set[str]:
    """The words that begin with no small letter, so numbers too."""
    return {word.form for word in words_of(text) if not text[word.start].islower()}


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
