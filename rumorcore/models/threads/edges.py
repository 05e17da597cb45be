"""The edges of PSIN's three graphs. Row 0 of an `edge_index` sends, and row 1 receives."""

import torch
from torch import Tensor

FOLLOWS, FOLLOWED, FRIEND = range(3)


def ancestor_pairs(parent: Tensor, levels: int) -> Tensor:
    """[2, pairs]: each post with each of its ancestors, up to `levels` above it."""
    post = above = torch.arange(len(parent), device=parent.device)
    pairs = []
    for _ in range(levels):
        above = parent[above]
        post, above = post[above >= 0], above[above >= 0]
        pairs.append(torch.stack([post, above]))
        if not len(post):
            break
    return torch.cat(pairs, dim=1)


def both_ways_with_loops(pairs: Tensor, nodes: int) -> Tensor:
    loops = torch.arange(nodes, device=pairs.device).expand(2, -1)
    return torch.cat([pairs, pairs.flip(0), loops], dim=1)


def relation_edges(ties: Tensor, accounts: int) -> tuple[Tensor, Tensor]:
    """Edges both ways for directed ties, and how each receiver stands to its sender.

    An account is its own friend, which gives the self-loops.
    """
    forward = ties[0] * accounts + ties[1]
    backward = ties[1] * accounts + ties[0]
    loops = torch.arange(accounts, device=ties.device) * (accounts + 1)
    keys = torch.cat([forward, backward, loops]).unique()
    follows, followed = torch.isin(keys, forward), torch.isin(keys, backward)
    relation = torch.where(follows == followed, FRIEND, torch.where(follows, FOLLOWS, FOLLOWED))
    return torch.stack([keys % max(accounts, 1), keys // max(accounts, 1)]), relation


def authorship_pairs(author: Tensor, ancestors: Tensor) -> Tensor:
    """[2, pairs]: each account with its own posts and their ancestors, each pair once."""
    posts = len(author)
    own = torch.arange(posts, device=author.device)
    account = torch.cat([author, author[ancestors[0]]])
    keys = (account * posts + torch.cat([own, ancestors[1]]))[account >= 0].unique()
    return torch.stack([keys // posts, keys % posts])
