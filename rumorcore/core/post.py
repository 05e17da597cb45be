"""Posts and their authors."""

from typing import Annotated, Literal

from pydantic import Field

from rumorcore.core.fields import (
    IGNORED_IF_UNFIT,
    AddedText,
    Count,
    Flag,
    Id,
    OptionalId,
    OptionalText,
    Record,
    Text,
    Time,
)
from rumorcore.core.identity import digest


class Attachment(Record):
    """What a post shows beside its own words. For media, `text` is the alt text."""

    kind: Literal["quote", "link", "media"]
    text: Text = ""
    url: OptionalText = None


class Post(Record):
    """One post. A `missing` one stands in for a post that the file only refers to."""

    id: Id
    parent: OptionalId = None
    text: Text
    user: OptionalId = None
    time: Time = None
    url: OptionalText = None
    missing: bool = False
    attachments: list[Attachment] = Field(default_factory=list)
    community_note: AddedText = None
    """What the platform's readers added under the post. It is not the author's text."""
    reposts: Annotated[Count, IGNORED_IF_UNFIT] = None
    """How often the platform says that it was reposted."""
    reposted_by: Annotated[list[Id], IGNORED_IF_UNFIT] = Field(default_factory=list)
    """The ids of the accounts whose reposts of it were in the file."""
    reposted_at: Annotated[dict[Id, Time], IGNORED_IF_UNFIT] = Field(default_factory=dict)
    """When each of those accounts first reposted it, where the file says."""
    columns: Annotated[dict[str, Text], IGNORED_IF_UNFIT] = Field(default_factory=dict)
    """The filled cells of the table's other columns, by name. No model reads them."""

    @property
    def key(self) -> str:
        """Its id by content. `id` is the file's own, which another file may give to another."""
        return digest(self.full_text, self.user, self.time)

    @property
    def full_text(self) -> str:
        """The post's words, then those of what it quotes, links and shows."""
        return "\n".join(part for part in (self.text, *(a.text for a in self.attachments)) if part)


class User(Record):
    """An author's profile. Any part may be unknown."""

    id: Id
    name: OptionalText = None
    handle: OptionalText = None
    description: Text = ""
    followers: Count = None
    following: Count = None
    posts: Count = None
    verified: Flag = None
    created: Time = None
