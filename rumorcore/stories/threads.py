"""The cases of a collection, each with a name of its own and its posts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from rumorcore.core import Cascade, Case, Claim, Post
from rumorcore.core.errors import InputError
from rumorcore.stories.wording import claim_wording


@dataclass(frozen=True, eq=False)
class Thread:
    """A cascade, or a claim as a thread of one post with no author."""

    name: str
    """The case's id. Where it has none, or shares it, `~` and its key follow."""
    key: str
    """The case's content id, under which labels and edits are stored."""
    case: Case

    @cached_property
    def source(self) -> Post:
        if isinstance(self.case, Cascade):
            return self.case.source
        return Post(id=self.name, text=self.case.claim)

    @cached_property
    def replies(self) -> list[Post]:
        posts = self.case.posts[1:] if isinstance(self.case, Cascade) else []
        return [post for post in posts if not post.missing]

    @property
    def posts(self) -> list[Post]:
        return self.replies if self.source.missing else [self.source, *self.replies]

    @cached_property
    def wording(self) -> str:
        """The words by which it is grouped. Empty if its source has none."""
        return claim_wording(self.case.wording)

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


def case_list(cases: Case | Iterable[Case]) -> list[Case]:
    """What a public call was given, as a list of cases."""
    listed = [cases] if isinstance(cases, Cascade | Claim) else list(cases)
    if not all(isinstance(case, Cascade | Claim) for case in listed):
        raise InputError("Give a list of cascades or claims, as rumorcore.read returns.")
    return listed


def threads_of(cases: Iterable[Case]) -> list[Thread]:
    cases = case_list(cases)
    ids, copies, threads = Counter(case.id for case in cases), Counter[str](), []
    for case in cases:
        key = case.key
        copies[key] += 1
        marked = f"{case.id or ''}~{key}" + f"-{copies[key]}" * (copies[key] > 1)
        threads.append(Thread(case.id if case.id and ids[case.id] == 1 else marked, key, case))
    return threads
