"""A piece of evidence."""

import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from rumorcore.core import limits
from rumorcore.core.fields import IGNORED_IF_UNFIT, AddedText, OptionalText, Record, Text, to_day
from rumorcore.core.identity import digest
from rumorcore.core.picture import Picture


class RatingMeaning(Record):
    """What a published rating says of a claim that was found to be the one it rates."""

    claim: Text
    """The rating counts only while the case's claim is worded so."""
    bearing: Literal["supports", "refutes"]


class Checked(Record):
    """What a past fact-check checked, and how that compares with the case's claim."""

    id: OptionalText = None
    """In the library, or on the desk."""
    claim: Text
    against: Text
    """The case's claim, as it was worded when the two were compared."""
    same_claim: bool = False
    imported: bool = False
    """The user imported or rated it. Any other check counts only from a trusted site."""


def statement_of(publisher: str | None, claim: str, rating: str | None) -> str:
    """The text of a check that has no article."""
    claim, who = claim.rstrip("."), publisher or "A fact-checker"
    if rating:
        return f"{who} rated the claim “{claim}” as “{rating}”."
    return f"{who} checked the claim “{claim}”."


class Evidence(Record):
    """A passage or an article. One that is not `enabled` stays with the case, unread."""

    text: Text
    publisher: OptionalText = None
    url: OptionalText = None
    enabled: bool = True
    title: AddedText = None
    date: AddedText = None
    """As the source states it."""
    rating: AddedText = None
    """A published fact-check's own words."""
    rating_means: Annotated[RatingMeaning | None, IGNORED_IF_UNFIT] = None
    checked: Annotated[Checked | None, IGNORED_IF_UNFIT] = None
    found_by: AddedText = None
    """Which source of evidence found it. Absent for what the user gave."""
    picture: Annotated[Picture | None, IGNORED_IF_UNFIT] = None
    """The picture that its text was read from."""

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        limits.PASSAGE_CHARACTERS.check(len(self.text))
        return self

    @property
    def key(self) -> str:
        """Its id, made from its text and its source."""
        return digest(self.text, self.url, self.publisher)

    @property
    def in_use(self) -> bool:
        return self.enabled and bool(self.text.strip())

    @property
    def day(self) -> datetime.date | None:
        return to_day(self.date)


def evidence_list(value: Any) -> Any:
    """Accept a lone passage for a list of one, and a bare text for a passage."""
    pieces = [value] if isinstance(value, str | dict) else value
    if not isinstance(pieces, list | tuple):
        return value
    limits.PASSAGES.check(len(pieces))
    return [{"text": piece} if isinstance(piece, str) else piece for piece in pieces]
