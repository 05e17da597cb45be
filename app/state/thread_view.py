"""How one tab looks at a thread: its selection, filters and experiments. None is in the case."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rumorcore.core import Cascade
from rumorcore.core.errors import InputError

if TYPE_CHECKING:
    from rumorcore.verify.threads.what_if import Edit


@dataclass(eq=False)
class ThreadView:
    post: str | None = None
    """The selected post. None stands for the source."""
    account: str | None = None
    unfolded: list[str] = field(default_factory=list)
    """A post, once for each time that its folded replies were opened."""
    graph: str = "replies"
    weights: str | None = None
    """The chosen model and view, as "model/view"."""
    search: str = ""
    stance: str | None = None
    edits: list[tuple["Edit", str]] = field(default_factory=list)
    """The what-if edits, each with its description."""
    applied: tuple[str, int] = ("", 0)
    """The explorer whose actions were last applied, and how many of them."""
    table_rows: dict[str, Sequence[str]] = field(default_factory=dict)
    table_columns: dict[str, str] = field(default_factory=dict)
    """For each table, its posts as last drawn, and the column that was last chosen."""

    def choose(self, cascade: Cascade, kind: str, key: str) -> None:
        """A click on a post, an account or a fold. The page sends it, so it is checked."""
        if kind == "account":
            if own := next((post for post in cascade.posts if post.user == key), None):
                self.post, self.account = own.id, key
        elif any(post.id == key for post in cascade.posts):
            if kind == "fold":
                self.unfolded.append(key)
            else:
                self.post, self.account = key, None

    def add_edit(self, cascade: Cascade, edit: "Edit", words: str) -> None:
        """An edit that no longer applies, as after a double click, is ignored."""
        from rumorcore.verify.threads.what_if import edited

        before = edited(cascade, [earlier for earlier, _ in self.edits])
        try:
            after = edit.apply(before)
        except InputError:
            return
        if after.size != before.size:
            self.edits.append((edit, words))

    def undo(self, count: int) -> None:
        """Takes back the last of `count` edits, so that a double click takes back only one."""
        del self.edits[count - 1 :]
