"""One cascade as arrays: its posts, their authors, and who is tied to whom."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from rumorcore.core import Cascade, User
from rumorcore.core.text.links import mentioned_handles

PROFILE_FIELDS = 5
NO_PAIRS = np.zeros((0, 2), dtype=np.int64)


@dataclass(frozen=True)
class Thread:
    """Posts are in order of arrival, and accounts in order of their first post.

    An unknown number is NaN, and an unknown index is -1.
    """

    text: np.ndarray | csr_array
    cues: np.ndarray
    stance: np.ndarray
    cut: np.ndarray
    parent: np.ndarray
    depth: np.ndarray
    missing: np.ndarray
    delay: np.ndarray
    """Seconds since the source."""
    author: np.ndarray
    bio: np.ndarray | csr_array
    profile: np.ndarray
    """[accounts, 5]: followers, following, posts, age in days, verified."""
    mentions: np.ndarray
    """[pairs, 2]: post, account."""
    follows: np.ndarray
    """[pairs, 2]: follower, followed."""

    def __len__(self) -> int:
        return len(self.parent)

    def first(self, posts: int) -> "Thread":
        """The thread as it stood when it had this many posts."""
        accounts = self.author[:posts].max() + 1
        by_post = ("text", "cues", "stance", "cut", "parent", "depth", "missing", "delay", "author")
        return replace(
            self,
            **{name: getattr(self, name)[:posts] for name in by_post},
            bio=self.bio[:accounts],
            profile=self.profile[:accounts],
            mentions=self.mentions[(self.mentions < (posts, accounts)).all(1)],
            follows=self.follows[(self.follows < accounts).all(1)],
        )

    def posts_within(self, seconds: float) -> int:
        """How many posts it had this long after the source."""
        return max(1, int((np.fmax.accumulate(np.nan_to_num(self.delay)) <= seconds).sum()))

    def with_parts_hidden(self, chance: np.random.Generator, rate: float) -> "Thread":
        """As a poorer export would give it. Each part goes missing at the given rate."""
        authors, counts, bios, times, follows = chance.random(5) < (rate / 2, *[rate] * 4)
        hidden = replace(
            self,
            profile=self.profile * np.nan if counts else self.profile,
            bio=self.bio * 0 if bios else self.bio,
            delay=self.delay * np.nan if times else self.delay,
            follows=NO_PAIRS if follows else self.follows,
        )
        if authors:
            return replace(hidden, author=np.full(len(self), -1)).first(len(self))
        return hidden


def accounts_of(cascade: Cascade) -> list[User]:
    """The authors, in the order that a `Thread` numbers them."""
    profiles = {user.id: user for user in cascade.users}
    authors = dict.fromkeys(post.user for post in cascade.posts if post.user)
    return [profiles.get(author) or User(id=author) for author in authors]


def structure_of(cascade: Cascade, accounts: list[User]) -> dict[str, np.ndarray]:
    """The fields of a `Thread` that do not come from its text."""
    number = {account.id: at for at, account in enumerate(accounts)}
    by_handle = {key.casefold().lstrip("@"): at for key, at in number.items()}
    by_handle |= {a.handle.casefold().lstrip("@"): number[a.id] for a in accounts if a.handle}
    times = np.array([post.time.timestamp() if post.time else np.nan for post in cascade.posts])
    mentions = [
        (at, by_handle[handle])
        for at, post in enumerate(cascade.posts if accounts else ())
        for handle in mentioned_handles(post.text)
        if handle in by_handle
    ]
    follows = [(number[a], number[b]) for a, b in cascade.follows if a in number and b in number]
    profiles = [
        (
            account.followers,
            account.following,
            account.posts,
            (times[0] - account.created.timestamp()) / 86_400 if account.created else None,
            account.verified,
        )
        for account in accounts
    ]
    return {
        "parent": np.array(cascade.parent_positions()),
        "depth": np.array(cascade.depths()),
        "missing": np.array([post.missing for post in cascade.posts]),
        "delay": (times - times[0]).astype(np.float32),
        "author": np.array([number.get(post.user or "", -1) for post in cascade.posts]),
        "profile": np.array(profiles, dtype=float).reshape(-1, PROFILE_FIELDS),
        "mentions": np.array(mentions, dtype=np.int64).reshape(-1, 2),
        "follows": np.array(follows, dtype=np.int64).reshape(-1, 2),
    }
