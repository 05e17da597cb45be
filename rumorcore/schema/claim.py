"""A claim with the evidence to check it against."""

from typing import Any, ClassVar, Literal, Self

from pydantic import field_validator, model_validator

from rumorcore.schema import limits
from rumorcore.schema.errors import InputError
from rumorcore.schema.fields import OptionalText, Record, Stored, Text


class Evidence(Record):
    """A passage or an article. One that is not `enabled` stays with the case, unread."""

    text: Text
    publisher: OptionalText = None
    url: OptionalText = None
    enabled: bool = True

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        limits.PASSAGE_CHARACTERS.check(len(self.text))
        return self

    @property
    def in_use(self) -> bool:
        return self.enabled and bool(self.text.strip())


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
    def _can_be_checked(self) -> Self:
        limits.CLAIM_CHARACTERS.check(len(self.claim))
        if not self.claim.strip():
            raise InputError("The claim is empty. Write the statement to check.")
        if not any(piece.in_use for piece in self.evidence):
            raise InputError("The claim has no evidence. Add at least one passage about it.")
        return self

    @property
    def text(self) -> str:
        return self.claim
