"""Many threads as one disjoint graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from rumorcore.models.shared.tensors import SparseRows, Tensors, owners
from rumorcore.models.stance import STANCES
from rumorcore.models.threads.encoded_posts import CUE_WIDTH
from rumorcore.models.threads.thread import PROFILE_FIELDS, Thread

PROFILE_WIDTH = 2 * PROFILE_FIELDS
META_WIDTH = 7 + PROFILE_WIDTH + CUE_WIDTH
TOPIC_FREE_WIDTH = META_WIDTH + len(STANCES)

# Fixed rather than fitted, so that no scaling can carry anything from one split to another.
_PROFILE_CENTRE = np.array([7.0, 6.0, 8.5, 6.5, 0.0])
_PROFILE_SPREAD = np.array([4.0, 2.0, 2.0, 1.5, np.log(2)])
_STANCE_GAIN = 4.0
_NEUTRAL_REPLIES = 3  # added to every thread, so that one reply is not a landslide


@dataclass(frozen=True)
class ThreadBatch(Tensors):
    """N posts and U accounts of B threads. Indices count across the batch; -1 is "none"."""

    text: Tensor | SparseRows
    """[N, text width]"""
    meta: Tensor
    """[N, META_WIDTH]: what carries no topic. Each optional value has a flag for "known"."""
    cues: Tensor
    """[N, CUE_WIDTH]: wording, and likeness to the parent and the source. `meta` has them too."""
    stance: Tensor
    """[N, stances]: each reply's probabilities. Zero for a source or a stand-in."""
    parent: Tensor
    depth: Tensor
    batch: Tensor
    root: Tensor
    """[B]"""
    author: Tensor
    bio: Tensor | SparseRows
    profile: Tensor
    """[U, PROFILE_WIDTH]"""
    account_batch: Tensor
    contacts: Tensor
    """[2, pairs]: an account, and one that it replied to or mentioned."""
    follows: Tensor
    """[2, pairs]: an account, and one that it follows."""

    def __len__(self) -> int:
        return len(self.root)

    @cached_property
    def replies(self) -> Tensor:
        """Every post but the sources."""
        return (self.parent >= 0).nonzero()[:, 0]

    @cached_property
    def levels(self) -> tuple[Tensor, ...]:
        """The posts at each depth."""
        return self.depth.argsort(stable=True).split(self.depth.bincount().tolist())

    @cached_property
    def topic_free(self) -> Tensor:
        """[N, TOPIC_FREE_WIDTH]: `meta`, and how far each stance is from an even chance."""
        excess = self.stance - self.stance.mean(1, keepdim=True)
        return torch.cat([self.meta, _STANCE_GAIN * excess], dim=1)

    @cached_property
    def stance_odds(self) -> Tensor:
        """[B, stances]: the log of each stance's share of the replies, against an even split."""
        totals = self.stance.new_full((len(self), len(STANCES)), _NEUTRAL_REPLIES / len(STANCES))
        totals.index_add_(0, self.batch, self.stance)
        return (totals / totals.mean(1, keepdim=True)).log()

    @cached_property
    def reply_cues(self) -> Tensor:
        """[B, CUE_WIDTH]: the mean of the replies', drawn towards zero where there are few."""
        is_read = self.stance.sum(1, keepdim=True)
        totals = self.cues.new_zeros(len(self), CUE_WIDTH + 1)
        totals.index_add_(0, self.batch, torch.cat([self.cues * is_read, is_read], dim=1))
        return totals[:, :-1] / (totals[:, -1:] + _NEUTRAL_REPLIES)

    @classmethod
    def of(cls, threads: Sequence[Thread], /) -> Self:
        sizes = [len(thread) for thread in threads]
        accounts = [len(thread.profile) for thread in threads]
        roots, first_accounts = np.cumsum([0, *sizes[:-1]]), np.cumsum([0, *accounts[:-1]])

        def joined(name: str) -> np.ndarray:
            return np.concatenate([getattr(thread, name) for thread in threads])

        def shifted(name: str, starts: np.ndarray) -> np.ndarray:
            values = joined(name)
            by = np.repeat(starts, [len(getattr(thread, name)) for thread in threads], axis=0)
            return np.where(values < 0, -1, values + by)

        parent, author = shifted("parent", roots), shifted("author", first_accounts)
        mentions = shifted("mentions", np.stack([roots, first_accounts], 1))
        is_reply = parent >= 0
        contacts = np.hstack(
            [
                [author[is_reply], author[parent[is_reply]]],
                [author[mentions[:, 0]], mentions[:, 1]],
            ]
        )
        profile = _with_known_flags(
            (np.log1p(joined("profile").clip(0)) - _PROFILE_CENTRE) / _PROFILE_SPREAD
        )
        has_stance = (is_reply & ~joined("missing"))[:, None]
        meta = np.column_stack(
            [
                ~is_reply,
                joined("missing"),
                np.log1p(joined("depth").clip(max=10)) / 2,
                np.log1p(np.bincount(parent[is_reply], minlength=len(parent)).clip(max=30)) / 2,
                is_reply & (author >= 0) & (author == np.repeat(author[roots], sizes)),
                _with_known_flags(np.log1p(joined("delay").clip(0, 1e6))[:, None] / 5 - 1),
                np.vstack([profile, np.zeros(PROFILE_WIDTH)])[author],
                joined("cues"),
            ]
        )
        return cls(
            text=_stacked([thread.text for thread in threads]),
            meta=torch.from_numpy(meta).float(),
            cues=torch.from_numpy(joined("cues")).float(),
            stance=torch.from_numpy(joined("stance") * has_stance).float(),
            parent=torch.from_numpy(parent),
            depth=torch.from_numpy(joined("depth")),
            batch=owners(sizes),
            root=torch.from_numpy(roots),
            author=torch.from_numpy(author),
            bio=_stacked([thread.bio for thread in threads]),
            profile=torch.from_numpy(profile).float(),
            account_batch=owners(accounts),
            contacts=torch.from_numpy(
                contacts[:, (contacts >= 0).all(0) & (contacts[0] != contacts[1])]
            ),
            follows=torch.from_numpy(shifted("follows", first_accounts[:, None]).T),
        )


def _with_known_flags(values: np.ndarray) -> np.ndarray:
    return np.hstack([np.nan_to_num(values).clip(-3, 3), ~np.isnan(values)])


def _stacked(parts: list[np.ndarray | sparse.csr_array]) -> Tensor | SparseRows:
    if isinstance(parts[0], np.ndarray):
        return torch.from_numpy(np.concatenate(parts))
    return SparseRows.of(sparse.vstack(parts, format="csr"))
