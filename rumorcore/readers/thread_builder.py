"""Gathers an export's posts, in any order and with repeats, and sorts them into cascades."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, TypeVar

from rumorcore.readers.report import Failure, Report
from rumorcore.schema import Cascade, Post, User, limits
from rumorcore.schema.errors import InputError
from rumorcore.schema.fields import Record, to_count, to_id
from rumorcore.schema.tree import id_order

R = TypeVar("R", bound=Record)


class ThreadBuilder:
    def __init__(self, platform: str | None, report: Report) -> None:
        self.platform = platform
        self.report = report
        self._copies: dict[str, list[Post]] = defaultdict(list)
        self._profiles: dict[str, list[User]] = defaultdict(list)
        self._listed: Counter[str] = Counter()
        self._sources: dict[str, str] = {}
        self._groups: dict[str, str] = {}
        self._replies: dict[str, int] = {}
        self._thread_replies: dict[str, int] = {}
        self._about: dict[str, dict[str, Any]] = {}

    def add(
        self,
        post: Post,
        *,
        source: Any = None,
        group: str | None = None,
        replies: Any = None,
        thread_replies: Any = None,
        embedded: bool = False,
        about: dict[str, Any] | None = None,
    ) -> None:
        """Take one copy of a post.

        `source` is the id of its thread's first post; `group` is any other name for its thread.
        `replies` and `thread_replies` are the platform's counts of direct replies and of all.
        An `embedded` copy came inside another post, so it is no duplicate. `about` holds fields
        of the cascade, such as its label.
        """
        if post not in self._copies[post.id]:
            self._copies[post.id].append(post)
        self._listed[post.id] += not (embedded or post.missing)
        if source:
            self._sources[post.id] = str(to_id(source))
        if group:
            self._groups[post.id] = group
        for counts, count in ((self._replies, replies), (self._thread_replies, thread_replies)):
            if count:
                counts[post.id] = max(counts.get(post.id, 0), int(to_count(count) or 0))
        if about:
            self._about[post.id] = about

    def add_stand_in(self, post_id: Any, parent: Any = None, **placing: Any) -> None:
        self.add(Post(id=post_id, parent=parent, text="", missing=True), **placing)

    def add_user(self, user: User) -> str:
        if user not in self._profiles[user.id]:
            self._profiles[user.id].append(user)
        return user.id

    def cascades(self) -> Iterator[Cascade | Failure]:
        """One a conversation, earliest first."""
        posts = {post_id: self._merged_post(copies) for post_id, copies in self._copies.items()}
        self.report.duplicates += sum(max(count - 1, 0) for count in self._listed.values())
        self._attach_to_sources(posts)
        threads = [t for t in self._conversations(posts) if not all(post.missing for post in t)]
        for thread in sorted(threads, key=_earliest):
            try:
                yield self._cascade(thread)
            except InputError as error:
                yield Failure(f"thread {thread[0].id}", error)

    def _merged_post(self, copies: list[Post]) -> Post:
        if len(copies) == 1:
            return copies[0]
        self.report.differing += len({post.text for post in copies if not post.missing}) > 1
        best_first = sorted(copies, key=lambda p: (p.missing, -len(p.text), -len(repr(p)), repr(p)))
        return _filled_in(best_first).model_copy(update={"missing": best_first[0].missing})

    def _attach_to_sources(self, posts: dict[str, Post]) -> None:
        """Add stand-ins for absent parents, and hang what is loose from its thread's source."""
        for post in sorted(posts.values(), key=lambda post: post.id):
            if post.parent:
                posts.setdefault(post.parent, Post(id=post.parent, text="", missing=True))
                if post.id in self._sources and posts[post.parent].missing:
                    self._sources.setdefault(post.parent, self._sources[post.id])
        for post in list(posts.values()):
            source = self._sources.get(post.id, post.id)
            if post.parent is None and source != post.id:
                posts.setdefault(source, Post(id=source, text="", missing=True))
                posts[post.id] = post.model_copy(update={"parent": source})

    def _conversations(self, posts: dict[str, Post]) -> list[list[Post]]:
        """Posts joined by replies or by a group. A cycle stays whole, to be refused by name."""
        linked: dict[Any, list[Any]] = defaultdict(list)
        for post in posts.values():
            group = self._groups.get(post.id)
            for other in filter(None, (post.parent, group and ("group", group))):
                linked[post.id].append(other)
                linked[other].append(post.id)
        seen: set[Any] = set()
        conversations = []
        for start in sorted(posts):
            if start in seen:
                continue
            seen.add(start)
            reached = [start]
            for key in reached:
                fresh = set(linked[key]) - seen
                seen |= fresh
                reached += fresh
            conversations.append([posts[key] for key in reached if key in posts])
        return conversations

    def _cascade(self, thread: list[Post]) -> Cascade:
        present = [post for post in thread if not post.missing]
        limits.POSTS.check(len(present))
        answers = Counter(post.parent for post in present)
        tops = sorted((post for post in thread if not post.parent), key=lambda post: post.id)
        if tops and all(post.missing for post in tops):
            # Of several absent posts, the one that most replies name is the likeliest source.
            source = max(tops, key=lambda post: answers[post.id])
            under = {"parent": source.id}
            thread = [p if p.parent or p is source else p.model_copy(update=under) for p in thread]
        elif len(tops) > 1:
            # The tree is built with fresh stand-ins for these, which never become its source.
            thread = [p for p in thread if p.parent or not p.missing or not answers[p.id]]

        direct = sum(max(self._replies.get(p.id, 0) - answers[p.id], 0) for p in present)
        in_all = max(self._thread_replies.get(post.id, 0) for post in thread)
        authors = sorted({post.user for post in present if post.user} & self._profiles.keys())
        cascade = Cascade(
            platform=self.platform,
            posts=thread,
            users=[self._merged_user(self._profiles[author]) for author in authors],
            unseen_replies=max(direct, in_all - sum(bool(post.parent) for post in present)),
        )
        about: dict[str, Any] = {"id": cascade.source.id}
        for post in reversed(cascade.posts):
            about |= self._about.get(post.id, {})
        return cascade.model_copy(update=about)

    @staticmethod
    def _merged_user(copies: list[User]) -> User:
        if len(copies) == 1:
            return copies[0]
        return _filled_in(sorted(copies, key=lambda user: (-len(repr(user)), repr(user))))


def _filled_in(copies: list[R]) -> R:
    """The first copy, with each empty field taken from the next that has it."""
    fields: dict[str, Any] = {}
    for copy in reversed(copies):
        fields |= {name: value for name, value in copy if value not in (None, "", [])}
    return copies[0].model_copy(update=fields)


def _earliest(thread: list[Post]) -> tuple[float, tuple[int, str]]:
    return min((p.time.timestamp() if p.time else math.inf, id_order(p.id)) for p in thread)
