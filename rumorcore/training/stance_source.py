"""Where a training run gets the stances that its networks read."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from pathlib import Path

from rumorcore.backends.encoder import DEFAULT_ENCODER, Encoder
from rumorcore.core.errors import InputError
from rumorcore.models.checkpoints.store import PRETRAINED, STANCE_READER, pinned_head
from rumorcore.models.stance.linear_head import StanceHead
from rumorcore.training.corpora.catalog import locate
from rumorcore.training.labelled_replies import LabelledThread, rumoureval_threads
from rumorcore.training.stance import StanceExamples


class StanceHeads:
    """The default reader's quick pass or, where that saw a held-out story, one fitted without it.

    With another encoder there is none, because the quick pass reads the default's vectors.
    """

    def __init__(self, encoder: Encoder, labelled: Callable[[], Sequence[LabelledThread]]) -> None:
        self._encoder = encoder
        self._labelled = labelled
        self._fitted: dict[frozenset[str], StanceHead] = {}

    def __call__(self, held_out: Collection[str]) -> StanceHead | None:
        if self._encoder.source != DEFAULT_ENCODER:
            return None
        seen = frozenset(held_out).intersection(self._default.events)
        if not seen:
            return self._default
        if seen not in self._fitted:
            self._fitted[seen] = self._examples.fit(seen)
        return self._fitted[seen]

    @cached_property
    def _examples(self) -> StanceExamples:
        return StanceExamples(self._labelled(), self._encoder)

    @cached_property
    def _default(self) -> StanceHead:
        return pinned_head(PRETRAINED / STANCE_READER, STANCE_READER)


def rumoureval_in(data_folder: Path | None) -> list[LabelledThread]:
    try:
        return rumoureval_threads(locate("rumoureval", data_folder))
    except InputError as error:
        raise InputError(
            "The stance reader has seen stories that are to be scored, so its quick pass must be "
            f"fitted again without them. {error}"
        ) from error
