"""What is known of a group. These are observations about posts, and say nothing of why."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Any

import networkx

from rumorcore.core.prediction import Result
from rumorcore.core.text.wording import counted
from rumorcore.core.text.xml import graphml_text, xml_attributes, xml_safe
from rumorcore.stories.coordination.items import Kind

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ("group", "burst", "shared", "post", "account", "name", "time", "text", "reposted")
_ACTS = {
    "text": "posted the same or nearly the same text",
    "link": "posted the same link",
    "repost": "reposted the same post",
}


class BurstPost(Result):
    """A post or a repost. `account` is its author's id."""

    post: str
    account: str
    name: str
    time: datetime
    text: str
    reposted: str | None = None


class Burst(Result):
    """Posts that share an item, each within the window of another."""

    shared: list[Kind]
    posts: list[BurstPost]


class Tie(Result):
    """Two accounts, by id, that met on more occasions than chance explains."""

    accounts: tuple[str, str]
    occasions: int
    chance: float
    """How many ties this strong shuffled times would give in the whole collection."""


class Group(Result):
    """Accounts that are joined by ties."""

    accounts: list[str]
    """Their names."""
    posts: list[str]
    """The ids of the posts in its bursts."""
    account_ids: list[str]
    window: float
    ties: list[Tie]
    bursts: list[Burst]

    def to_json(self) -> str:
        return self.model_dump_json()

    @property
    def in_words(self) -> str:
        shared = {kind for burst in self.bursts for kind in burst.shared}
        acts = ", or ".join(words for kind, words in _ACTS.items() if kind in shared)
        return (
            f"{counted(len(self.accounts), 'account')} {acts}, within {self.window:g} seconds of "
            f"each other, {counted(len(self.bursts), 'time')}."
        )


class Groups(list[Group]):
    """A list of groups, the one with most posts first. No account is in two."""

    def __init__(self, groups: Iterable[Group], notes: Iterable[str] = ()) -> None:
        super().__init__(groups)
        self.notes = list(notes)
        """What was left out for lack of an author or a time."""

    def rows(self) -> list[dict[str, Any]]:
        """One row for each post of each burst, of plain values."""
        return [
            {"group": number, "burst": at, "shared": " ".join(burst.shared)}
            | post.model_dump(mode="json")
            for number, group in enumerate(self, 1)
            for at, burst in enumerate(group.bursts, 1)
            for post in burst.posts
        ]

    def table(self) -> "pd.DataFrame":
        """The rows, as a pandas table."""
        import pandas as pd

        return pd.DataFrame(self.rows(), columns=list(_COLUMNS))

    def graphml(self) -> str:
        """Accounts and their ties, for Gephi. An edge's weight is its number of occasions."""
        graph = networkx.Graph()
        for number, group in enumerate(self, 1):
            for account, name in zip(group.account_ids, group.accounts, strict=True):
                graph.add_node(xml_safe(account), **xml_attributes(label=name, group=number))
            for tie in group.ties:
                graph.add_edge(
                    *map(xml_safe, tie.accounts), weight=tie.occasions, chance=tie.chance
                )
        return graphml_text(graph)
