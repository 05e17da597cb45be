"""A thread as it was fetched."""

from dataclasses import dataclass, field
from typing import Any

from rumorcore.core import Cascade, User
from rumorcore.ingest.sources import Upload


@dataclass(frozen=True, eq=False)
class FetchedThread(Upload):
    """Its content is the posts, in the platform's own format."""

    profiles: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Fields of `User` that the posts do not give, by user id."""
    follows: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What could not be fetched, and why."""

    def completed(self, cascade: Cascade) -> Cascade:
        """The cascade that was read from the content, with all else that was fetched."""
        users = [User(**dict(user) | self.profiles.get(user.id, {})) for user in cascade.users]
        whole = cascade.replace(users=users, follows=self.follows)
        whole.notes.extend([*cascade.notes, *self.notes])
        return whole
