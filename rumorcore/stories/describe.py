"""One story's counts, its notable posts and its accounts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rumorcore.core import Cascade, Post
from rumorcore.core.text.wording import shortened
from rumorcore.stories.period import Period
from rumorcore.stories.stances import Stances
from rumorcore.stories.story import Role, Story, StoryAccount, StoryPost
from rumorcore.stories.threads import Thread
from rumorcore.stories.wording import claim_wording, title_wording
from rumorcore.verify.threads.replies import dispute_of

_TITLE_CHARACTERS = 140


class Group(NamedTuple):
    id: str
    threads: Sequence[Thread]
    typical: Thread

    def loose_posts(self) -> Iterator[Thread]:
        """The posts that have no reply, and are not copies of the typical post."""
        for thread in self.threads:
            is_loose = isinstance(thread.case, Cascade) and not thread.replies
            if is_loose and thread.wording not in ("", self.typical.wording):
                yield thread


class _ReadPost(NamedTuple):
    thread: Thread
    post: Post
    stance: str | None
    probability: float

    @property
    def account(self) -> tuple[str, ...]:
        user = self.post.user
        return (self.thread.account(user),) if user else (self.thread.name, self.post.id)


def describe(group: Group, name: str | None, stances: Stances, period: Period | None) -> Story:
    posts, read = [], []
    for thread in group.threads:
        replies = stances.of(thread, group.typical.wording)
        names, sureness = (replies.stances, replies.stance_probabilities) if replies else ({}, {})
        posts += [
            _ReadPost(thread, post, names.get(post.id), sureness.get(post.id, 0))
            for post in thread.posts
        ]
        if replies and isinstance(thread.case, Cascade):
            read.append((thread.case, replies))
    times = [own.post.time for own in posts if own.post.time]
    timed = [thread for thread in group.threads if thread.source.time]
    first = min(timed, key=lambda thread: thread.source.time or 0, default=None)
    recent, growth = period.recent_and_growth(times) if period and times else (None, None)
    reposts = [
        max(own.post.reposts or 0, len(own.post.reposted_by))
        for own in posts
        if own.post.reposts is not None or own.post.reposted_by
    ]
    denials: dict[tuple[str, ...], _ReadPost] = {}
    for own in sorted(posts, key=lambda own: -own.probability):
        if own.stance == "deny":
            denials.setdefault(own.account, own)
    return Story(
        id=group.id,
        title=name or title_of(group.typical),
        threads=[thread.name for thread in group.threads],
        keys=[thread.key for thread in group.threads],
        posts=len(posts),
        accounts=len({own.account for own in posts if own.post.user}) or None,
        reposts=sum(reposts) if reposts else None,
        typical=_quoted(group.typical, group.typical.source),
        first=_quoted(first, first.source) if first else None,
        volume=period.volume(times) if period else [],
        recent=recent,
        growth=growth,
        disputed=bool(denials) and dispute_of(read).disputed,
        deniers=len(denials),
        repliers=len({own.account for own in posts if own.stance}),
        corrections=[_quoted(own.thread, own.post) for own in denials.values()],
        participants=_participants(posts),
    )


def title_of(thread: Thread) -> str:
    """The words of its first post that has any. Failing that, its link, emoji or id."""
    texts = [thread.case.wording, *(post.full_text for post in thread.replies)]
    worded = (title_wording(text) for text in texts if claim_wording(text))
    title = next(worded, "") or " ".join(texts[0].split()) or thread.source.url or thread.name
    return shortened(title, _TITLE_CHARACTERS)


def _participants(posts: Sequence[_ReadPost]) -> list[StoryAccount]:
    roles: dict[str, Counter[str]] = defaultdict(Counter)
    names: dict[str, str] = {}
    said: set[str] = set()
    for thread, post, stance, _ in sorted(
        posts, key=lambda own: (own.post.time is None, own.post.time or 0)
    ):
        role: Role
        if stance == "deny":
            role = "corrects"
        elif post is thread.source:
            role = "repeats" if thread.wording.casefold() in said else "posts"
            said.add(thread.wording.casefold())
        elif stance == "support":
            role = "repeats"
        else:
            continue
        acts = [(post.user, role)] if post.user else []
        if role == "corrects":
            acts += [(user, "corrects") for user in post.reposted_by]
        elif post is thread.source:
            acts += [(user, "repeats") for user in post.reposted_by]
        for user, act in acts:
            roles[thread.account(user)][act] += 1
            names.setdefault(thread.account(user), thread.name_of(user))
    return [StoryAccount(id=user, name=names[user], **counts) for user, counts in roles.items()]


def _quoted(thread: Thread, post: Post) -> StoryPost:
    return StoryPost(
        thread=thread.name,
        id=post.id,
        text=post.full_text,
        author=post.user and thread.name_of(post.user),
        time=post.time,
        url=post.url,
    )
