"""What an import found, so that nothing is lost in silence."""

from dataclasses import dataclass, field

from rumorcore.schema import Case, Claim
from rumorcore.schema.errors import RumorcoreError

_MOST_NOTES = 20


@dataclass(frozen=True)
class Failure:
    """A file, line or thread that could not be read."""

    place: str
    error: RumorcoreError

    def __str__(self) -> str:
        return f"{self.place}: {self.error}"


@dataclass
class Report:
    posts: int = 0
    threads: int = 0
    claims: int = 0
    duplicates: int = 0
    differing: int = 0
    retweets: int = 0
    orphans: int = 0
    unseen_replies: int = 0
    failures: int = 0
    notes: list[str] = field(default_factory=list)

    def add(self, case: Case) -> None:
        if isinstance(case, Claim):
            self.claims += 1
            return
        stand_ins = {post.id for post in case.posts if post.missing}
        self.threads += 1
        self.posts += case.size
        self.orphans += sum(post.parent in stand_ins and not post.missing for post in case.posts)
        self.unseen_replies += case.unseen_replies
        for note in case.notes:
            self.note(f"{case.id}: {note}" if case.id else note)

    def note(self, note: str) -> None:
        if len(self.notes) < _MOST_NOTES:
            self.notes.append(note)
        elif len(self.notes) == _MOST_NOTES:
            self.notes.append("There are more notes like these.")

    def lines(self) -> list[str]:
        found = [f"{_counted(self.posts, 'post')} in {_counted(self.threads, 'thread')}"]
        found = found * bool(self.threads) + [_counted(self.claims, "claim")] * bool(self.claims)
        counts = {
            "Duplicates merged": self.duplicates,
            "Posts whose copies differed (the longest text was kept)": self.differing,
            "Retweets set aside": self.retweets,
            "Replies whose parent is absent": self.orphans,
            "Further replies that the platform says exist": self.unseen_replies,
            "Items that could not be read": self.failures,
        }
        details = [f"{name}: {count:,}." for name, count in counts.items() if count]
        return [f"Read {' and '.join(found) or 'nothing'}.", *details, *self.notes]


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
