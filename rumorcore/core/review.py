"""A person's work on a case."""

from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError, model_validator
from pydantic.json_schema import SkipJsonSchema

from rumorcore.core.errors import InputError
from rumorcore.core.fields import Day, OptionalId, OptionalText, Record, Text, is_blank
from rumorcore.core.passage import Evidence

Rating = Literal["true", "mostly-true", "mixed", "missing-context", "false", "satire", "unverified"]
Stance = Literal["support", "deny", "query", "comment"]
ReviewedBearing = Literal["supports", "refutes", "reports", "neither"]


def _hyphenated(rating: Any) -> Any:
    return "-".join(str(rating).casefold().split()) if isinstance(rating, str | bool) else rating


class Quote(Record):
    """Words chosen for the report, from a post or from a passage."""

    post: OptionalId = None
    passage: int | None = None
    """Its index in the case's `evidence`."""
    text: Text = ""
    """For a post, empty means all of it."""


class SeparateClaim(Record):
    """One of several claims that a post makes. It is checked on the case's evidence."""

    text: Text = ""
    enabled: bool = True


class Subject(Record):
    """A passage or a post, as it was when it was judged."""

    key: str = ""
    """Its id by content. Empty if the review named something that the case did not have."""
    words: Text = ""
    """How its text began."""


class Judged(Record):
    """What a review's judgements were made on."""

    claim: Text = ""
    passages: dict[int, Subject] = Field(default_factory=dict)
    posts: dict[str, Subject] = Field(default_factory=dict)


class Judgement(Record):
    """One entry of a review, with what it was made on."""

    kind: Literal["rating", "conclusion", "url", "claims", "stance", "bearing", "quote", "label"]
    value: Text | list[SeparateClaim]
    claim: str | None = None
    """The wording that it depends on. A stance or a quotation depends on none."""
    separate: bool = False
    """That wording is one of the separate claims."""
    passage: int | None = None
    post: str | None = None
    subject: Subject | None = None
    """That passage or post."""
    successor: str | None = None
    """The key of the passage that has taken its passage's place, or empty if none has."""
    removed: Evidence | None = None
    """Its passage, if that was removed. Restoring the judgement brings it back."""
    replaced: bool = False
    """Another judgement took its place, so it returns only if it is restored."""


class Review(Record):
    """The reviewer's own finding, and their corrections to the models' reading.

    On a case, these fields hold only what applies to the case as it is now. The rest is `lapsed`.
    """

    rating: Annotated[Rating | None, BeforeValidator(_hyphenated)] = None
    conclusion: Text = ""
    author: OptionalText = None
    organisation: OptionalText = None
    """Who publishes the finding."""
    date: Day = None
    stances: dict[str, Stance] = Field(default_factory=dict)
    """By post id."""
    bearings: dict[int, ReviewedBearing] = Field(default_factory=dict)
    """By the passage's index in the case's `evidence`."""
    quotes: list[Quote] = Field(default_factory=list)
    claims: list[SeparateClaim] = Field(default_factory=list)
    """The case's claim, as the reviewer split it."""
    claim_bearings: dict[str, dict[int, ReviewedBearing]] = Field(default_factory=dict)
    """The `bearings` of each separate claim, by its wording."""
    url: OptionalText = None
    """Where the finding is published."""
    names: dict[str, bool] = Field(default_factory=dict)
    """Words in running text, as written, and whether pseudonyms replace them."""
    changed_by: OptionalText = None
    """Who last changed the review, where people sign in."""
    judged: Judged | None = None
    """Without it, the review is taken as made on the case as it stands."""
    lapsed: list[Judgement] = Field(default_factory=list)
    """Judgements on a wording, passage or post that has since changed, the latest first."""
    notes: SkipJsonSchema[list[str]] = Field(default_factory=list, exclude=True, init=False)
    """The entries that could not be read. Not stored."""

    @model_validator(mode="before")
    @classmethod
    def _keep_good_entries(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        kept: dict[str, Any] = {}
        bad = [str(name) for name in data if name not in cls.model_fields]
        for name in (name for name in cls.model_fields if name in data and name != "notes"):
            value = data[name]
            if _fits(name, value):
                kept[name] = value
            elif isinstance(value, dict) and name != "judged" and _fits(name, {}):
                kept[name] = {at: own for at, own in value.items() if _fits(name, {at: own})}
                bad += [f"{name}.{at}: {own}" for at, own in value.items() if at not in kept[name]]
            elif isinstance(value, list) and _fits(name, []):
                kept[name] = [own for own in value if _fits(name, [own])]
                bad += [f"{name}: {own}" for own in value if not _fits(name, [own])]
            elif value is not None:
                bad.append(f"{name}: {value}")
        notes = [f"The review's '{entry[:80]}' is not valid, and was left out." for entry in bad]
        return kept | {"notes": notes}

    @property
    def has_finding(self) -> bool:
        """Whether it has a rating or a conclusion."""
        return bool(self.rating or self.conclusion.strip())

    @property
    def has_work(self) -> bool:
        """Whether it holds more than a choice of claims."""
        marks = (self.stances, self.bearings, self.claim_bearings, self.quotes, self.names)
        return self.has_finding or any((*marks, self.url, self.lapsed))

    def unbound(self) -> "Review":
        """The judgements that apply, for a copy of the case whose texts are rewritten in place."""
        return self.model_copy(update={"judged": None, "lapsed": []})


@cache
def _adapter(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(Review.model_fields[name].rebuild_annotation())


def _fits(name: str, value: Any) -> bool:
    try:
        return _adapter(name).validate_python(value) is not None or is_blank(value)
    except (ValidationError, InputError):
        return False
