"""Gathers an export's posts, in any order and with repeats, and sorts them into cascades."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, TypeVar

from rumorcore.core import Cascade, Post, User, limits
from rumorcore.core.errors import InputError
from rumorcore.core.fields import Record, to_count, to_id, to_time
from rumorcore.core.tree import id_order
from rumorcore.ingest.report import EARLIER_VERSIONS, EMPTY, RETWEETS, Failure, Report

R = TypeVar("R", bound=Record)
_MADE_ID = re.compile(r"^(?:\w+-)?[0-9a-f]{16}(?:-\d+)?$")
_SUBMISSION = "t3_"  # what Reddit puts before a source post's id


class ThreadBuilder:
    """Builders with the same `scope` share their ids, and are pooled. None is a scope to itself."""

    def __init__(self, platform: str | None, scope: str | None = None, name: str = "") -> None:
        self.platform = platform
        self.scope = scope
        self.name = name
        self.records = 0
        """How many records the parser took in for this builder."""
        self.set_aside: Counter[str] = Counter()
        self.notes: list[str] = []
        self.question: InputError | None = None
        """Asked in place of reading, unless another file turns out to complete this one."""
        self._copies: dict[str, list[Post]] = defaultdict(list)
        self._profiles: dict[str, list[User]] = defaultdict(list)
        self._listed: Counter[str] = Counter()
        self._absent: set[str] = set()
        """The posts that replies name, and that have no record of their own."""
        self._sources: dict[str, str] = {}
        self._groups: dict[str, str] = {}
        self._replies: dict[str, int] = {}
        self._thread_replies: dict[str, int] = {}
        self._about: dict[str, dict[str, Any]] = {}
        self._versions: dict[str, list[str]] = {}
        self._reposts: dict[str, int] = {}
        self._reposters: dict[str, dict[str, datetime | None]] = defaultdict(dict)

    def add(
        self,
        post: Post,
        *,
        source: Any = None,
        group: str | None = None,
        replies: Any = None,
        thread_replies: Any = None,
        reposts: Any = None,
        embedded: bool = False,
        versions: Sequence[Any] | None = None,
        about: dict[str, Any] | None = None,
    ) -> None:
        """Take one copy of a post.

        `source` is the id of its thread's first post; `group` is any other name for its thread.
        `replies`, `thread_replies` (at any depth) and `reposts` are the platform's own counts.
        An `embedded` copy came inside another post, so it is no duplicate. `versions` are the ids
        of an edited post, oldest first. `about` holds fields of the cascade, such as its label.
        """
        _add_copy(self._copies[post.id], post)
        if not (embedded or post.missing):
            self._listed[post.id] += 1
            self._absent.discard(post.id)
        if source:
            self._sources[post.id] = str(to_id(source))
        if group:
            self._groups[post.id] = group
        for other in (post.parent, self._sources.get(post.id)):
            if other and other not in self._listed:
                self._absent.add(other)
        for counts, count in zip(self._counts, (replies, thread_replies, reposts), strict=True):
            if count:
                counts[post.id] = max(counts.get(post.id, 0), int(to_count(count) or 0))
        if versions and len(versions) > 1:
            self._add_versions([str(to_id(version)) for version in versions])
        if about:
            self._about[post.id] = about

    def add_stand_in(self, post_id: Any, parent: Any = None, **placing: Any) -> None:
        self.add(Post(id=post_id, parent=parent, text="", missing=True), **placing)

    def add_repost(self, original: Any, user: Any, time: Any = None) -> None:
        """A repost is set aside, and leaves its author and time on the post that it repeats."""
        self.set_aside[RETWEETS] += 1
        if original and user:
            self.add_reposter(str(original), str(user), to_time(time))

    def add_reposter(self, post_id: str, user: str, time: datetime | None) -> None:
        times = self._reposters[post_id]
        times[user] = min(filter(None, (time, times.get(user))), default=None)

    def add_user(self, user: User) -> str:
        _add_copy(self._profiles[user.id], user)
        return user.id

    def count_records(self) -> None:
        """For a parser of nested JSON, whose records are the posts that it came across."""
        if not self._listed and not self.set_aside:
            self.set_aside[EMPTY] += 1
        self.records = self._listed.total() + self.set_aside.total()

    def completes(self, other: "ThreadBuilder") -> bool:
        """Whether one holds posts that the other's replies name, and no id is in both."""
        if self.platform and other.platform and self.platform != other.platform:
            return False
        are_linked = self._holds_any(other._absent) or other._holds_any(self._absent)
        return are_linked and self._listed.keys().isdisjoint(other._listed.keys())

    def _holds_any(self, names: set[str]) -> bool:
        if len(names) > len(self._listed):
            return any(
                own in names or own.removeprefix(_SUBMISSION) in names for own in self._listed
            )
        return any(name in self._listed or _SUBMISSION + name in self._listed for name in names)

    def absorb(self, other: "ThreadBuilder") -> None:
        self.platform = self.platform or other.platform
        self.records += other.records
        self.question = None
        self.set_aside.update(other.set_aside)
        self.notes += [note for note in other.notes if note not in self.notes[-5:]]
        for post_id, posts in other._copies.items():
            self._copies[post_id] += posts
        self._absent.difference_update(other._listed)
        self._absent.update(name for name in other._absent if name not in self._listed)
        for user_id, users in other._profiles.items():
            for user in users:
                _add_copy(self._profiles[user_id], user)
        self._listed.update(other._listed)
        self._sources |= other._sources
        self._groups |= other._groups
        self._about |= other._about
        for versions in other._versions.values():
            self._add_versions(versions)
        for post_id, reposters in other._reposters.items():
            for user_id, time in reposters.items():
                self.add_reposter(post_id, user_id, time)
        for mine, theirs in zip(self._counts, other._counts, strict=True):
            mine |= {name: max(count, mine.get(name, 0)) for name, count in theirs.items()}

    def cascades(self, report: Report) -> Iterator[Cascade | Failure]:
        """One a conversation, earliest first."""
        posts = {name: self._merged_post(copies, report) for name, copies in self._copies.items()}
        self._add_reposts(posts)
        self._keep_latest_versions(posts)
        self._join_bare_submissions(posts)
        report.records += self.records
        report.set_aside.update(self.set_aside)
        report.duplicates += self._listed.total() - len(self._listed)
        report.embedded += sum(not p.missing and p.id not in self._listed for p in posts.values())
        for note in self.notes:
            report.note(note)
        self._attach_to_sources(posts)
        users = {user_id: self._merged_user(copies) for user_id, copies in self._profiles.items()}
        threads = [t for t in self._conversations(posts) if not all(post.missing for post in t)]
        for thread in sorted(threads, key=_earliest):
            try:
                yield self._cascade(thread, users)
            except InputError as error:
                report.refused += sum(not post.missing for post in thread)
                yield Failure(f"thread {thread[0].id}", error)

    @property
    def _counts(self) -> tuple[dict[str, int], ...]:
        return self._replies, self._thread_replies, self._reposts

    def _add_reposts(self, posts: dict[str, Post]) -> None:
        for post_id in (self._reposts.keys() | self._reposters.keys()) & posts.keys():
            times = sorted(self._reposters.get(post_id, {}).items())
            spread = {
                "reposts": self._reposts.get(post_id),
                "reposted_by": [user for user, _ in times],
                "reposted_at": {user: time for user, time in times if time},
            }
            posts[post_id] = posts[post_id].model_copy(update=spread)

    def _add_versions(self, versions: list[str]) -> None:
        self._versions[versions[0]] = max(versions, self._versions.get(versions[0], []), key=len)

    def _keep_latest_versions(self, posts: dict[str, Post]) -> None:
        """An edited post keeps its first id, which replies name, and its last words."""
        renamed: dict[str, str] = {}
        for first, versions in self._versions.items():
            if present := [posts.pop(version) for version in versions if version in posts]:
                listed = [self._listed.pop(version, 0) for version in versions]
                renamed |= dict.fromkeys(versions, first)
                posts[first] = present[-1].model_copy(update={"id": first})
                if present[-1].id in self._sources:
                    self._sources.setdefault(first, self._sources[present[-1].id])
                if any(listed):
                    earlier = sum(map(bool, listed)) - 1
                    self._listed[first] = sum(listed) - earlier
                    self.set_aside[EARLIER_VERSIONS] += earlier
        self._rename_references(posts, renamed)

    def _join_bare_submissions(self, posts: dict[str, Post]) -> None:
        """A table of comments that shows no sign of Reddit names its posts without their prefix."""
        renamed = {own: _SUBMISSION + own for own in self._absent if _SUBMISSION + own in posts}
        for name in renamed:
            posts.pop(name, None)
        self._rename_references(posts, renamed)

    def _rename_references(self, posts: dict[str, Post], renamed: dict[str, str]) -> None:
        for post in list(posts.values()) if renamed else ():
            if post.parent in renamed:
                posts[post.id] = post.model_copy(update={"parent": renamed[post.parent]})
        self._sources = {name: renamed.get(top, top) for name, top in self._sources.items()}

    @staticmethod
    def _merged_post(copies: list[Post], report: Report) -> Post:
        if len(copies) == 1:
            return copies[0]
        report.differing += len({post.text for post in copies if not post.missing}) > 1
        best_first = sorted(copies, key=lambda p: (p.missing, -len(p.text), -len(repr(p)), repr(p)))
        return _filled_in(best_first).model_copy(update={"missing": best_first[0].missing})

    def _attach_to_sources(self, posts: dict[str, Post]) -> None:
        """Add stand-ins for absent parents, and hang what is loose from its thread's source."""
        for post in sorted(posts.values(), key=lambda post: post.id):
            if post.parent:
                if post.parent not in posts:
                    posts[post.parent] = Post(id=post.parent, text="", missing=True)
                if post.id in self._sources and posts[post.parent].missing:
                    self._sources.setdefault(post.parent, self._sources[post.id])
        for post in list(posts.values()):
            source = self._sources.get(post.id, post.id)
            if post.parent is None and source != post.id:
                if source not in posts:
                    posts[source] = Post(id=source, text="", missing=True)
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
        for start in posts:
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

    def _cascade(self, thread: list[Post], users: dict[str, User]) -> Cascade:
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
        authors = {user for post in present for user in (post.user, *post.reposted_by)}
        cascade = Cascade(
            platform=self.platform,
            posts=thread,
            users=[users[author] for author in authors if author in users],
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


def _add_copy(copies: list[R], copy: R) -> None:
    if not copies or copies[-1] != copy:
        copies.append(copy)


def _filled_in(copies: list[R]) -> R:
    """The first copy, with each empty field taken from the next that has it."""
    fields: dict[str, Any] = {}
    for copy in reversed(copies):
        fields |= {name: value for name, value in copy if value not in (None, "", [], {})}
    return copies[0].model_copy(update=fields)


def _earliest(thread: list[Post]) -> tuple[float, tuple[int, str]]:
    """Threads with no times, and whose ids were made from their content, keep the file's order."""
    first = min(thread, key=lambda p: (p.time.timestamp() if p.time else math.inf, id_order(p.id)))
    return first.time.timestamp() if first.time else math.inf, id_order(_MADE_ID.sub("", first.id))
