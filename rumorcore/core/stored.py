"""What every case has, whichever its kind."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from rumorcore.core import migrate
from rumorcore.core.fields import (
    FORMAT_VERSION,
    IGNORED_IF_UNFIT,
    Day,
    Label,
    OptionalId,
    OptionalText,
    Record,
    Version,
    is_blank,
    to_day,
)
from rumorcore.core.judgements import Material, judgements_of, with_judgements
from rumorcore.core.passage import evidence_list
from rumorcore.core.picture import Picture
from rumorcore.core.review import Review
from rumorcore.core.text.wording import counted


class Stored(Record):
    """A case in our own format."""

    version: Version = FORMAT_VERSION
    id: OptionalId = None
    label: Label = None
    event: OptionalText = None
    as_of: Day = None
    """The date at which the claim is judged. With none, it is judged as of today."""
    review: Review | None = None
    offered: Annotated[list[str], IGNORED_IF_UNFIT] = Field(default_factory=list)
    """Digests of what the library and the desk have added, so that what is removed stays out."""
    pictures: Annotated[list[Picture], IGNORED_IF_UNFIT] = Field(default_factory=list)
    """The pictures that the claim arrived as, or with."""
    notes: SkipJsonSchema[list[str]] = Field(default_factory=list, exclude=True, init=False)
    """What was mended or left out as the case was read. Not stored."""

    @model_validator(mode="before")
    @classmethod
    def _as_of_today(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        if data.get("version") == 1:
            data = migrate.case(data)
        notes = _unclear_dates(data)
        if not isinstance(data.get("review"), dict | Review | None):
            notes.append("'review' was left out, since it is not an object.")
            data = data | {"review": None}
        return data | {"notes": notes}

    @property
    def material(self) -> Material:
        """What its review can be about."""
        raise NotImplementedError

    def _with_settled(self, review: Review | None) -> Self:
        """Set the review of a case that is being built, lapsing what no longer applies."""
        if review:
            material, before = self.material, review
            review = with_judgements(review, judgements_of(review, material), material)
            self.notes.extend(before.notes)
            if (count := len(review.lapsed) - len(before.lapsed)) > 0:
                self.notes.append(
                    f"{counted(count, 'judgement')} in the review lapsed: the wording, passage or "
                    "post that was judged is not in the case. The app can restore it."
                )
        self.__dict__["review"] = review
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.to_json() == other.to_json()

    __hash__ = None  # type: ignore[assignment]

    def to_json(self) -> str:
        """One line of our format."""
        body = self.model_dump_json(exclude_defaults=True)
        return f'{{"version":{FORMAT_VERSION},{body[1:]}'


def _unclear_dates(data: dict[str, Any]) -> list[str]:
    dates = {"'as_of'": data.get("as_of")}
    if isinstance(pieces := evidence_list(data.get("evidence")), list):
        for number, piece in enumerate(pieces, 1):
            if isinstance(piece, dict):
                dates[f"Passage {number}'s date"] = piece.get("date")
    return [
        f"{name}, '{str(value)[:60]}', is not one clear day, so it is not compared with other "
        "dates. Write it like 2026-03-01."
        for name, value in dates.items()
        if not is_blank(value) and to_day(value) is None
    ]
