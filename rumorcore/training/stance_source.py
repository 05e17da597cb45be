"""Where a training run gets its stance head."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from rumorcore.checkpoints.locate import default_ensembles, load_checkpoint
from rumorcore.corpora.catalog import locate
from rumorcore.corpora.rumoureval import load_stances
from rumorcore.features.version_1.stance_head import StanceHead
from rumorcore.runtime.encoder import DEFAULT_ENCODER, Encoder
from rumorcore.schema.errors import InputError
from rumorcore.training.stance import StanceExamples


class StanceHeads:
    """The shipped head, unless it was trained on a scored event: then one is fitted without it.

    With another encoder there is none, because RumourEval's replies are in English.
    """

    def __init__(self, encoder: Encoder, data_folder: Path | None = None, refit: bool = False):
        self.encoder = encoder
        self.data_folder = data_folder
        self.refit = refit
        self._fitted: dict[frozenset[str], StanceHead] = {}

    def __call__(self, held_out: Collection[str]) -> StanceHead | None:
        if self.encoder.source != DEFAULT_ENCODER:
            return None
        if self._shipped and set(held_out).isdisjoint(self._shipped.events):
            return self._shipped
        key = frozenset(held_out) & set(self.examples.events.tolist())
        if key not in self._fitted:
            self._fitted[key] = self.examples.fit(key)
        return self._fitted[key]

    @cached_property
    def examples(self) -> StanceExamples:
        try:
            folder = locate("rumoureval", self.data_folder)
        except InputError as error:
            raise InputError(
                f"The stance head has seen events that are to be scored, so it must be fitted "
                f"again without them. {error}"
            ) from error
        return StanceExamples(load_stances(folder), self.encoder)

    @cached_property
    def _shipped(self) -> StanceHead | None:
        ensemble = None if self.refit else default_ensembles().cascade
        if ensemble is None:
            return None
        return load_checkpoint(next(iter(ensemble.members))).featurizer.stance
