"""The table's rows: one a thread or claim, and one for each item that could not be read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from components.triage.analysis import Triage
from rumorcore.core import Case, Prediction
from rumorcore.desk.items import folded
from rumorcore.ingest import Failure
from rumorcore.service.files import in_words
from rumorcore.service.loads import failures_of
from rumorcore.stories.story import Story


@dataclass(frozen=True)
class Row:
    key: str
    name: str
    case: Case | None
    result: Prediction | Failure
    story: Story | None = None

    @property
    def text(self) -> str:
        return self.case.text if self.case else ""

    @property
    def posts(self) -> int | None:
        return self.case.size if self.case and self.case.kind == "cascade" else None

    @property
    def prediction(self) -> Prediction | None:
        return self.result if isinstance(self.result, Prediction) else None

    @property
    def reason(self) -> str:
        return in_words(self.result.error) if isinstance(self.result, Failure) else ""

    @property
    def deniers(self) -> int | None:
        dispute = self.prediction and self.prediction.dispute
        return dispute.deniers if dispute else None

    @property
    def verdict(self) -> str:
        if not self.prediction:
            return "(failed)"
        return self.prediction.verdict

    def mentions(self, words: Sequence[str]) -> bool:
        event = self.case.event if self.case else None
        title = self.story.title if self.story else None
        searched = folded("\n".join(filter(None, (self.text, self.name, event, title))))
        return all(word in searched for word in words)


COLUMNS: dict[str, Callable[[Row], Any]] = {
    "Text": lambda row: row.text.casefold(),
    "Story": lambda row: row.story and row.story.title.casefold(),
    "Posts": lambda row: row.posts,
    "Deniers": lambda row: row.deniers,
    "Verdict": lambda row: row.verdict,
    "Confidence": lambda row: row.prediction and row.prediction.confidence,
    "Your label": lambda row: row.case and row.case.label,
}
"""What each column sorts by."""


def rows_of(triage: Triage) -> list[Row]:
    story_of, verdicts = triage.story_of, triage.verdicts
    rows = [
        Row(thread.key, name, triage.cases[name], verdicts[name], story_of[name])
        for name, thread in triage.threads.items()
    ]
    return rows + [Row("", own.place, None, own) for own in failures_of(triage.opened.collection)]


def kept_rows(triage: Triage, rows: Sequence[Row]) -> list[Row]:
    """Filtered and sorted as the view asks. Rows without the sorted value go last."""
    view = triage.view
    words = folded(view.search).split()
    kept = [
        row
        for row in rows
        if (not view.story_only or row.story is triage.story)
        and (not view.verdicts or row.verdict in view.verdicts)
        and (not view.conclusive_only or (row.prediction and row.prediction.conclusive))
        and (not words or row.mentions(words))
    ]
    if view.sort not in COLUMNS:
        return kept
    value = COLUMNS[view.sort]
    filled = [row for row in kept if value(row) is not None]
    return sorted(filled, key=value, reverse=view.descending) + [
        row for row in kept if value(row) is None
    ]
