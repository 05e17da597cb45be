"""Keeps each judgement with what was judged.

Whenever a case is built, its review is taken apart into single judgements, and put together again
from those whose wording, passage or post is still there. The others are kept as lapsed.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rumorcore.core.identity import digest
from rumorcore.core.passage import Evidence
from rumorcore.core.post import Post
from rumorcore.core.review import Judged, Judgement, Quote, Review, SeparateClaim, Subject

_ON_WORDING = ("rating", "conclusion", "url", "claims")
_WORDS_KEPT = 120


@dataclass(frozen=True)
class Material:
    """A case's wording, passages and posts."""

    wording: str
    evidence: Sequence[Evidence]
    posts: Sequence[Post] = ()

    @cached_property
    def passage_keys(self) -> list[str]:
        """Exact copies of one passage are numbered, so that each can have its own correction."""
        keys, seen = [], Counter[str]()
        for key in (piece.key for piece in self.evidence):
            keys.append(f"{key}-{seen[key]}" if seen[key] else key)
            seen[key] += 1
        return keys

    @cached_property
    def posts_by_id(self) -> dict[str, Post]:
        return {post.id: post for post in self.posts}

    def subject(self, passage: int | None, post: str | None) -> Subject:
        """What is at this index, or has this id."""
        if passage is not None and 0 <= passage < len(self.evidence):
            return Subject(
                key=self.passage_keys[passage], words=_start(self.evidence[passage].text)
            )
        if own := self.posts_by_id.get(post or ""):
            return Subject(key=self._in_context(own), words=_start(own.full_text))
        return Subject()

    def text_of(self, judgement: Judgement) -> str:
        """The text of the passage or post that it is on."""
        if judgement.passage is not None:
            return self.evidence[judgement.passage].text
        return self.posts_by_id[judgement.post].full_text if judgement.post else ""

    def place_of(self, judgement: Judgement) -> dict[str, Any] | None:
        """Where its subject is now, as the fields to set. None if the subject is gone."""
        if judgement.subject is None:
            return {}
        key = judgement.subject.key
        if judgement.passage is not None:
            return {"passage": self.passage_keys.index(key)} if key in self.passage_keys else None
        if key and self.subject(None, judgement.post).key == key:
            return {}
        words = judgement.subject.words
        alike = (post for post in self.posts if _start(post.full_text) == words)
        found = [post.id for post in alike if self._in_context(post) == key]
        return {"post": found[0]} if len(found) == 1 else None

    def _in_context(self, post: Post) -> str:
        """The same words take another stance under another parent or source."""
        parent = self.posts_by_id.get(post.parent or "")
        return digest(post.key, parent and parent.full_text, self.posts[0].full_text)


def judgements_of(review: Review, material: Material) -> list[Judgement]:
    """A review's entries one by one, the lapsed ones last.

    An entry whose subject the review does not record is taken as made on `material`.
    """
    judged = review.judged or Judged()
    wording = judged.claim if judged.claim.strip() else material.wording

    def on(passage: int | None = None, post: str | None = None) -> dict[str, Any]:
        if passage is not None:
            subject = judged.passages.get(passage) or material.subject(passage, None)
            return {"passage": passage, "subject": subject}
        if post is not None:
            return {"post": post, "subject": judged.posts.get(post) or material.subject(None, post)}
        return {}

    entries: list[dict[str, Any]] = [
        {"kind": kind, "value": getattr(review, kind), "claim": wording}
        for kind in _ON_WORDING
        if getattr(review, kind)
    ]
    entries += [
        {"kind": "stance", "value": own, **on(post=at)} for at, own in review.stances.items()
    ]
    for claim, bearings in [(None, review.bearings), *review.claim_bearings.items()]:
        about = {"claim": wording} if claim is None else {"claim": claim, "separate": True}
        entries += [
            {"kind": "bearing", "value": own, **about, **on(at)} for at, own in bearings.items()
        ]
    entries += [
        {"kind": "quote", "value": own.text, **on(own.passage, own.post)} for own in review.quotes
    ]
    return [*(Judgement(**entry) for entry in entries), *review.lapsed]


def with_judgements(review: Review, judgements: Sequence[Judgement], material: Material) -> Review:
    """`review` with these judgements in place of its own. Of two on one thing, the first holds."""
    splits = (own for own in judgements if _is_worded(own, [material.wording]) and not own.replaced)
    split = next((own.value for own in splits if isinstance(own.value, list)), [])
    held: dict[Hashable, Judgement] = {}
    lapsed: dict[str, Judgement] = {}
    for judgement in judgements:
        wordings = [claim.text for claim in split] if judgement.separate else [material.wording]
        place = material.place_of(judgement)
        # A label is a field of the case, so `desk.edits` gives it back.
        is_held_back = judgement.replaced or judgement.kind == "label"
        if place is not None and _is_worded(judgement, wordings) and not is_held_back:
            placed = judgement.model_copy(update=place)
            slot = (*slot_of(placed), placed.passage, placed.post)
            if held.setdefault(slot, placed).value == placed.value:
                continue
            judgement = judgement.model_copy(update={"replaced": True})
        elif place is None and judgement.passage is not None and judgement.successor is None:
            successor = "" if judgement.removed else material.subject(judgement.passage, None).key
            judgement = judgement.model_copy(update={"successor": successor})
        lapsed.setdefault(judgement.model_dump_json(), judgement)
    fields = _fields_of(held.values(), material, split)
    return review.model_copy(update=fields | {"lapsed": list(lapsed.values()), "notes": []})


def slot_of(judgement: Judgement) -> tuple[Hashable, ...]:
    """Two judgements with the same slot answer the same question."""
    quoted = judgement.value if judgement.kind == "quote" else None
    subject = judgement.subject and judgement.subject.key
    return judgement.kind, digest(judgement.claim, quoted), judgement.separate, subject


def _is_worded(judgement: Judgement, wordings: Iterable[str]) -> bool:
    return judgement.claim is None or judgement.claim.split() in (own.split() for own in wordings)


def _fields_of(
    judgements: Iterable[Judgement], material: Material, split: Sequence[SeparateClaim]
) -> dict[str, Any]:
    fields: dict[str, Any] = {"rating": None, "conclusion": "", "url": None, "claims": []}
    fields |= {"stances": {}, "bearings": {}, "claim_bearings": {}, "quotes": [], "judged": None}
    judged = Judged(claim=material.wording)
    for own in judgements:
        fields["judged"] = judged
        if own.subject and own.passage is not None:
            judged.passages[own.passage] = own.subject
        elif own.subject and own.post is not None:
            judged.posts[own.post] = own.subject
        if own.kind == "stance":
            fields["stances"][own.post] = own.value
        elif own.kind == "bearing" and own.separate:
            claim = next(claim.text for claim in split if _is_worded(own, [claim.text]))
            fields["claim_bearings"].setdefault(claim, {})[own.passage] = own.value
        elif own.kind == "bearing":
            fields["bearings"][own.passage] = own.value
        elif own.kind == "quote":
            fields["quotes"].append(Quote(post=own.post, passage=own.passage, text=str(own.value)))
        else:
            fields[own.kind] = own.value
    return fields


def _start(text: str) -> str:
    return " ".join(text[: 2 * _WORDS_KEPT].split())[:_WORDS_KEPT]
