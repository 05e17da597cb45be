"""A case or a collection that is open in one tab. Every edit is saved at once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar, cast

from rumorcore.core import Cascade, Case, Claim, Evidence, Quote, Review
from rumorcore.core.review import Judgement, ReviewedBearing, SeparateClaim, Stance
from rumorcore.desk import Collection, ConflictError, Desk, DeskError, Item, Saved, edits
from rumorcore.desk.items import same_body
from rumorcore.service import cases
from state.visitors import current_visitor

T = TypeVar("T")
_REMEMBERED = 64


class OpenItem:
    """An edit that cannot be saved stays here, with the reason in `problem`."""

    def __init__(self, desk: Desk, key: str, item: Item, saved: Saved | None = None) -> None:
        self.desk = desk
        self.key = key
        """Its address on the desk. Put it in widgets' keys, so that another item starts afresh."""
        self.item = item
        self.problem: DeskError | None = None
        self._saved = saved
        self._results: dict[Hashable, Any] = {}
        self._views: dict[Hashable, Any] = {}

    @property
    def on_desk(self) -> bool:
        return self._saved is not None

    def update(self, item: Item) -> None:
        if item is not self.item:
            self.item = cases.signed(self.item, item, current_visitor().name)
            self.save()

    def save(self) -> None:
        try:
            if self._saved:
                self._take(self.desk.save(self._saved, self.item))
            else:
                self._take(self.desk.add(self.item, self.key))
        except DeskError as error:
            self.problem = error

    def refresh(self) -> None:
        """Takes what others have saved, unless that would cover an unsaved edit."""
        if self._saved is None or self.problem:
            return
        try:
            if self.desk.revision(self.key) != self._saved.revision:
                if saved := self.desk.load(self.key):
                    self._take(saved)
                else:
                    self.problem = ConflictError(None)
        except DeskError as error:
            self.problem = error

    def keep_mine(self) -> None:
        if isinstance(self.problem, ConflictError):
            self._saved = self.problem.theirs
        self.save()

    def take_theirs(self) -> None:
        if isinstance(self.problem, ConflictError) and self.problem.theirs:
            self._take(self.problem.theirs)

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Computes once for a key, which must hold whatever editable thing the result rests on."""
        if key not in self._results:
            self._results[key] = compute()
        result = self._results[key] = self._results.pop(key)
        if len(self._results) > _REMEMBERED:
            del self._results[next(iter(self._results))]
        return cast(T, result)

    def view(self, make: Callable[[], T]) -> T:
        """A page's own state for this item, such as its selection. Pass its dataclass."""
        if make not in self._views:
            self._views[make] = make()
        return cast(T, self._views[make])

    def _take(self, saved: Saved) -> None:
        if not same_body(saved.item, self.item):
            # Results and selections rest on posts or cases that have changed.
            self._results.clear()
            self._views.clear()
        self._saved, self.item, self.problem = saved, saved.item, None


class OpenCase(OpenItem):
    """An edit past a limit raises `InputError`, and changes nothing."""

    @property
    def case(self) -> Case:
        return cast(Case, self.item)

    @property
    def cascade(self) -> Cascade:
        """The case, on a page that opens only threads."""
        return cast(Cascade, self.item)

    @property
    def claim(self) -> Claim:
        return self.case.to_claim()

    @property
    def review(self) -> Review:
        return edits.review_of(self.case)

    @property
    def claims(self) -> list[SeparateClaim]:
        """The claims that it makes, if it makes several."""
        key = ("claims", self.case.wording)
        return self.review.claims or self.remembered(key, lambda: cases.claims_of(self.case))

    def edit(self, **fields: Any) -> None:
        self.update(edits.with_fields(self.case, **fields))

    def edit_review(self, **fields: Any) -> None:
        self.update(edits.with_review(self.case, **fields))

    def correct_stance(self, post_id: str, stance: Stance | None) -> None:
        self.update(edits.with_stance(self.case, post_id, stance))

    def correct_bearing(
        self, index: int, bearing: ReviewedBearing | None, claim: str | None = None
    ) -> None:
        self.update(cases.with_bearing(self.case, index, bearing, claim))

    def split(self, claims: Sequence[SeparateClaim]) -> None:
        self.update(cases.with_claims(self.case, claims))

    def restore(self, lapsed: Sequence[Judgement]) -> None:
        self.update(edits.restored(self.case, lapsed))

    def discard(self, lapsed: Sequence[Judgement]) -> None:
        self.update(edits.without_lapsed(self.case, lapsed))

    def set_quoted(self, quote: Quote, quoted: bool) -> None:
        self.update(edits.with_quote(self.case, quote, quoted))

    def add_evidence(self, pieces: Iterable[Evidence]) -> None:
        self.update(edits.with_more_evidence(self.case, pieces))

    def edit_passage(self, index: int, **fields: Any) -> None:
        self.update(edits.with_passage(self.case, index, **fields))


class OpenCollection(OpenItem):
    @property
    def collection(self) -> Collection:
        return cast(Collection, self.item)

    def change(self, change: Callable[..., Collection], *arguments: Any, **named: Any) -> None:
        """Apply a function of `service.collections` or `service.loads`, and save the result."""
        self.update(change(self.collection, *arguments, **named))
