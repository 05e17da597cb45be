"""What a checkpoint's `config.json` and the defaults' `ensemble.json` hold."""

from typing import Any, Literal

from pydantic import Field

from rumorcore.backends.transformer import Pretrained
from rumorcore.models.checkpoints.calibration import Blend, Stored
from rumorcore.models.checkpoints.record import TrackRecord
from rumorcore.models.shared.network import Shape

CHECKPOINT_VERSION = 2
ENSEMBLE_VERSION = 1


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
    """For an evidence reader: by the kind of evidence."""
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


class DisputeRule(Stored):
    """How many accounts must deny a source, and how the threads that met that turned out."""

    fewest_deniers: int
    least_share: float
    """Of the accounts that replied."""
    disputed: dict[str, int] = Field(default_factory=dict)
    """By their true label: the disputed threads of corpora that were left out."""
    undisputed: dict[str, int] = Field(default_factory=dict)

    def holds(self, deniers: int, repliers: int) -> bool:
        return deniers >= self.fewest_deniers and deniers >= self.least_share * repliers


class Ensembles(Stored):
    version: int = ENSEMBLE_VERSION
    cascade: ThreadEnsembleConfig | None = None
    dispute: DisputeRule = DisputeRule(fewest_deniers=3, least_share=0.2)
