"""Copies of cases, predictions and stories that name no account."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from rumorcore.core import Attachment, Cascade, Case, Evidence, Post, Prediction, Review, User
from rumorcore.exports.pseudonyms.texts import LINK_REMOVED, Detail, TextMask
from rumorcore.stories.story import Story, StoryPost
from rumorcore.stories.threads import Thread, threads_of

__all__ = ["Detail", "Pseudonyms"]

V = TypeVar("V")


class Pseudonyms:
    """Accounts become account-1, account-2… across all the cases, and ids are renumbered.

    Args:
        cases: Everything that is exported together.
        choices: Words as written, and whether to mask them. They overrule the reviews' `names`.
    """

    def __init__(self, cases: Sequence[Case], choices: Mapping[str, bool] | None = None) -> None:
        threads, chosen = threads_of(cases), dict[str, bool]()
        self._aliases: dict[str, str] = {}
        for thread in threads:
            chosen |= thread.case.review.names if thread.case.review else {}
        names = [list(self._names_in(thread)) for thread in threads]
        texts = [list(_texts_of(case)) for case in cases]
        shared = TextMask(
            [name for own in names for name in own],
            [text for own in texts for text in own],
            chosen | dict(choices or {}),
        )
        masks = map(shared.within, names, texts)
        self._masks = {
            thread.name: _CaseMask(thread, f"thread-{at}", self._aliases, mask)
            for at, (thread, mask) in enumerate(zip(threads, masks, strict=True), 1)
        }
        self._in_order = list(self._masks.values())
        self.threads = [mask.shown for mask in self._in_order]
        """The masked cases, in order. Each keeps its `key`, so that labels find their way back."""
        self.details = shared.details()
        """What was masked in them, and the names that were left as ordinary words."""

    def _names_in(self, thread: Thread) -> Iterator[tuple[str, str]]:
        if not isinstance(case := thread.case, Cascade):
            return
        ids = [*case.account_names(), *(user.id for user in case.users)]
        ids += [user for post in case.posts for user in post.reposted_by]
        for user in ids:
            self._aliases.setdefault(thread.account(user), f"account-{len(self._aliases) + 1}")
        names = [(user.handle, user.id) for user in case.users]
        names += [(user, user) for user in ids] + [(user.name, user.id) for user in case.users]
        yield from ((name, self._aliases[thread.account(user)]) for name, user in names if name)

    def prediction(self, prediction: Prediction, at: int = 0) -> Prediction:
        """The prediction of the case at this place."""
        return self._in_order[at].prediction(prediction)

    def text(self, text: str, at: int = 0) -> str:
        return self._in_order[at].text(text)

    def story(self, story: Story) -> Story:
        aliases = [self._aliases[account.id] for account in story.participants]
        changes = {
            "title": self._masks[story.typical.thread].text(story.title),
            "threads": [self._masks[name].shown.name for name in story.threads],
            "typical": self._story_post(story.typical),
            "first": story.first and self._story_post(story.first),
            "corrections": list(map(self._story_post, story.corrections)),
            "participants": [
                account.model_copy(update={"id": alias, "name": alias})
                for account, alias in zip(story.participants, aliases, strict=True)
            ],
        }
        return story.model_copy(update=changes)

    def post(self, thread: str, post: str) -> tuple[Thread, Post]:
        """The masked copies, given a thread's real name and a post's real id."""
        mask = self._masks[thread]
        return mask.shown, mask.posts.get(post, mask.shown.source)

    def _story_post(self, real: StoryPost) -> StoryPost:
        thread, post = self.post(real.thread, real.id)
        text = self._masks[real.thread].text(real.text)
        return StoryPost(
            thread=thread.name, id=post.id, text=text, author=post.user, time=real.time
        )


class _CaseMask:
    """Records are built field by field, so that a field added later is left out until named."""

    def __init__(self, thread: Thread, name: str, aliases: Mapping[str, str], mask: TextMask):
        case, self._mask, self.text = thread.case, mask, mask.text
        self._alias = lambda user: aliases.get(thread.account(user), "")
        posts = case.posts if isinstance(case, Cascade) else []
        self._ids = {post.id: str(at) for at, post in enumerate(posts, 1)}
        self.posts = {post.id: self._post(post) for post in posts}
        fields: dict[str, Any] = {
            "id": name,
            "label": case.label,
            "as_of": case.as_of,
            "claim": case.claim and self.text(case.claim),
            "event": case.event and self.text(case.event),
            "speaker": case.speaker and (mask.alias_of(case.speaker) or "a speaker"),
            "evidence": list(map(self._evidence, case.evidence)),
            "review": case.review and self._review(case.review),
        }
        if isinstance(case, Cascade):
            follows = [tuple(map(self._alias, pair)) for pair in case.follows]
            fields |= {
                "platform": case.platform,
                "posts": list(self.posts.values()),
                "users": [User(id=self._alias(user.id)) for user in case.users],
                "follows": [pair for pair in follows if all(pair)],
                "unseen_replies": case.unseen_replies,
            }
        # Not validated, since a masked text can be longer than its limit.
        self.shown = Thread(name, thread.key, type(case).model_construct(**fields))

    def prediction(self, prediction: Prediction) -> Prediction:
        changes = {
            "id": self.shown.name,
            "stances": self._by_post(prediction.stances),
            "stance_probabilities": self._by_post(prediction.stance_probabilities),
            "corrected_stances": self._by_post(prediction.corrected_stances),
            "passages": prediction.passages
            and self._copies(prediction.passages, "sentence", "reasons"),
            "parts": prediction.parts
            and {self.text(text): self.prediction(own) for text, own in prediction.parts.items()},
            "warnings": self._copies(prediction.warnings, "message"),
            "claim": prediction.claim and self.prediction(prediction.claim),
        }
        return prediction.model_copy(update=changes)

    def _by_post(self, values: Mapping[str, V] | None) -> dict[str, V] | None:
        if values is None:
            return None
        return {self._ids[key]: value for key, value in values.items() if key in self._ids}

    def _texts(self, record: Any, *fields: str) -> dict[str, str]:
        return {field: self.text(text) for field in fields if (text := getattr(record, field))}

    def _copies(self, records: list[Any], *fields: str) -> list[Any]:
        return [record.model_copy(update=self._texts(record, *fields)) for record in records]

    def _link(self, address: str | None) -> str | None:
        return address and self._mask.link(address)

    def _post(self, post: Post) -> Post:
        text, attachments = self.text(post.text), []
        for own in post.attachments:
            # A platform shortens a link in the text, and attaches the whole of it.
            if own.kind != "link" or LINK_REMOVED not in text:
                url = self._link(own.url) if own.kind == "link" else None
                attachments.append(Attachment(kind=own.kind, text=self.text(own.text), url=url))
        columns = [name for name in post.columns if not self._mask.note("column", f"column:{name}")]
        return Post(
            id=self._ids[post.id],
            parent=post.parent and self._ids[post.parent],
            user=post.user and self._alias(post.user),
            text=text,
            time=post.time,
            missing=post.missing,
            attachments=attachments,
            community_note=self.text(post.community_note or ""),
            reposts=post.reposts,
            reposted_by=list(map(self._alias, post.reposted_by)),
            reposted_at={
                self._alias(user): post.reposted_at[user]
                for user in post.reposted_by
                if user in post.reposted_at
            },
            columns={name: post.columns[name] for name in columns},
        )

    def _evidence(self, piece: Evidence) -> Evidence:
        fields: dict[str, Any] = self._texts(piece, "text", "title", "publisher", "rating")
        fields |= piece.model_dump(include={"date", "enabled", "found_by"})
        if piece.checked:
            texts = self._texts(piece.checked, "claim", "against")
            fields["checked"] = piece.checked.model_copy(update={"id": None, **texts})
        if piece.rating_means:
            (fields["rating_means"],) = self._copies([piece.rating_means], "claim")
        return Evidence(text="", url=self._link(piece.url)).model_copy(update=fields)

    def _review(self, review: Review) -> Review:
        """The reviewer signs with their own name."""
        return Review(
            **review.model_dump(
                include={"rating", "author", "organisation", "date", "url", "bearings"}
            ),
            conclusion=self.text(review.conclusion),
            stances=self._by_post(review.stances) or {},
            quotes=[
                quote.model_copy(update={"post": quote.post and self._ids[quote.post]})
                for quote in self._copies(review.quotes, "text")
            ],
            claims=self._copies(review.claims, "text"),
            claim_bearings={self.text(own): at for own, at in review.claim_bearings.items()},
        )


def _texts_of(case: Case) -> Iterator[str]:
    for post in case.posts if isinstance(case, Cascade) else ():
        yield post.full_text
    yield case.claim or ""
    yield from (piece.text for piece in case.evidence)
