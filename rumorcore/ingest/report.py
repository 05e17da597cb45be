"""What an import found, so that nothing is lost in silence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from rumorcore.core import Case, Claim
from rumorcore.core.errors import RumorcoreError

RETWEETS = "Retweets"
ADVERTS = "Adverts"
NOTICES = "Notices"
EARLIER_VERSIONS = "Earlier versions of edited posts"
EMPTY = "Records that hold no post"
"""The reasons for which a record is set aside."""

_MOST_NOTES = 20
_MOST_NAMED = 5


@dataclass(frozen=True)
class Failure:
    """A file, line or thread that could not be read."""

    place: str
    error: RumorcoreError

    def __str__(self) -> str:
        return f"{self.place}: {self.error}"

    def within(self, name: str) -> "Failure":
        return Failure(", ".join(filter(None, (name, self.place))), self.error)


@dataclass
class Report:
    records: int = 0
    """The rows, lines and list items that were taken in as posts."""
    embedded: int = 0
    """Posts that came only inside other records, such as what a retweet repeats."""
    posts: int = 0
    duplicates: int = 0
    set_aside: Counter[str] = field(default_factory=Counter)
    refused: int = 0
    """Posts in the rows and threads that became failures."""
    threads: int = 0
    claims: int = 0
    differing: int = 0
    orphans: int = 0
    unseen_replies: int = 0
    failures: int = 0
    notes: list[str] = field(default_factory=list)

    @property
    def unaccounted(self) -> int:
        """Zero when an import is over: each record is kept, a copy, set aside or refused."""
        ended = self.posts + self.duplicates + self.set_aside.total() + self.refused
        return self.records + self.embedded - ended

    def take_whole(self, case: Case) -> Case:
        """Count the posts of a case that came complete, with no copies to merge."""
        self.records += 0 if isinstance(case, Claim) else case.size
        return case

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
        found = []
        if self.threads:
            found.append(f"{counted(self.posts, 'post')} in {counted(self.threads, 'thread')}")
        if self.claims:
            found.append(counted(self.claims, "claim"))
        counts = {
            "Duplicates merged": self.duplicates,
            "Posts whose copies differed (the longest text was kept)": self.differing,
            **{f"{reason} set aside": count for reason, count in sorted(self.set_aside.items())},
            "Replies whose parent is absent": self.orphans,
            "Further replies that the platform says exist": self.unseen_replies,
            "Items that could not be read": self.failures,
        }
        details = [f"{name}: {count:,}." for name, count in counts.items() if count]
        return [f"Read {' and '.join(found) or 'nothing'}.", *details, *self.notes]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: Sequence[object]) -> str:
    """The first few, and how many more there are."""
    shown = ", ".join(map(str, names[:_MOST_NAMED]))
    more = len(names) - _MOST_NAMED
    return f"{shown} and {more:,} more" if more > 0 else shown
