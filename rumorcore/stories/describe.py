"""One story's counts, its notable posts and its accounts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rumorcore.core import Post
from rumorcore.core.text.wording import shortened
from rumorcore.stories.period import Period
from rumorcore.stories.stances import Stance, Stances
from rumorcore.stories.story import Role, Story, StoryAccount, StoryPost
from rumorcore.stories.threads import Thread
from rumorcore.stories.wording import title_wording
from rumorcore.verify.threads.replies import is_disputed

_TITLE_CHARACTERS = 140


class Group(NamedTuple):
    id: str
    threads: Sequence[Thread]
    typical: Thread

    def loose_posts(self) -> Iterator[Thread]:
        """Those that have no reply, and are not copies of the typical post."""
        wording = self.typical.wording
        for thread in self.threads:
            if wording and not thread.replies and thread.wording not in ("", wording):
                yield thread


class _ReadPost(NamedTuple):
    thread: Thread
    post: Post
    stance: Stance | None

    @property
    def account(self) -> tuple[str, ...]:
        user = self.post.user
        return (self.thread.account(user),) if user else (self.thread.key, self.post.id)

    def reads_as(self, stance: str) -> bool:
        return self.stance is not None and self.stance.name == stance


def describe(group: Group, name: str | None, stances: Stances, period: Period | None) -> Story:
    posts = list(_read_posts(group, stances))
    times = [own.post.time for own in posts if own.post.time]
    timed = [thread for thread in group.threads if thread.source.time]
    first = min(timed, key=lambda thread: thread.source.time or 0, default=None)
    recent, growth = period.recent_and_growth(times) if period and times else (None, None)
    accounts = {own.account for own in posts if own.post.user}
    reposts = [
        max(own.post.reposts or 0, len(own.post.reposted_by))
        for own in posts
        if own.post.reposts is not None or own.post.reposted_by
    ]
    repliers = len({own.account for own in posts if own.stance})
    denials = _surest_denials(posts)
    return Story(
        id=group.id,
        title=name or _title(group.typical),
        threads=[thread.key for thread in group.threads],
        posts=len(posts),
        accounts=len(accounts) or None,
        reposts=sum(reposts) if reposts else None,
        typical=_quoted(group.typical, group.typical.source),
        first=_quoted(first, first.source) if first else None,
        volume=period.volume(times) if period else [],
        recent=recent,
        growth=growth,
        disputed=is_disputed(len(denials), repliers),
        deniers=len(denials),
        repliers=repliers,
        corrections=[_quoted(own.thread, own.post) for own in denials],
        participants=_participants(posts),
    )


def _read_posts(group: Group, stances: Stances) -> Iterator[_ReadPost]:
    loose = set(group.loose_posts())
    for thread in group.threads:
        if thread in loose:
            stance = stances.of_loose(group.typical.wording, thread.wording)
            yield _ReadPost(thread, thread.source, stance)
        else:
            read = stances.of_replies(thread)
            yield from (_ReadPost(thread, post, read.get(post.id)) for post in thread.posts)


def _surest_denials(posts: Sequence[_ReadPost]) -> list[_ReadPost]:
    denials = [own for own in posts if own.reads_as("deny")]
    surest: dict[tuple[str, ...], _ReadPost] = {}
    for own in sorted(denials, key=lambda own: -own.stance.probability if own.stance else 0):
        surest.setdefault(own.account, own)
    return list(surest.values())


def _participants(posts: Sequence[_ReadPost]) -> list[StoryAccount]:
    roles: dict[str, Counter[str]] = defaultdict(Counter)
    names: dict[str, str] = {}
    role_of = _roles()
    for own in sorted(posts, key=lambda own: (own.post.time is None, own.post.time or 0)):
        acts = [(own.post.user, role := role_of(own))]
        if role == "corrects" or own.post is own.thread.source:
            passed_on: Role = "corrects" if role == "corrects" else "repeats"
            acts += [(user, passed_on) for user in own.post.reposted_by]
        for user, act in acts:
            if user and act:
                roles[own.thread.account(user)][act] += 1
                names.setdefault(own.thread.account(user), own.thread.name_of(user))
    return [StoryAccount(id=user, name=names[user], **counts) for user, counts in roles.items()]


def _roles() -> Callable[[_ReadPost], Role | None]:
    """For posts in order of time, since the first use of some words is not a repeat."""
    seen: set[str] = set()

    def role_of(own: _ReadPost) -> Role | None:
        if own.reads_as("deny"):
            return "corrects"
        if own.post is not own.thread.source:
            return "repeats" if own.reads_as("support") else None
        is_copy = own.thread.wording.casefold() in seen
        seen.add(own.thread.wording.casefold())
        return "repeats" if is_copy else "posts"

    return role_of


def _title(typical: Thread) -> str:
    words = title_wording(typical.claim) or " ".join(typical.claim.split())
    absent = "A thread whose source post is absent"
    return shortened(words, _TITLE_CHARACTERS) or (
        absent if typical.source.missing else "A post with no text"
    )


def _quoted(thread: Thread, post: Post) -> StoryPost:
    return StoryPost(
        thread=thread.key,
        id=post.id,
        text=post.full_text,
        author=post.user and thread.name_of(post.user),
        time=post.time,
        url=post.url,
    )
