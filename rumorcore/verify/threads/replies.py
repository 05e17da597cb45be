"""What a thread's replies say: each one's stance, the dispute, and the strongest of each kind."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from rumorcore.backends.transformer import Progress
from rumorcore.core import Cascade, Post, Prediction
from rumorcore.core.prediction import Dispute, Replies
from rumorcore.core.text.language import other_language
from rumorcore.core.text.links import LINK
from rumorcore.core.text.wording import counted
from rumorcore.models.checkpoints.config import DisputeRule
from rumorcore.models.checkpoints.locate import default_ensembles
from rumorcore.models.stance import STANCES
from rumorcore.models.threads.normalisation import normalize

_LINK_BONUS = 0.1


class ReplyReader(Protocol):
    """Reads each reply's stance towards its source, as probabilities [posts, stances]."""

    def read(
        self, cascades: Sequence[Cascade], progress: Progress | None = None
    ) -> list[np.ndarray]: ...

    def read_in_steps(self, cascade: Cascade) -> Iterator[np.ndarray]:
        """Ever better readings of the whole thread. The last is the one that `read` gives."""
        ...

    def load(self) -> None:
        """Load now what the first reading would."""


class _Read(NamedTuple):
    cascade: Cascade
    stances: Mapping[str, str]
    sureness: Mapping[str, float]
    measured: bool


def replies_of(cascade: Cascade, probabilities: np.ndarray, rule: DisputeRule) -> Replies:
    """From the reader's probabilities [posts, stances], and the case's review."""
    reviewed = _reviewed(cascade)
    stances, sureness, corrected = {}, {}, {}
    for post, row in zip(cascade.posts, probabilities, strict=True):
        if post.parent and not post.missing:
            read = STANCES[row.argmax()]
            stances[post.id] = reviewed.get(post.id, read)
            sureness[post.id] = 1.0 if post.id in reviewed else round(float(row.max()), 3)
            if stances[post.id] != read:
                corrected[post.id] = read
    measured = not other_language(cascade, rule.languages)
    return Replies(
        stances=stances,
        stance_probabilities=sureness,
        corrected_stances=corrected,
        dispute=_dispute([_Read(cascade, stances, sureness, measured)], bool(corrected), rule),
    )


def dispute_of(threads: Iterable[tuple[Cascade, Replies | Prediction]]) -> Dispute:
    """The dispute over several threads together, such as a story's. An account counts once."""
    pairs = list(threads)
    read = [
        _Read(cascade, own.stances or {}, own.stance_probabilities or {}, own.dispute.measured)
        for cascade, own in pairs
        if own.dispute
    ]
    corrected = any(own.corrected_stances for _, own in pairs)
    return _dispute(read, corrected, default_ensembles().dispute)


def account_of(post: Post) -> tuple[str, str]:
    """A reply with no author counts as an account of its own."""
    return ("user", post.user) if post.user else ("post", post.id)


def _reviewed(cascade: Cascade) -> Mapping[str, str]:
    return cascade.review.stances if cascade.review else {}


def _dispute(threads: Sequence[_Read], corrected: bool, rule: DisputeRule) -> Dispute:
    repliers, deniers = set(), set()
    weights: dict[object, float] = {}
    for at, (cascade, stances, sureness, measured) in enumerate(threads):
        for post in cascade.posts:
            if post.id in stances:
                repliers.add(account := post.user or (at, post.id))
                if stances[post.id] == "deny":
                    deniers.add(account)
                    if measured or post.id in _reviewed(cascade):
                        weights[account] = max(weights.get(account, 0), sureness[post.id])
    disputed = rule.holds(weights.values(), len(repliers))
    measured = all(thread.measured for thread in threads)
    if corrected:
        record = "This follows the reviewer's corrections, so no measured record applies."
    elif not measured:
        record = (
            "A count of denials has not been shown to be reliable in this language, so only "
            "those that you mark can make it disputed."
        )
    else:
        record = _record(rule, disputed)
    return Dispute(
        disputed=disputed,
        deniers=len(deniers),
        repliers=len(repliers),
        headline=_headline(disputed, measured, len(deniers), len(repliers)),
        record=record,
        measured=measured,
    )


def _record(rule: DisputeRule, disputed: bool) -> str:
    labels = rule.disputed if disputed else rule.undisputed
    total = sum(labels.values())
    if not total:
        return "How such threads turned out has not been measured."
    false, true = labels["false"] / total, labels["true"] / total
    return (
        f"Of {total:,} {'disputed' if disputed else 'undisputed'} threads on Twitter, {false:.0%} "
        f"were false and {true:.0%} true. The rest were unverified or no rumor."
    )


def _headline(disputed: bool, measured: bool, deniers: int, repliers: int) -> str:
    if disputed:
        return f"Disputed: {deniers:,} accounts deny it"
    if deniers and not measured:
        return f"{counted(deniers, 'account')} may deny it"
    if deniers:
        verb = "denies" if deniers == 1 else "deny"
        return f"Only {deniers:,} of {counted(repliers, 'account')} {verb} it"
    return "No reply denies it" if repliers else "No replies"


def strongest(
    cascade: Cascade, replies: Replies | Prediction, stance: str, most: int = 3
) -> list[Post]:
    """The surest replies of one stance: one an account, and no text twice.

    Of two that are about as sure, the one that cites a link comes first.
    """
    stances, sureness = replies.stances or {}, replies.stance_probabilities or {}
    ranked = sorted(
        (post for post in cascade.posts if stances.get(post.id) == stance),
        key=lambda post: -sureness.get(post.id, 0) - _LINK_BONUS * bool(links_in(post)),
    )
    chosen: list[Post] = []
    for post in ranked:
        if len(chosen) == most:
            break
        if not any(
            account_of(post) == account_of(other) or normalize(post.text) == normalize(other.text)
            for other in chosen
        ):
            chosen.append(post)
    return chosen


def links_in(post: Post) -> list[str]:
    """The links that a post cites, each once."""
    attached = [a.url for a in post.attachments if a.kind == "link" and a.url]
    # Platforms shorten a link in the text, and attach the whole of it.
    return list(dict.fromkeys(attached or LINK.findall(post.text)))
