"""One loader for a default's name, a folder or a Hub id."""

import re
from functools import cache
from pathlib import Path

from rumorcore.core.errors import CheckpointError
from rumorcore.models.checkpoints import hub
from rumorcore.models.checkpoints.config import ENSEMBLE_VERSION, Ensembles
from rumorcore.models.checkpoints.store import PRETRAINED, Checkpoint, load_folder
from rumorcore.models.table import NETWORKS, suggestion

ENSEMBLE_FILE = PRETRAINED / "ensemble.json"
_HUB_ID = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@(\S+))?")


def default_names() -> list[str]:
    return [name for name in NETWORKS if (PRETRAINED / name).is_dir()]


def folder_of(name: str) -> Path:
    """A default's name comes first: write ./psin for a folder of that name."""
    if name in default_names():
        return PRETRAINED / name
    if Path(name).is_dir():
        return Path(name)
    if hub_id := _HUB_ID.fullmatch(name):
        return hub.download(hub_id[1], hub_id[2])
    known = default_names()
    raise CheckpointError(
        f"There is no model '{name}'.{suggestion(name, known)} Give one of {', '.join(known)}, "
        "a checkpoint's folder, or a Hub id such as OWNER/NAME."
    )


def load_checkpoint(name: str) -> Checkpoint:
    return load_folder(folder_of(name), name)


@cache
def default_ensembles() -> Ensembles:
    if not ENSEMBLE_FILE.exists():
        return Ensembles()
    ensembles = Ensembles.model_validate_json(ENSEMBLE_FILE.read_bytes())
    if ensembles.version > ENSEMBLE_VERSION:
        raise CheckpointError(f"{ENSEMBLE_FILE} was written by a newer rumorcore. Upgrade it.")
    return ensembles
