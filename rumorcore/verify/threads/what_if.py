"""Edits to a cascade, to see what they do to its verdict."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from rumorcore.core import Cascade, Post, Prediction
from rumorcore.core.errors import InputError


@dataclass(frozen=True)
class RemovePost:
    """An edit that removes one post. Its replies stay, under a stand-in.

    Args:
        post: The post's id.
    """

    post: str

    def apply(self, cascade: Cascade) -> Cascade:
        return cascade.without([cascade.post(self.post).id])


@dataclass(frozen=True)
class RemoveBranch:
    """An edit that removes a post with every reply below it.

    Args:
        post: The post's id.
    """

    post: str

    def apply(self, cascade: Cascade) -> Cascade:
        return cascade.without([post.id for post in cascade.branch(self.post)])


@dataclass(frozen=True)
class RemoveAccount:
    """An edit that removes all of an account's posts. Others' replies to them stay.

    Args:
        user: The account's id, as a post's `user` gives it.
    """

    user: str

    def apply(self, cascade: Cascade) -> Cascade:
        own = [post.id for post in cascade.posts if post.user == self.user]
        if not own:
            raise InputError(f"The account '{self.user}' has no post in this cascade.")
        return cascade.without(own)


@dataclass(frozen=True)
class AddReply:
    """An edit that adds a reply, at the time of the thread's latest post.

    Args:
        parent: The id of the post that it answers.
        text: What it says.
    """

    parent: str
    text: str

    def apply(self, cascade: Cascade) -> Cascade:
        taken = {post.id for post in cascade.posts}
        reply = Post(
            id=next(name for at in count(1) if (name := f"added-{at}") not in taken),
            parent=cascade.post(self.parent).id,
            text=self.text,
            time=max((post.time for post in cascade.posts if post.time), default=None),
        )
        return cascade.replace(posts=[*cascade.posts, reply])


Edit = RemovePost | RemoveBranch | RemoveAccount | AddReply


class WhatIf(NamedTuple):
    cascade: Cascade
    """As edited."""
    before: Prediction
    after: Prediction


def edited(cascade: Cascade, edits: Iterable[Edit]) -> Cascade:
    for edit in edits:
        cascade = edit.apply(cascade)
    return cascade
