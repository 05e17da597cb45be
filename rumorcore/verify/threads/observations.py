"""Where to look in a cascade. These are observations about posts, never judgements of accounts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rumorcore.core import Cascade, Post, Prediction
from rumorcore.models.checkpoints.store import PRETRAINED, STANCE_READER, read_config
from rumorcore.models.threads.normalisation import normalize
from rumorcore.verify.threads.replies import links_in

_FEWEST_WORDS = 5
_NEARLY_IDENTICAL = 0.8
_MOST_COMPARED = 20


@dataclass(frozen=True)
class Observations:
    """Posts are given by id. Each mapping starts with the entry that has most."""

    possible_denials: list[str]
    possible_questions: list[str]
    precision: dict[str, float]
    """By stance: the share of such guesses that were right on held-out events."""
    links: dict[str, list[str]]
    active_accounts: dict[str, list[str]]
    """By user id, for accounts with more than one post."""
    near_identical: list[list[str]]
    """Groups of posts, each by at least two accounts."""


def observe(cascade: Cascade, prediction: Prediction) -> Observations:
    """Where to look in a thread: denials, questions, links, active accounts and repeated texts.

    Args:
        cascade: The thread.
        prediction: Its prediction, which holds the replies' stances.
    """
    stances = prediction.stances or {}
    links = ((link, post.id) for post in cascade.posts[1:] for link in links_in(post))
    authored = _grouped((post.user, post.id) for post in cascade.posts if post.user)
    return Observations(
        possible_denials=[post for post, stance in stances.items() if stance == "deny"],
        possible_questions=[post for post, stance in stances.items() if stance == "query"],
        precision=_precision(),
        links=_grouped(links),
        active_accounts={user: posts for user, posts in authored.items() if len(posts) > 1},
        near_identical=_near_identical(cascade.posts),
    )


def _precision() -> dict[str, float]:
    """On real replies: the record has the counts, for every confidence."""
    bands = read_config(PRETRAINED / STANCE_READER, STANCE_READER).record.bands
    return {
        stance: round(sum(band.right for band in own) / sum(band.cases for band in own), 3)
        for stance, own in bands.items()
    }


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, post in pairs:
        groups[key].append(post)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def _near_identical(posts: Sequence[Post]) -> list[list[str]]:
    """A text is compared only with groups that share one of its longest words, to stay linear."""
    groups: list[tuple[frozenset[str], list[Post]]] = []
    by_word: dict[str, list[int]] = defaultdict(list)
    for post in posts:
        words = frozenset(filter(str.isalnum, normalize(post.text).split())) - {"url", "user"}
        if not post.user or (len(words) < _FEWEST_WORDS and len("".join(words).encode()) < 30):
            continue
        keys = sorted(words, key=lambda word: (-len(word), word))[:3]
        for at in (at for key in keys for at in by_word[key][-_MOST_COMPARED:]):
            if len(words & groups[at][0]) >= _NEARLY_IDENTICAL * len(words | groups[at][0]):
                groups[at][1].append(post)
                break
        else:
            for key in keys:
                by_word[key].append(len(groups))
            groups.append((words, [post]))
    shared = [own for _, own in groups if len({post.user for post in own}) > 1]
    return [[post.id for post in own] for own in sorted(shared, key=lambda own: -len(own))]
