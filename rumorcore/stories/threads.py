"""The cases of a collection, each under a key of its own and with its posts."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from rumorcore.core import Cascade, Case, Claim, Post
from rumorcore.core.errors import InputError
from rumorcore.stories.wording import claim_wording


@dataclass(frozen=True, eq=False)
class Thread:
    """A cascade, or a claim as a thread of one post with no author."""

    key: str
    """The case's id. One that has none, or an earlier case's, gets a mark made from its text."""
    case: Case

    @cached_property
    def source(self) -> Post:
        if isinstance(self.case, Cascade):
            return self.case.source
        return Post(id=self.key, text=self.case.claim)

    @cached_property
    def replies(self) -> list[Post]:
        posts = self.case.posts[1:] if isinstance(self.case, Cascade) else []
        return [post for post in posts if not post.missing]

    @property
    def posts(self) -> list[Post]:
        return self.replies if self.source.missing else [self.source, *self.replies]

    @property
    def claim(self) -> str:
        """What it says, as a reviewer has worded it if one has."""
        return self.case.claim or self.source.full_text

    @cached_property
    def wording(self) -> str:
        return claim_wording(self.claim)

    def account(self, user: str) -> str:
        """Two platforms may give one id to different people."""
        platform = self.case.platform if isinstance(self.case, Cascade) else None
        return f"{platform}:{user}" if platform else user

    def name_of(self, user: str) -> str:
        return self._names.get(user) or user

    @cached_property
    def _names(self) -> dict[str, str | None]:
        users = self.case.users if isinstance(self.case, Cascade) else []
        return {user.id: user.handle or user.name for user in users}


def threads_of(cases: Iterable[Case]) -> list[Thread]:
    threads: dict[str, Thread] = {}
    repeats: dict[str, int] = {}
    for case in cases:
        if not isinstance(case, Cascade | Claim):
            raise InputError("Give a list of cascades or claims, as rumorcore.read returns.")
        key = case.id or ""
        if not key or key in threads:
            key = marked = f"{key}~{short_digest(case.text)}"
            while key in threads:
                repeats[marked] = repeats.get(marked, 1) + 1
                key = f"{marked}-{repeats[marked]}"
        threads[key] = Thread(key, case)
    return list(threads.values())


def short_digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()
