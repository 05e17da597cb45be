"""Replaces account names wherever a report or a graph would show them."""

from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import regex

from rumorcore.schema import Cascade, Case, Evidence, Post, Prediction, User
from rumorcore.text.links import LINK, MENTION

if TYPE_CHECKING:
    from rumorcore.threads.explanation import Weighting

C = TypeVar("C", bound=Case)
_WORDS = regex.compile(r"\w+")
_MOST_WORDS_A_NAME = 8
_SHORTEST_BARE_NAME = 3
# A link to a post leads to its author, whether or not it spells the name.
_SOCIAL_LINK = regex.compile(
    r"(?<![\w-])(?:(?:twitter|x|reddit|facebook|instagram|tiktok|twimg)\.com|bsky\.app|redd\.it"
    r"|t\.co|t\.me)/|/@|/(?:users?|u|profile|status|statuses)/|did:",
    regex.IGNORECASE,
)
_NO_LINK = "[link removed]"


def _words(name: str) -> tuple[str, ...]:
    return tuple(_WORDS.findall(name.casefold()))


class Pseudonyms:
    """Accounts become account-1, account-2… and posts are renumbered. With no case, nothing is."""

    def __init__(self, case: Case | None) -> None:
        self._active = case is not None
        self._users: dict[str, str] = {}
        self._names: dict[tuple[str, ...], str] = {}
        self._posts: dict[str, str] = {}
        self._strangers = 0
        if isinstance(case, Cascade):
            self._posts = {post.id: str(at) for at, post in enumerate(case.posts, 1)}
            ids = [*case.account_names(), *(user.id for user in case.users)]
            self._users = {key: f"account-{at}" for at, key in enumerate(dict.fromkeys(ids), 1)}
            names = [(key, key) for key in self._users]
            names += [(u.id, name) for u in case.users for name in (u.handle, u.name) if name]
            # "@ann" is how others on her server write ann@example.social.
            names += [(key, name.lstrip("@").partition("@")[0]) for key, name in names]
            self._names = {_words(name): self._users[key] for key, name in reversed(names)}

    def post_id(self, post_id: str) -> str:
        return self._posts.get(post_id, post_id)

    def text(self, text: str) -> str:
        if not self._active:
            return text
        pieces, at = [], 0
        for link in LINK.finditer(text):
            pieces += [self._prose(text[at : link.start()]), self.link(link[0]) or _NO_LINK]
            at = link.end()
        return "".join([*pieces, self._prose(text[at:])])

    def link(self, address: str | None) -> str | None:
        """None for a link that would give an account away."""
        if not address or not self._active:
            return address
        return None if _SOCIAL_LINK.search(address) or self._bare(address) != address else address

    def case(self, case: C) -> C:
        if not self._active:
            return case
        changes: dict[str, object] = {
            "id": None,
            "claim": case.claim and self.text(case.claim),
            "speaker": case.speaker and self._names.get(_words(case.speaker), "a speaker"),
            "evidence": [self._evidence(piece) for piece in case.evidence],
        }
        if isinstance(case, Cascade):
            users = self._users
            changes["posts"] = [self._post(post) for post in case.posts]
            changes["users"] = [User(id=users[user.id]) for user in case.users]
            changes["follows"] = [
                (users[a], users[b]) for a, b in case.follows if a in users and b in users
            ]
        return case.model_copy(update=changes)  # type: ignore[return-value]

    def prediction(self, prediction: Prediction) -> Prediction:
        stances, passages = prediction.stances, prediction.passages
        sureness, corrected = prediction.stance_probabilities, prediction.corrected_stances
        changes = {
            "stances": stances and {self.post_id(key): own for key, own in stances.items()},
            "stance_probabilities": sureness
            and {self.post_id(key): own for key, own in sureness.items()},
            "corrected_stances": corrected
            and {self.post_id(key): own for key, own in corrected.items()},
            "passages": passages
            and [own.model_copy(update={"sentence": self.text(own.sentence)}) for own in passages],
            "claim": prediction.claim and self.prediction(prediction.claim),
        }
        return prediction.model_copy(update=changes)

    def weighting(self, on_posts: "Weighting") -> "Weighting":
        return replace(on_posts, values={self.post_id(k): v for k, v in on_posts.values.items()})

    def _post(self, post: Post) -> Post:
        attachments = [
            own.model_copy(
                update={
                    "text": self.text(own.text),
                    "url": self.link(own.url) if own.kind == "link" else None,
                }
            )
            for own in post.attachments
        ]
        changes = {
            "id": self.post_id(post.id),
            "parent": post.parent and self.post_id(post.parent),
            "user": post.user and self._users[post.user],
            "text": self.text(post.text),
            "url": None,
            "attachments": attachments,
        }
        return post.model_copy(update=changes)

    def _evidence(self, piece: Evidence) -> Evidence:
        publisher = piece.publisher and self.text(piece.publisher)
        changes = {
            "text": self.text(piece.text),
            "url": self.link(piece.url),
            "publisher": publisher,
        }
        return piece.model_copy(update=changes)

    def _prose(self, text: str) -> str:
        pieces, at = [], 0
        for mention in MENTION.finditer(text):
            words = _words(mention[1] or mention[2])
            if words not in self._names:
                self._strangers += 1
                self._names[words] = f"mentioned-{self._strangers}"
            pieces += [self._bare(text[at : mention.start()]), f"@{self._names[words]}"]
            at = mention.end()
        return "".join([*pieces, self._bare(text[at:])])

    def _bare(self, text: str) -> str:
        """Authors' handles and display names, written without an @."""
        tokens = list(_WORDS.finditer(text))
        words = [token[0].casefold() for token in tokens]
        pieces, at, index = [], 0, 0
        while index < len(tokens):
            for count in range(min(_MOST_WORDS_A_NAME, len(tokens) - index), 0, -1):
                name = tuple(words[index : index + count])
                alias = self._names.get(name, "")
                if alias.startswith("account") and _is_distinctive("".join(name)):
                    pieces += [text[at : tokens[index].start()], alias]
                    at = tokens[index + count - 1].end()
                    break
            index += count
        return "".join([*pieces, text[at:]])


def _is_distinctive(name: str) -> bool:
    """An account called "a" or "12" must not replace that word in every post."""
    return len(name.encode()) >= (6 if name.isdigit() else _SHORTEST_BARE_NAME)
