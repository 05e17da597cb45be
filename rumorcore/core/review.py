"""A person's work on a case."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from rumorcore.core.fields import IGNORED_IF_UNFIT, AddedText, Day, OptionalId, Record, Text

Rating = Literal["true", "mostly-true", "mixed", "missing-context", "false", "satire", "unverified"]
Stance = Literal["support", "deny", "query", "comment"]
ReviewedBearing = Literal["supports", "refutes", "reports", "neither"]


def _hyphenated(rating: Any) -> Any:
    return "-".join(rating.casefold().split()) if isinstance(rating, str) else rating


class Quote(Record):
    """Words chosen for the report, from a post or from a passage."""

    post: OptionalId = None
    passage: int | None = None
    """Its place in the case's `evidence`."""
    text: Text = ""
    """For a post, empty means all of it."""


class SeparateClaim(Record):
    """One of several claims that a post makes. It is checked on the case's evidence."""

    text: Text = ""
    enabled: bool = True


class Review(Record):
    """The reviewer's own finding, and their corrections to the models' reading."""

    rating: Annotated[Rating | None, BeforeValidator(_hyphenated), IGNORED_IF_UNFIT] = None
    conclusion: Annotated[Text, IGNORED_IF_UNFIT] = ""
    author: AddedText = None
    date: Day = None
    stances: Annotated[dict[str, Stance], IGNORED_IF_UNFIT] = Field(default_factory=dict)
    """By post id."""
    bearings: Annotated[dict[int, ReviewedBearing], IGNORED_IF_UNFIT] = Field(default_factory=dict)
    """By the passage's place in the case's `evidence`."""
    quotes: Annotated[list[Quote], IGNORED_IF_UNFIT] = Field(default_factory=list)
    claims: Annotated[list[SeparateClaim], IGNORED_IF_UNFIT] = Field(default_factory=list)
    """The case's claim, as the reviewer split it."""
    url: AddedText = None
    """Where the finding is published."""
    names: Annotated[dict[str, bool], IGNORED_IF_UNFIT] = Field(default_factory=dict)
    """Words in running text, as written, and whether pseudonyms replace them."""

    @property
    def has_finding(self) -> bool:
        """Corrections and quotations alone are no finding."""
        return bool(self.rating or self.conclusion.strip())
