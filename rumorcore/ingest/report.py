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
    mappings: dict[str, tuple[str, dict[str, str]]] = field(default_factory=dict)
    """Each distinct mapping in words, with the first table that had it and its choices."""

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
        for note in case.notes:
            self.note(f"{case.id}: {note}" if case.id else note)
        if isinstance(case, Claim):
            self.claims += 1
            return
        stand_ins = {post.id for post in case.posts if post.missing}
        self.threads += 1
        self.posts += case.size
        self.orphans += sum(post.parent in stand_ins and not post.missing for post in case.posts)
        self.unseen_replies += case.unseen_replies

    def add_mapping(self, table: str, words: str, choices: dict[str, str]) -> None:
        if len(self.mappings) < _MOST_NOTES:
            self.mappings.setdefault(words, (table, choices))

    def note(self, note: str) -> None:
        if len(self.notes) < _MOST_NOTES:
            self.notes.append(note)
        elif len(self.notes) == _MOST_NOTES:
            self.notes.append("There are more notes like these.")

    @property
    def summary(self) -> str:
        found = []
        if self.threads:
            found.append(f"{counted(self.posts, 'post')} in {counted(self.threads, 'thread')}")
        elif self.posts:
            found.append(counted(self.posts, "post"))
        if self.claims:
            found.append(counted(self.claims, "claim"))
        return " and ".join(found) or "nothing"

    def lines(self) -> list[str]:
        counts = {
            "Duplicates merged": self.duplicates,
            "Posts whose copies differed (the longest text was kept)": self.differing,
            **{f"{reason} set aside": count for reason, count in sorted(self.set_aside.items())},
            "Replies whose parent is absent": self.orphans,
            "Further replies that the platform says exist": self.unseen_replies,
            "Items that could not be read": self.failures,
        }
        details = [f"{name}: {count:,}." for name, count in counts.items() if count]
        mappings = [f"{table}: {words}" for words, (table, _) in self.mappings.items()]
        return [f"Read {self.summary}.", *details, *self.notes, *mappings]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: Sequence[object], most: int = 5) -> str:
    """The first few, and how many more there are."""
    shown = ", ".join(map(str, names[:most]))
    more = len(names) - most
    return f"{shown} and {more:,} more" if more > 0 else shown
