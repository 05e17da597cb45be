"""Several models' outputs as one verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rumorcore.backends.transformer import Pretrained, Progress
from rumorcore.core import Case
from rumorcore.core.prediction import ModelVerdict
from rumorcore.models.checkpoints.calibration import choose_labels
from rumorcore.models.checkpoints.model_cache import LoadedModel
from rumorcore.models.checkpoints.record import TrackRecord


@dataclass(frozen=True)
class Opinion:
    """Probabilities for several cases, from one model or from all."""

    labels: Sequence[str]
    probabilities: np.ndarray
    record: TrackRecord | None = None
    """Absent where the probabilities are not calibrated."""

    def on(self, case: int) -> ModelVerdict:
        row = self.probabilities[case]
        return ModelVerdict(
            label=self.labels[choose_labels(row[None], self.labels)[0]],
            probabilities=dict(zip(self.labels, row.tolist(), strict=True)),
        )


class Outputs(NamedTuple):
    """By model."""

    log_probabilities: dict[str, np.ndarray]
    opinions: dict[str, Opinion]
    items: dict[str, list[Any]]


def run_members(
    members: Sequence[LoadedModel], cases: Sequence[Case], progress: Progress | None = None
) -> Outputs:
    """Models with the same features share them, and their batches too."""
    shared: dict[tuple[str, Pretrained | None], tuple[list[Any], list[Any]]] = {}
    outputs = Outputs({}, {}, {})
    for member in members:
        featurizer, config = member.checkpoint.featurizer, member.checkpoint.config
        key = (featurizer.fingerprint, config.encoder)
        if key not in shared:
            items = featurizer(cases, member.encoder, progress)
            shared[key] = items, list(featurizer.batches(items))
        outputs.items[member.name], batches = shared[key]
        raw = outputs.log_probabilities[member.name] = member.network.log_probabilities(batches)
        labels = config.shape.labels
        outputs.opinions[member.name] = Opinion(
            labels, config.calibration([raw], labels), config.record
        )
    return outputs


def averaged(opinions: Mapping[str, Opinion]) -> Opinion:
    """The mean of those that have the first's classes. One alone keeps its calibration."""
    first = next(iter(opinions.values()))
    alike = [opinion for opinion in opinions.values() if list(opinion.labels) == list(first.labels)]
    if len(alike) == 1:
        return first
    return Opinion(first.labels, np.mean([opinion.probabilities for opinion in alike], axis=0))


def in_order_of(
    digests: Mapping[str, str], members: Sequence[LoadedModel]
) -> list[LoadedModel] | None:
    """The members as an ensemble lists them, if they are exactly its own."""
    by_digest = {member.checkpoint.digest: member for member in members}
    if len(members) != len(digests) or by_digest.keys() != set(digests.values()):
        return None
    return [by_digest[digest] for digest in digests.values()]
