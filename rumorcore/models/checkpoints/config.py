"""What a checkpoint's `config.json` and the defaults' `ensemble.json` hold."""

import hashlib
import json
from collections.abc import Collection, Mapping
from typing import Any, Literal

from pydantic import Field

from rumorcore.backends.transformer import Pretrained
from rumorcore.models.checkpoints.calibration import Blend, Stored
from rumorcore.models.checkpoints.record import TrackRecord
from rumorcore.models.shared.network import Shape

CHECKPOINT_VERSION = 3
ENSEMBLE_VERSION = 1


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digest_of(files: Mapping[str, str]) -> str:
    """Names a checkpoint's weights and featurizer together, from its files' digests."""
    return sha256(json.dumps(files, sort_keys=True).encode())


class Credit(Stored):
    name: str
    cases: int
    credit: str
    licence: str
    sha256: str


class Config(Stored):
    library: Literal["rumorcore"] = "rumorcore"
    format_version: int = CHECKPOINT_VERSION
    model: str
    shape: Shape
    recipe: dict[str, dict[str, Any]]
    """The tables [features], [network] and [training]."""
    encoder: Pretrained
    calibration: Blend
    record: TrackRecord
    records: dict[str, TrackRecord] = Field(default_factory=dict)
    """Used in place of `record`: by the kind of evidence, or by a thread's language."""
    languages: list[str]
    platforms: list[str]
    data: list[Credit]
    method: str
    """How `scores` were measured, in words."""
    scores: dict[str, dict[str, Any]]
    """By corpus."""
    baseline_scores: dict[str, dict[str, Any]]
    versions: dict[str, str]
    files: dict[str, str]
    """The SHA-256 of each of the checkpoint's other files, bar its card."""


class ThreadEnsembleConfig(Stored):
    members: dict[str, str]
    """Each member's digest, in the order of the blend's weights."""
    blend: Blend
    record: TrackRecord
    records: dict[str, TrackRecord] = Field(default_factory=dict)
    """Used in place of `record`, by a thread's language."""


class DisputeRule(Stored):
    """How much denial makes a dispute, and how the threads that met the rule turned out.

    Each denying account weighs the probability of its surest denial. The total must reach
    `least_weight`, plus `least_share` for each account that replied.
    """

    fewest_deniers: int = 2
    least_weight: float = 0.0
    least_share: float = 0.2
    languages: list[str] = Field(default_factory=lambda: ["en"])
    """Those in which it told false threads from others, on real data."""
    disputed: dict[str, int] = Field(default_factory=dict)
    """By their true label: the disputed threads of corpora that were left out."""
    undisputed: dict[str, int] = Field(default_factory=dict)

    def holds(self, denials: Collection[float], repliers: int) -> bool:
        needed = self.least_weight + self.least_share * repliers
        return len(denials) >= self.fewest_deniers and sum(denials) >= needed


class Ensembles(Stored):
    version: int = ENSEMBLE_VERSION
    cascade: ThreadEnsembleConfig | None = None
    dispute: DisputeRule = DisputeRule()
