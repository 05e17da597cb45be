"""Puts checkpoints, and how they combine, into the package."""

from typing import Any

from rumorcore.core.outputs import write_file
from rumorcore.models.checkpoints.locate import (
    ENSEMBLE_FILE,
    PRETRAINED,
    default_ensembles,
    load_checkpoint,
)
from rumorcore.models.checkpoints.store import Checkpoint, save


def ship(checkpoint: Checkpoint) -> str:
    """Returns its digest."""
    name = checkpoint.config.model
    save(checkpoint, PRETRAINED / name, overwrite=True)
    return load_checkpoint(name).digest


def ship_ensemble(**ensembles: Any) -> None:
    default_ensembles.cache_clear()
    updated = default_ensembles().model_copy(update=ensembles)
    write_file(ENSEMBLE_FILE, f"{updated.model_dump_json(indent=1)}\n")
    default_ensembles.cache_clear()
