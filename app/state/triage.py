"""What Triage remembers of a collection: the work, on the desk, and the view, for the visit."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from rumorcore.core import Case
from rumorcore.stories.edits import Edits
from rumorcore.stories.story import Order
from rumorcore.stories.threads import Thread
from rumorcore.stories.threshold import THRESHOLD
from state.open_items import OpenCollection
from state.visitors import Visitor, current_visitor


@dataclass(eq=False)
class TriageView:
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
    """The table's ticked threads, the latest last."""
    page: int = 0


_views: WeakKeyDictionary[Visitor, dict[str, TriageView]] = WeakKeyDictionary()


def view_of(opened: OpenCollection) -> TriageView:
    """It goes with the visitor, so it outlasts a reload."""
    return _views.setdefault(current_visitor(), {}).setdefault(opened.key, TriageView())


class Load(NamedTuple):
    """Files that were read together, since a thread can span several."""

    id: str
    names: list[str]
    cases: list[Case]


@dataclass(frozen=True)
class Work:
    """The keys of a collection's `edits`. Every change is saved at once."""

    opened: OpenCollection

    @property
    def threshold(self) -> float:
        return float(self.opened.collection.edits.get("threshold", THRESHOLD))

    @property
    def story_edits(self) -> Edits:
        return Edits(*(self._mapping(name) for name in ("names", "held", "moved")))

    def edit_stories(self, edits: Edits) -> None:
        self.opened.edit(**asdict(edits))

    @property
    def loads(self) -> list[Load]:
        collection = self.opened.collection
        listed, cases = collection.edits.get("loads", []), iter(collection.cases)
        if sum(load["cases"] for load in listed) != len(collection.cases):
            return [Load("first", [collection.name], collection.cases)]
        return [Load(own["id"], own["names"], list(islice(cases, own["cases"]))) for own in listed]

    def set_loads(self, loads: Sequence[Load]) -> None:
        loads = [load for load in loads if load.cases]
        listed = [{"id": own.id, "names": own.names, "cases": len(own.cases)} for own in loads]
        collection = self.opened.collection
        changes = {
            "name": ", ".join(name for load in loads for name in load.names) or collection.name,
            "cases": [case for load in loads for case in load.cases],
            "edits": collection.edits | {"loads": listed},
        }
        self.opened.update(collection.model_copy(update=changes))

    def cases(self) -> list[Case]:
        """A case that is loaded again replaces its earlier copy."""
        cases: list[Case] = []
        for load in self.loads:
            again = {(case.id, case.text) for case in load.cases}
            cases = [case for case in cases if (case.id, case.text) not in again] + load.cases
        return cases

    @property
    def label_files(self) -> dict[str, dict[str, dict[str, str]]]:
        """By file and then by thread: its label, its event or both."""
        return self._mapping("label_files")

    def add_label_file(self, name: str, values: dict[str, dict[str, str]]) -> None:
        """Its labels take the place of other ones that were set here before."""
        typed = {
            key: label
            for key, label in self._mapping("labels").items()
            if values.get(key, {}).get("label", label) == label
        }
        others = {own: given for own, given in self.label_files.items() if own != name}
        self.opened.edit(label_files=others | {name: values}, labels=typed)

    def remove_label_file(self, name: str) -> None:
        self.opened.edit(label_files={k: v for k, v in self.label_files.items() if k != name})

    def label(self, threads: Iterable[str], label: str) -> None:
        """An empty label takes theirs away."""
        self.opened.edit(labels=self._mapping("labels") | dict.fromkeys(threads, label))

    def labelled(self, threads: Iterable[Thread]) -> Mapping[str, Case]:
        """Each case with its latest label and event: its own, a file's, or one set here."""
        typed, files, cases = self._mapping("labels"), self.label_files.values(), {}
        for thread in threads:
            values: dict[str, str | None] = {}
            for file in files:
                values.update(file.get(thread.key, {}))
            if thread.key in typed:
                values["label"] = typed[thread.key] or None
            cases[thread.key] = thread.case.model_copy(update=values) if values else thread.case
        return cases

    def _mapping(self, name: str) -> dict:
        return self.opened.collection.edits.get(name, {})
