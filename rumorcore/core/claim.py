"""A claim with the evidence to check it against."""

import datetime
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import field_validator, model_validator

from rumorcore.core import limits
from rumorcore.core.errors import InputError
from rumorcore.core.fields import IGNORED_IF_UNFIT, AddedText, OptionalText, Record, Text, to_day
from rumorcore.core.stored import Stored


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

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        limits.PASSAGE_CHARACTERS.check(len(self.text))
        return self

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


class Claim(Stored):
    """A statement, who made it, and passages that may bear on it."""

    kind: ClassVar[Literal["claim"]] = "claim"

    claim: Text
    speaker: OptionalText = None
    evidence: list[Evidence]

    _evidence_list = field_validator("evidence", mode="before")(evidence_list)

    @model_validator(mode="before")
    @classmethod
    def _absent_evidence_is_empty(cls, data: Any) -> Any:
        return {**data, "evidence": data.get("evidence") or []} if isinstance(data, dict) else data

    @model_validator(mode="after")
    def _states_a_claim(self) -> Self:
        limits.CLAIM_CHARACTERS.check(len(self.claim))
        # Someone at work on a case may gather the evidence before they word the claim.
        if self.review is None:
            self._check_wording()
        return self

    def _check_wording(self) -> None:
        if not self.claim.strip():
            raise InputError("The claim is empty. Write the statement to check.")

    def check_complete(self) -> None:
        """An unfinished claim can be kept, but not predicted."""
        self._check_wording()
        if not any(piece.in_use for piece in self.evidence):
            raise InputError("The claim has no evidence. Add at least one passage about it.")

    def replace(self, **fields: Any) -> "Claim":
        """A validated copy with some fields changed."""
        return Claim(**{**dict(self), **fields})

    def separate(self, wording: str) -> "Claim":
        """One of its claims, on the same evidence. A review of the whole may not hold for it."""
        return self.replace(claim=wording, id=None, label=None, review=None)

    @property
    def text(self) -> str:
        return self.claim
