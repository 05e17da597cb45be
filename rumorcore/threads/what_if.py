"""Edits to a cascade, to see what they do to its verdict."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from rumorcore.schema import Cascade, Post, Prediction
from rumorcore.schema.errors import InputError


@dataclass(frozen=True)
class RemovePost:
    """Its replies stay, under a stand-in."""

    post: str

    def apply(self, cascade: Cascade) -> Cascade:
        return cascade.without([cascade.post(self.post).id])


@dataclass(frozen=True)
class RemoveBranch:
    post: str

    def apply(self, cascade: Cascade) -> Cascade:
        return cascade.without([post.id for post in cascade.branch(self.post)])


@dataclass(frozen=True)
class RemoveAccount:
    user: str

    def apply(self, cascade: Cascade) -> Cascade:
        own = [post.id for post in cascade.posts if post.user == self.user]
        if not own:
            raise InputError(f"The account '{self.user}' has no post in this cascade.")
        return cascade.without(own)


@dataclass(frozen=True)
class AddReply:
    """It arrives with the thread's latest post."""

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
