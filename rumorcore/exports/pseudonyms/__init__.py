"""Replaces accounts wherever a report or a graph would show them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from rumorcore.core import Attachment, Cascade, Case, Evidence, Post, Prediction, Review, User
from rumorcore.exports.pseudonyms.texts import NameInText, TextMask

if TYPE_CHECKING:
    from rumorcore.verify.threads.explanation import Weighting

__all__ = ["NameInText", "Pseudonyms", "names_in_text"]

C = TypeVar("C", bound=Case)
V = TypeVar("V")


def names_in_text(case: Case) -> list[NameInText]:
    """The accounts' names in a case's running text: those replaced, and the possible leftovers."""
    mask = Pseudonyms(case)
    mask.case(case)
    return mask.names_in_text()


class Pseudonyms:
    """Accounts become account-1, account-2… and posts are renumbered. With no case, nothing is.

    A name that may be an ordinary word stays, unless the `names` of the case's review say not.
    """

    def __init__(self, case: Case | None) -> None:
        self._users: dict[str, str] = {}
        self._posts: dict[str, str] = {}
        self._mask: TextMask | None = None
        if case is None:
            return
        names: list[tuple[str, str]] = []
        if isinstance(case, Cascade):
            self._posts = {post.id: str(at) for at, post in enumerate(case.posts, 1)}
            ids = [*case.account_names(), *(user.id for user in case.users)]
            ids += [user for post in case.posts for user in post.reposted_by]
            self._users = {key: f"account-{at}" for at, key in enumerate(dict.fromkeys(ids), 1)}
            names += [(user.handle, user.id) for user in case.users if user.handle]
            names += [(key, key) for key in self._users]
            names += [(user.name, user.id) for user in case.users if user.name]
        self._mask = TextMask(
            [(name, self._users[key]) for name, key in names],
            f"{case.text}\n{case.claim or ''}",
            list(_texts_of(case)),
            case.review.names if case.review else {},
        )

    def post_id(self, post_id: str) -> str:
        return self._posts.get(post_id, post_id)

    def text(self, text: str) -> str:
        return self._mask.text(text) if self._mask else text

    def link(self, address: str | None) -> str | None:
        """None for a link that would give an account away."""
        return self._mask.link(address) if self._mask and address else address

    def names_in_text(self) -> list[NameInText]:
        return self._mask.names_in_text() if self._mask else []

    def case(self, case: C) -> C:
        """For showing only: a text can grow past its limit."""
        if self._mask is None:
            return case
        changes: dict[str, Any] = {"id": None, "event": None}
        if isinstance(case, Cascade):
            users = self._users
            changes["posts"] = [self._post(post) for post in case.posts]
            changes["users"] = [User(id=users[user.id]) for user in case.users]
            changes["notes"] = []
            changes["follows"] = [
                (users[a], users[b]) for a, b in case.follows if a in users and b in users
            ]
        changes |= self._texts(case, "claim")
        changes["speaker"] = case.speaker and (self._mask.alias_of(case.speaker) or "a speaker")
        changes["evidence"] = [self._evidence(piece) for piece in case.evidence]
        changes["review"] = case.review and self._review(case.review)
        return case.model_copy(update=changes)  # type: ignore[return-value]

    def prediction(self, prediction: Prediction) -> Prediction:
        if self._mask is None:
            return prediction
        changes = {
            "id": None,
            "stances": self._by_post(prediction.stances),
            "stance_probabilities": self._by_post(prediction.stance_probabilities),
            "corrected_stances": self._by_post(prediction.corrected_stances),
            "passages": prediction.passages and self._copies(prediction.passages, "sentence"),
            "warnings": self._copies(prediction.warnings, "message"),
            "claim": prediction.claim and self.prediction(prediction.claim),
        }
        return prediction.model_copy(update=changes)

    def weighting(self, on_posts: "Weighting") -> "Weighting":
        return replace(on_posts, values={self.post_id(k): v for k, v in on_posts.values.items()})

    def _by_post(self, values: Mapping[str, V] | None) -> dict[str, V] | None:
        if values is None:
            return None
        return {self._posts[key]: value for key, value in values.items() if key in self._posts}

    def _texts(self, record: Any, *fields: str) -> dict[str, str]:
        return {field: self.text(text) for field in fields if (text := getattr(record, field))}

    def _copies(self, records: list[Any], field: str) -> list[Any]:
        return [record.model_copy(update=self._texts(record, field)) for record in records]

    def _post(self, post: Post) -> Post:
        """Built field by field, so that a field added later is left out until it is named here."""
        return Post(
            id=self.post_id(post.id),
            parent=post.parent and self.post_id(post.parent),
            user=post.user and self._users[post.user],
            text=self.text(post.text),
            time=post.time,
            missing=post.missing,
            attachments=[self._attachment(attachment) for attachment in post.attachments],
            community_note=self.text(post.community_note or ""),
            reposts=post.reposts,
            reposted_by=[self._users[user] for user in post.reposted_by],
        )

    def _attachment(self, attachment: Attachment) -> Attachment:
        url = self.link(attachment.url) if attachment.kind == "link" else None
        return Attachment(kind=attachment.kind, text=self.text(attachment.text), url=url)

    def _evidence(self, piece: Evidence) -> Evidence:
        """Built field by field, as a post is."""
        texts = self._texts(piece, "text", "title", "publisher", "rating", "found_by")
        kept = {"url": self.link(piece.url), "date": piece.date, "enabled": piece.enabled}
        checked = piece.checked and piece.checked.model_copy(
            update={"id": None, **self._texts(piece.checked, "claim", "against")}
        )
        return Evidence(text="").model_copy(update={**texts, **kept, "checked": checked})

    def _review(self, review: Review) -> Review:
        """The reviewer signs with their own name."""
        quotes = [
            quote.model_copy(update={"post": quote.post and self._posts.get(quote.post)})
            for quote in self._copies(review.quotes, "text")
        ]
        changes = {
            "conclusion": self.text(review.conclusion),
            "stances": self._by_post(review.stances),
            "quotes": quotes,
            "claims": self._copies(review.claims, "text"),
            "names": {},
        }
        return review.model_copy(update=changes)


def _texts_of(case: Case) -> Iterator[str]:
    for post in case.posts if isinstance(case, Cascade) else ():
        yield post.full_text
    yield case.claim or ""
    yield from (piece.text for piece in case.evidence)
