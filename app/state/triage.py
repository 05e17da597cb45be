"""How a visitor is looking at a collection. The work on it is saved with the collection."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from rumorcore.stories.story import Order
from state.open_items import OpenCollection
from state.visitors import Visitor, current_visitor


@dataclass(eq=False)
class TriageView:
    tab: str = "Stories"
    order: Order = "size"
    story: str | None = None
    """The selected story. With none, the first is shown."""
    ticked_stories: list[str] = field(default_factory=list)
    story_page: int = 0
    account: str | None = None
    search: str = ""
    verdicts: list[str] = field(default_factory=list)
    conclusive_only: bool = False
    story_only: bool = False
    sort: str | None = None
    descending: bool = False
    selected: list[str] = field(default_factory=list)
    """The keys of the table's ticked threads, the latest last."""
    page: int = 0
    window: int = 60
    group: int = 0
    coder: str = ""
    """The name under which they label replies."""


_views: WeakKeyDictionary[Visitor, dict[str, TriageView]] = WeakKeyDictionary()


def view_of(opened: OpenCollection) -> TriageView:
    """It goes with the visitor, so it outlasts a reload."""
    return _views.setdefault(current_visitor(), {}).setdefault(opened.key, TriageView())
