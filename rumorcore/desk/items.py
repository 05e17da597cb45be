"""What a desk keeps, in two parts: a head that people edit, and a body of posts that stays."""

import hashlib
import json
import unicodedata
from typing import Any, ClassVar, Literal

from pydantic import Field, model_validator

from rumorcore.core import Cascade, Case, Claim, Review, limits, migrate
from rumorcore.core.fields import FORMAT_VERSION, Record, Text, Version
from rumorcore.core.identity import digest


class Collection(Record):
    """Many cases that were loaded together, with a person's edits to their stories."""

    kind: ClassVar[Literal["collection"]] = "collection"

    version: Version = FORMAT_VERSION
    name: Text = ""
    cases: list[Case] = Field(default_factory=list)
    removed: list[Case] = Field(default_factory=list)
    """Labelled or edited cases whose file was removed. Their edits have lapsed."""
    edits: dict[str, Any] = Field(default_factory=dict)
    """JSON values. Two saves that change different keys are merged."""

    @model_validator(mode="before")
    @classmethod
    def _as_of_today(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        version = {"version": data.get("version", FORMAT_VERSION)}
        cases = [
            (Cascade if "posts" in own else Claim)(**version | own)
            if isinstance(own, dict)
            else own
            for own in data.get("cases") or ()
        ]
        data = data | {"cases": cases}
        return migrate.collection(data) if version["version"] == 1 else data

    def to_json(self) -> str:
        body = self.model_dump_json(exclude_defaults=True)
        return json.dumps({"version": FORMAT_VERSION} | json.loads(body), ensure_ascii=False)


Item = Cascade | Claim | Collection

_CLASSES: dict[str, type[Item]] = {"cascade": Cascade, "claim": Claim, "collection": Collection}
_BODY_FIELDS = {"posts", "users", "follows", "pictures", "cases", "removed"}


def head_of(item: Item) -> str:
    return item.model_dump_json(exclude=_BODY_FIELDS, exclude_defaults=True)


def body_of(item: Item) -> str:
    return item.model_dump_json(include=_BODY_FIELDS, exclude_defaults=True)


def same_body(item: Item, other: Item) -> bool:
    """By identity where it can, which takes no longer for a large thread."""
    pairs = ((getattr(item, name, None), getattr(other, name, None)) for name in _BODY_FIELDS)
    return all(ours is theirs or ours == theirs for ours, theirs in pairs)


def parsed(kind: str, head: str, body: str) -> Item:
    return _CLASSES[kind].model_validate(json.loads(head) | json.loads(body))


def digest_of(item: Item) -> str:
    return hashlib.sha256(item.to_json().encode()).hexdigest()


def material_of(item: Item) -> str:
    """A digest that two copies of the same material share, whatever was added to either."""
    if isinstance(item, Collection):
        return digest(item.kind, *sorted({case.key for case in item.cases}))
    absent = item.source.id if isinstance(item, Cascade) and item.source.missing else None
    return digest(item.kind, item.source.text if isinstance(item, Cascade) else item.claim, absent)


def title_of(item: Item) -> str:
    if isinstance(item, Collection):
        return item.name
    if isinstance(item, Cascade) and not item.wording.strip():
        first = next((post.text for post in item.posts if post.text.strip()), "")
        return f"Replies to a post with no text here: {first[:200]}"
    return item.wording


def size_of(item: Item) -> int:
    """How many posts, passages or cases it has."""
    if isinstance(item, Cascade):
        return item.size
    return len(item.cases if isinstance(item, Collection) else item.evidence)


def searched_words(item: Item) -> str:
    if isinstance(item, Collection):
        return folded(item.name)
    review = item.review or Review()
    parts = [title_of(item), item.speaker, item.id, item.event, review.conclusion, review.author]
    parts += [claim.text for claim in review.claims]
    if isinstance(item, Cascade):
        parts += [item.source.text[: limits.CLAIM_CHARACTERS.most], item.source.url]
    for piece in item.evidence:
        parts += [piece.title, piece.publisher, piece.url]
    return folded("\n".join(dict.fromkeys(filter(None, parts))))


def folded(text: str) -> str:
    """Without case or accents, which a search ignores."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("\0", " "))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
