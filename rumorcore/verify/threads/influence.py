"""Which posts and branches move the verdict when they are removed."""

from dataclasses import dataclass, field

import numpy as np
from scipy.stats import rankdata

from rumorcore.backends.transformer import Progress
from rumorcore.core import Cascade, Prediction
from rumorcore.core.prediction import ModelVerdict
from rumorcore.models.shared.network import View, share_ceiling
from rumorcore.models.stance import STANCES
from rumorcore.verify.threads.ensemble import ThreadEnsemble
from rumorcore.verify.threads.explanation import Weighting, explain_cascade, on_posts
from rumorcore.verify.threads.variants import verdicts_on

# Every removal is a pass over the whole thread, so this bounds removals times posts.
_POSTS_IN_ALL = 40_000
_FEWEST_REMOVALS = 8
_LEAST_SHIFT = 0.0005  # less is 0.0 points when rounded
_FULL_SHIFT = 0.15  # drawn at full size in a thread of a few replies
LEADING = 5
VIEW = View(
    "influence",
    "post",
    "Measured influence",
    "Halos show how far the verdict moves when each reply is removed.",
)


@dataclass(frozen=True)
class Removal:
    post: str
    posts: int
    """How many posts went: one, or those of the branch that starts at this one."""
    shift: float
    """How much probability moved between the classes, from 0 to 1."""
    change: float
    """What happened to the probability of the verdict's label."""
    label: str
    """The verdict without it."""


@dataclass(frozen=True)
class Influence:
    """Both lists start with what moved the verdict most, and leave out what did not move it."""

    label: str
    posts: list[Removal]
    """Each of the first five moves it furthest together with those before. The rest go by shift."""
    branches: list[Removal]
    together: float
    """The shift without all of those five."""
    replies: int
    """How many replies there are."""
    tested: int
    """How many of them were removed in turn: in a large thread, only the likeliest to matter."""
    by_model: dict[str, dict[str, float]] = field(default_factory=dict)
    """For each model, by post id: how far its own verdict moves without that post."""

    def weighting(self, model: str | None = None) -> Weighting:
        """One model's shifts, or by default those of the combined verdict, as a view to draw."""
        unmoved = dict.fromkeys(next(iter(self.by_model.values())), 0.0)
        shifts = self.by_model[model] if model else {own.post: own.shift for own in self.posts}
        return Weighting(VIEW, unmoved | shifts, _FULL_SHIFT * share_ceiling(self.replies))


def shift_between(before: ModelVerdict | Prediction, after: ModelVerdict | Prediction) -> float:
    """The total variation distance."""
    return sum(abs(after.probabilities[name] - p) for name, p in before.probabilities.items()) / 2


def measure(
    ensemble: ThreadEnsemble, cascade: Cascade, progress: Progress | None = None
) -> Influence:
    posts = cascade.posts
    below = np.array([not post.missing for post in posts], dtype=int)
    for at, parent in reversed(list(enumerate(cascade.parent_positions()))[1:]):
        below[parent] += below[at]
    replies = [at for at in range(1, len(posts)) if not posts[at].missing]
    forks = sorted((at for at in range(1, len(posts)) if below[at] > 1), key=lambda at: -below[at])

    allowed = max(_POSTS_IN_ALL // len(posts), _FEWEST_REMOVALS)
    forks = forks[: max(allowed // 4, allowed - len(replies))]
    tested = replies
    if len(replies) + len(forks) > allowed:
        promise = _promise(ensemble, cascade, below)
        tested = sorted(replies, key=lambda at: -promise[at])[: allowed - len(forks)]

    removed = [[posts[at].id] for at in tested]
    removed += [[post.id for post in cascade.branch(posts[at].id)] for at in forks]
    whole, models = next(verdicts_on(ensemble, [cascade]))
    by_model = {name: {post.id: 0.0 for post in posts} for name in models}
    removals: list[Removal] = []
    moves = []
    for ids, (verdict, own) in zip(
        removed, verdicts_on(ensemble, map(cascade.without, removed)), strict=True
    ):
        if len(removals) < len(tested):
            for name, before in models.items():
                by_model[name][ids[0]] = shift_between(before, own[name])
        change = verdict.probabilities[whole.label] - whole.probabilities[whole.label]
        shift = shift_between(whole, verdict)
        removals.append(Removal(ids[0], len(ids), shift, change, verdict.label))
        moves.append([verdict.probabilities[name] - p for name, p in whole.probabilities.items()])
        if progress:
            progress(len(removals), len(removed))
    moved = [at for at in range(len(tested)) if removals[at].shift >= _LEAST_SHIFT]
    singles = [removals[moved[at]] for at in _ranked(np.array(moves)[moved])]
    branches = [removal for removal in removals[len(tested) :] if removal.shift >= _LEAST_SHIFT]
    branches.sort(key=lambda removal: -removal.shift)
    rest, _ = next(
        verdicts_on(ensemble, [cascade.without([own.post for own in singles[:LEADING]])])
    )
    together = shift_between(whole, rest)
    return Influence(whole.label, singles, branches, together, len(replies), len(tested), by_model)


def _ranked(moves: np.ndarray) -> list[int]:
    """From [removals, classes]. The largest moves often pull opposite ways, and would cancel."""
    left = sorted(range(len(moves)), key=lambda at: -np.abs(moves[at]).sum())
    leading: list[int] = []
    while left and len(leading) < LEADING:
        totals = np.abs(moves[leading].sum(0) + moves[left]).sum(1)
        leading.append(left.pop(int(totals.argmax())))
    return leading + left


def _promise(ensemble: ThreadEnsemble, cascade: Cascade, below: np.ndarray) -> np.ndarray:
    """High for a post that a model weighs heavily, that takes a stance, or that many answer."""
    signals = [below]
    for member in ensemble.members:
        if weighting := on_posts(explain_cascade(member, cascade)):
            signals.append(np.array([weighting.values.get(p.id, 0) for p in cascade.posts]))
    lead = ensemble.members[0]
    thread = lead.checkpoint.featurizer([cascade], lead.encoder)[0]
    signals.append(1 - thread.stance[:, STANCES.index("comment")])
    return rankdata(signals, axis=1, method="min").max(axis=0)
