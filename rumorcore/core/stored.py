"""What every case has, whichever its kind."""

from typing import Annotated

from rumorcore.core.fields import (
    FORMAT_VERSION,
    IGNORED_IF_UNFIT,
    Day,
    Label,
    OptionalId,
    OptionalText,
    Record,
    Version,
)
from rumorcore.core.review import Review


class Stored(Record):
    """A case in our own format."""

    version: Version = FORMAT_VERSION
    id: OptionalId = None
    label: Label = None
    event: OptionalText = None
    as_of: Day = None
    """The date at which the claim is judged. With none, it is judged as of today."""
    review: Annotated[Review | None, IGNORED_IF_UNFIT] = None

    def to_json(self) -> str:
        """One line of our format."""
        body = self.model_dump_json(exclude_defaults=True)
        return f'{{"version":{FORMAT_VERSION},{body[1:]}'
