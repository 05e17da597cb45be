"""What a thread's replies say: each one's stance, the dispute, and the strongest of each kind."""

from collections.abc import Mapping

import numpy as np

from rumorcore.core import Cascade, Post, Prediction
from rumorcore.core.prediction import Dispute, Replies
from rumorcore.core.text.links import LINK
from rumorcore.core.text.wording import counted
from rumorcore.models.checkpoints.config import DisputeRule
from rumorcore.models.checkpoints.locate import default_ensembles
from rumorcore.models.stance.linear_head import STANCES
from rumorcore.models.threads.normalisation import normalize

_LINK_BONUS = 0.1


def replies_of(cascade: Cascade, probabilities: np.ndarray, rule: DisputeRule) -> Replies:
    """From the reader's probabilities [posts, stances], and the case's review."""
    reviewed = cascade.review.stances if cascade.review else {}
    stances, sureness, corrected = {}, {}, {}
    for post, row in zip(cascade.posts, probabilities, strict=True):
        if post.parent and not post.missing:
            read = STANCES[row.argmax()]
            stances[post.id] = reviewed.get(post.id, read)
            sureness[post.id] = 1.0 if post.id in reviewed else round(float(row.max()), 3)
            if stances[post.id] != read:
                corrected[post.id] = read
    return Replies(
        stances=stances,
        stance_probabilities=sureness,
        corrected_stances=corrected,
        dispute=dispute_of(cascade, stances, bool(corrected), rule),
    )


def account_of(post: Post) -> tuple[str, str]:
    """A reply with no author counts as an account of its own."""
    return ("user", post.user) if post.user else ("post", post.id)


def is_disputed(deniers: int, repliers: int) -> bool:
    """By the rule that was measured for the default stance reader."""
    return default_ensembles().dispute.holds(deniers, repliers)


def dispute_of(
    cascade: Cascade, stances: Mapping[str, str], corrected: bool, rule: DisputeRule
) -> Dispute:
    replies = [post for post in cascade.posts if post.id in stances]
    repliers = len({account_of(post) for post in replies})
    deniers = len({account_of(post) for post in replies if stances[post.id] == "deny"})
    disputed = rule.holds(deniers, repliers)
    return Dispute(
        disputed=disputed,
        deniers=deniers,
        repliers=repliers,
        headline=_headline(disputed, deniers, repliers),
        record="This follows the reviewer's corrections, so no measured record applies."
        if corrected
        else _record(rule, disputed),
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


def _headline(disputed: bool, deniers: int, repliers: int) -> str:
    if disputed:
        return f"Disputed: {deniers:,} accounts deny it"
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
