"""What is known of one story. These are observations about posts, never judgements of accounts."""

from datetime import datetime
from typing import Literal, get_args

from pydantic import Field

from rumorcore.core.errors import InputError
from rumorcore.core.prediction import Result
from rumorcore.core.text.wording import counted

THRESHOLD = 0.42
"""The least mean similarity of two groups that are joined."""
COARSEST, FINEST = 0.2, 0.8

Order = Literal["size", "growth", "dispute"]
Role = Literal["posts", "repeats", "corrects"]
ROLES: tuple[Role, ...] = ("corrects", "posts", "repeats")


class StoryPost(Result):
    """A post, and the thread that it is in."""

    thread: str
    id: str
    text: str
    author: str | None = None
    time: datetime | None = None
    url: str | None = None


class StoryAccount(Result):
    """How many of an account's posts in a story have each role."""

    id: str
    name: str
    posts: int = 0
    """Source posts in words of its own."""
    repeats: int = 0
    """Reposts, copies of an earlier post, and replies that confirm."""
    corrects: int = 0
    """Posts that were read as denials, and reposts of them."""

    @property
    def role(self) -> Role:
        """An account that denies once counts as correcting, as it does in a dispute."""
        return next(role for role in ROLES if getattr(self, role))


class PastCheck(Result):
    """A fact-check in the library that is about the same claim."""

    claim: str | None = None
    rating: str | None = None
    publisher: str | None = None
    date: str | None = None
    url: str | None = None


class Story(Result):
    """Threads that make one claim. What the input cannot show is None."""

    id: str
    title: str
    """The words of its most typical post, or the name that the user gave it."""
    threads: list[str]
    """Its cases' ids, in the order of the input."""
    keys: list[str]
    """Their content ids, which depend on neither order nor the other files."""
    posts: int
    """Replies included."""
    accounts: int | None
    reposts: int | None
    typical: StoryPost
    first: StoryPost | None
    """Its earliest source post in this collection, which need not be where the story began."""
    volume: list[tuple[datetime, int]]
    """The start of each interval that has posts, and how many it has."""
    recent: int | None
    """Its posts in the latest quarter of the collection's time."""
    growth: int | None
    """Those, less its posts in the quarter before."""
    disputed: bool
    deniers: int
    """Accounts with at least one denial. A post with no author counts as one account."""
    repliers: int
    """Accounts with a post that was read for its stance."""
    corrections: list[StoryPost]
    """Each denier's surest denial, the surest first."""
    checked: bool | None = None
    """Whether the library has checked this claim. None where it was not asked."""
    past_check: PastCheck | None = None
    participants: list[StoryAccount] = Field(default_factory=list)
    """The accounts that post, repeat or correct it."""

    def to_json(self) -> str:
        return self.model_dump_json()

    @property
    def size_in_words(self) -> str:
        counts = {"account": self.accounts, "repost": self.reposts}
        known = [counted(count, noun) for noun, count in counts.items() if count is not None]
        posts = f"{counted(self.posts, 'post')} in {counted(len(self.threads), 'thread')}"
        return ", ".join([posts, *known])

    @property
    def dispute_in_words(self) -> str:
        if not self.repliers:
            return "No replies"
        if not self.deniers:
            return "Nobody denies it"
        count = f"{self.deniers:,} of {self.repliers:,} {'denies' if self.deniers == 1 else 'deny'}"
        return f"Disputed: {count} it" if self.disputed else f"{count} it"


def check_options(threshold: float, sort: str) -> None:
    if not COARSEST <= threshold <= FINEST:
        raise InputError(
            f"The threshold runs from {COARSEST} (coarse) to {FINEST} (fine), not {threshold}."
        )
    if sort not in get_args(Order):
        raise InputError(f"Stories are sorted by size, growth or dispute, not by '{sort}'.")


def in_order(stories: list[Story], order: Order) -> list[Story]:
    """The most first. Ties go by size."""

    def measure(story: Story) -> tuple[int, ...]:
        leading = {
            "size": (),
            "growth": (story.growth or 0, story.recent or 0),
            "dispute": (story.disputed, story.deniers),
        }
        return (*leading[order], story.posts, len(story.threads))

    return sorted(stories, key=measure, reverse=True)
