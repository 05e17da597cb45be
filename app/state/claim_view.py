"""What the claim's page remembers about an open case, beyond the case itself."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field

from rumorcore.core import Case, Claim, Prediction, Review
from rumorcore.core.review import SeparateClaim


@dataclass
class ClaimView:
    checking: bool | None = None
    """Once it has been checked, every change checks it again. None until it is first shown."""
    focus: str | None = None
    """Of a post's several claims, the one whose bearings the passages show."""
    latest: Prediction | None = None
    earlier: Prediction | None = None
    """The verdict before the last change that moved it."""
    typed: set[int] = field(default_factory=set)
    """The passages that were started on this page, whose editors stand open."""
    removals: int = 0
    """Goes into the keys of passages' widgets, since a removal moves the later passages."""
    undo: list[tuple[Case, Case]] = field(default_factory=list)
    """The case before and after each removal."""
    suggested: dict[str, list[SeparateClaim]] = field(default_factory=dict)
    """A language model's rewording of the post, by the post's words, until it is accepted."""

    def unless_moved(self, change: Callable[..., object]) -> Callable[..., None]:
        """A widget that was drawn before a removal would now change another passage."""
        removals = self.removals

        def guarded(*arguments: object) -> None:
            if self.removals == removals:
                change(*arguments)

        return guarded

    def note(self, prediction: Prediction) -> None:
        if self.latest and self.latest.probabilities != prediction.probabilities:
            self.earlier = self.latest
        self.latest = prediction

    def show_found(self, case: Case) -> None:
        """What was found is read at once, and does not open in the blank passage's editor."""
        self.checking = self.checking or any(piece.in_use for piece in case.evidence)
        if case.evidence and case.evidence[0].found_by:
            self.typed.discard(0)
            self.removals += 1


def as_read(claim: Claim, corrected: bool = True) -> Claim:
    """The claim without the parts of its review that no model reads."""
    bearings = claim.review.bearings if claim.review and corrected else None
    return claim.model_copy(update={"review": Review(bearings=bearings) if bearings else None})


def digest_of(claim: Claim) -> bytes:
    return hashlib.sha256(claim.to_json().encode()).digest()
