"""A claim with the evidence to check it against."""

from typing import Any, ClassVar, Literal, Self

from pydantic import field_validator, model_validator

from rumorcore.core import limits
from rumorcore.core.errors import InputError
from rumorcore.core.fields import OptionalText, Text
from rumorcore.core.identity import digest
from rumorcore.core.judgements import Material
from rumorcore.core.passage import Evidence, evidence_list
from rumorcore.core.review import Review
from rumorcore.core.stored import Stored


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
        return self._with_settled(self.review)

    def _check_wording(self) -> None:
        if not self.claim.strip():
            raise InputError("The claim is empty. Write the statement to check.")

    def check_complete(self) -> None:
        """Refuse a claim with no wording or no evidence, which can be kept but not predicted."""
        self._check_wording()
        if any(piece.in_use for piece in self.evidence):
            return
        if any(piece.text.strip() for piece in self.evidence):
            raise InputError(
                "The claim's evidence is switched off. Switch a passage on, or add one."
            )
        raise InputError("The claim has no evidence. Add at least one passage about it.")

    @property
    def key(self) -> str:
        """Its id by content, which new evidence leaves as it is."""
        return digest(self.id, self.claim, self.speaker, *(own.hash for own in self.pictures))

    @property
    def text(self) -> str:
        return self.claim

    @property
    def wording(self) -> str:
        return self.claim

    @property
    def material(self) -> Material:
        return Material(self.claim, self.evidence)

    def to_claim(self) -> "Claim":
        return self

    def replace(self, **fields: Any) -> "Claim":
        """A validated copy with some fields changed."""
        return Claim(**{**dict(self), **fields})

    def separate(self, wording: str) -> "Claim":
        """One of its claims, on the same evidence, with only the corrections made for that one."""
        bearings = self.review.claim_bearings.get(wording) if self.review else None
        review = Review(bearings=bearings) if bearings else None
        return self.replace(claim=wording, id=None, label=None, review=review)
