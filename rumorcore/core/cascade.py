"""A source post with its tree of replies."""

from collections.abc import Collection
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from rumorcore.core import limits
from rumorcore.core.claim import Claim
from rumorcore.core.errors import InputError
from rumorcore.core.fields import Id, OptionalText
from rumorcore.core.identity import digest
from rumorcore.core.judgements import Material
from rumorcore.core.passage import Evidence, evidence_list
from rumorcore.core.post import Post, User
from rumorcore.core.review import Review
from rumorcore.core.stored import Stored
from rumorcore.core.tree import build_tree, id_order


class Cascade(Stored):
    """Always one tree: `posts` starts with the source, and goes on in order of arrival."""

    kind: ClassVar[Literal["cascade"]] = "cascade"

    platform: OptionalText = None
    posts: list[Post]
    users: list[User] = Field(default_factory=list)
    follows: list[tuple[Id, Id]] = Field(default_factory=list)
    unseen_replies: int = Field(default=0, ge=0)
    """How many replies the platform says exist beyond those here."""
    claim: OptionalText = None
    """The source post reworded as a claim, to be checked in its place."""
    speaker: OptionalText = None
    evidence: list[Evidence] = Field(default_factory=list)

    _evidence_list = field_validator("evidence", mode="before")(evidence_list)

    @field_validator("posts", mode="before")
    @classmethod
    def _within_limit(cls, posts: Any) -> Any:
        if not isinstance(posts, list):
            return posts
        # Stand-ins are not counted, or a full cascade with some could not be opened again.
        stand_ins = sum(
            bool(post.get("missing") if isinstance(post, dict) else getattr(post, "missing", False))
            for post in posts
        )
        limits.POSTS.check(max(len(posts) - stand_ins, stand_ins - 1))
        return [
            {"text": "", **post} if isinstance(post, dict) and post.get("missing") else post
            for post in posts
        ]

    @model_validator(mode="after")
    def _make_canonical(self) -> Self:
        limits.CLAIM_CHARACTERS.check(len(self.claim or ""))
        self.posts[:], notes = build_tree(self.posts)
        self.notes.extend(notes)
        users = {user.id: user for user in sorted(self.users, key=lambda u: len(repr(u)))}
        self.users[:] = [users[user_id] for user_id in sorted(users, key=id_order)]
        self.follows[:] = sorted({(a, b) for a, b in self.follows if a != b})
        return self._with_settled(self.review)

    @property
    def key(self) -> str:
        """Its id by content, which new replies and a reworded claim leave as it is."""
        first = next((post for post in self.posts if not post.missing), self.source)
        return digest(self.id, self.source.id, first.key)

    @property
    def wording(self) -> str:
        """The claim that is judged: the source post, unless it was reworded."""
        return self.claim or self.text[: limits.CLAIM_CHARACTERS.most]

    @property
    def material(self) -> Material:
        return Material(self.wording, self.evidence, self.posts)

    @property
    def source(self) -> Post:
        return self.posts[0]

    @property
    def text(self) -> str:
        return self.source.full_text

    @property
    def size(self) -> int:
        """The number of posts, without stand-ins."""
        return sum(not post.missing for post in self.posts)

    def parent_positions(self) -> list[int]:
        """Where in `posts` each post's parent is; -1 for the source."""
        position = {post.id: at for at, post in enumerate(self.posts)}
        return [position[post.parent] if post.parent else -1 for post in self.posts]

    def depths(self) -> list[int]:
        depths: list[int] = []
        for parent in self.parent_positions():
            depths.append(depths[parent] + 1 if parent >= 0 else 0)
        return depths

    def post(self, post_id: str) -> Post:
        for post in self.posts:
            if post.id == post_id:
                return post
        raise InputError(f"The cascade has no post with the id '{post_id}'.")

    def branch(self, post_id: str) -> list[Post]:
        """A post and all that is below it."""
        found = {post_id: self.post(post_id)}
        for post in self.posts:
            if post.parent in found:
                found[post.id] = post
        return list(found.values())

    def account_names(self) -> dict[str, str]:
        """What to call each author, by user id."""
        named = {user.id: user.handle or user.name for user in self.users}
        return {post.user: named.get(post.user) or post.user for post in self.posts if post.user}

    def replace(self, **fields: Any) -> "Cascade":
        """A validated copy with some fields changed. The tree is built again only if it changed."""
        if fields.keys() & {"posts", "users", "follows"}:
            return Cascade(**{**dict(self), **fields})
        review = fields.pop("review", self.review)
        checked = Cascade(posts=[self.source], **fields)
        changed = self.model_copy(update={own: getattr(checked, own) for own in [*fields, "notes"]})
        return changed._with_settled(None if review is None else Review.model_validate(review))

    def rooted_at(self, post_id: str) -> "Cascade":
        """The branch below a post, as a cascade of its own."""
        if post_id == self.source.id:
            return self
        top, *replies = self.branch(post_id)
        return Cascade(
            id=post_id,
            event=self.event,
            platform=self.platform,
            posts=[top.model_copy(update={"parent": None}), *replies],
            users=self.users,
            follows=self.follows,
        )

    def without(self, post_ids: Collection[str]) -> "Cascade":
        """As if these posts were deleted: one that still has replies leaves a stand-in."""
        gone = set(post_ids)
        answered: set[str | None] = set()
        emptied: set[str | None] = set()
        kept = []
        for post in reversed(self.posts):
            removed = post.id in gone or (post.missing and post.id in emptied)
            if removed and post.parent and post.id not in answered:
                emptied.add(post.parent)
                continue
            answered.add(post.parent)
            stand_in = removed and not post.missing
            kept.append(
                Post(id=post.id, parent=post.parent, text="", missing=True) if stand_in else post
            )
        return self.model_copy(update={"posts": kept[::-1]})

    def with_claim(self, claim: Claim) -> "Cascade":
        """With this wording of its source post, and this evidence."""
        return self.replace(claim=claim.claim, speaker=claim.speaker, evidence=claim.evidence)

    def to_claim(self) -> Claim:
        """The source post as a claim, finished or not, with the review of all but the posts."""
        review = self.review or Review()
        on_claim = {
            "stances": {},
            "quotes": [quote for quote in review.quotes if quote.post is None],
            "lapsed": [judgement for judgement in review.lapsed if judgement.post is None],
        }
        return Claim(
            id=self.id,
            claim=self.wording,
            speaker=self.speaker,
            evidence=self.evidence,
            as_of=self.as_of,
            pictures=self.pictures,
            review=review.model_copy(update=on_claim),
        )

    def as_claim(self) -> Claim | None:
        """The source post as a claim, if it has words and there is evidence to check them on."""
        is_ready = self.wording.strip() and any(piece.in_use for piece in self.evidence)
        return self.to_claim() if is_ready else None
