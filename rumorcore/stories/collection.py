"""A collection's stories, and the files that they can be taken away as."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import networkx

from rumorcore.core.text.xml import graphml_text, xml_attributes, xml_safe
from rumorcore.stories.period import Period
from rumorcore.stories.story import ROLES, Order, Story, in_order

if TYPE_CHECKING:
    import pandas as pd


class Stories(list[Story]):
    """A list of stories. Every thread is in exactly one."""

    def __init__(
        self, stories: Iterable[Story], notes: Iterable[str] = (), period: Period | None = None
    ) -> None:
        super().__init__(stories)
        self.notes = list(notes)
        """What the input lacks, and what cannot be shown without it."""
        self.period = period

    def sorted_by(self, order: Order) -> "Stories":
        """By "size", "growth" or "dispute", the most first."""
        return Stories(in_order(self, order), self.notes, self.period)

    def rows(self) -> list[dict[str, Any]]:
        """One row a story, of plain values."""
        return [_row(story) for story in self]

    def table(self) -> "pd.DataFrame":
        """The rows, as a pandas table."""
        import pandas as pd

        return pd.DataFrame(self.rows())

    def graphml(self) -> str:
        """Stories and accounts, for Gephi. An edge counts what an account did in a story."""
        graph = networkx.DiGraph()
        for story in self:
            values = story.model_dump(include={"posts", "growth", "deniers"})
            graph.add_node(story.id, **xml_attributes(kind="story", label=story.title, **values))
            for account in story.participants:
                node = xml_safe(f"account:{account.id}")
                counts = {role: getattr(account, role) for role in ROLES}
                graph.add_node(node, **xml_attributes(kind="account", label=account.name))
                graph.add_edge(
                    node, story.id, role=account.role, weight=sum(counts.values()), **counts
                )
        return graphml_text(graph)


def _row(story: Story) -> dict[str, Any]:
    first, check = story.first, story.past_check
    return {
        "story": story.id,
        "title": story.title,
        "threads": len(story.threads),
        **story.model_dump(include={"posts", "accounts", "reposts", "recent", "growth"}),
        **story.model_dump(include={"disputed", "deniers", "repliers", "checked"}),
        "denied_by": ", ".join(post.author for post in story.corrections if post.author) or None,
        "check_rating": check and check.rating,
        "check_url": check and check.url,
        "first_time": first and first.time and first.time.isoformat(),
        "first_author": first and first.author,
        "first_url": first and first.url,
        "first_text": first and first.text,
        "typical_text": story.typical.text,
        "thread_ids": ", ".join(story.threads),
    }
