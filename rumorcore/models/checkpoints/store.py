"""A checkpoint in a folder: written whole or not at all, and read strictly."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import safetensors.numpy
import safetensors.torch
from safetensors import SafetensorError

from rumorcore.backends.transformer import LOADING
from rumorcore.core.errors import CheckpointError
from rumorcore.core.outputs import write_folder
from rumorcore.models.checkpoints.card import model_card
from rumorcore.models.checkpoints.config import CHECKPOINT_VERSION, Config
from rumorcore.models.shared.featurizer import Featurizer, State
from rumorcore.models.shared.network import Network
from rumorcore.models.stance.quick_pass import PINNED_KEY, PinnedHead
from rumorcore.models.table import NETWORKS
from rumorcore.models.threads.featurizer import CascadeFeaturizer

CONFIG, CARD, LOG = "config.json", "README.md", "log.csv"
_WEIGHTS, _VALUES, _ARRAYS = "model.safetensors", "featurizer.json", "featurizer.safetensors"
FILES = (CONFIG, CARD, _WEIGHTS, _VALUES, _ARRAYS)
PRETRAINED = Path(__file__).parents[2] / "pretrained"
STANCE_READER = "stance"
"""The default's name, and the subfolder in which a thread checkpoint keeps its own copy."""
READER_FILES = tuple(f"{STANCE_READER}/{name}" for name in FILES)


@dataclass(frozen=True, eq=False)
class Checkpoint:
    config: Config
    network: Network
    featurizer: Featurizer

    @property
    def labels(self) -> list[str]:
        return self.config.shape.labels

    @property
    def digest(self) -> str:
        """Names the weights and the featuriser together."""
        return _sha256(json.dumps(self.config.files, sort_keys=True).encode())


def check_destination(folder: Path, overwrite: bool) -> None:
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    expected = {*FILES, LOG, STANCE_READER, *READER_FILES}
    held = (path.relative_to(folder).as_posix() for path in folder.rglob("*"))
    if folder.is_file() or not expected.issuperset(held):
        raise CheckpointError(f"{folder} already holds other files. Choose another folder.")
    if not overwrite:
        raise CheckpointError(
            f"{folder} already holds a checkpoint. Choose another folder, or give --overwrite."
        )


def save(checkpoint: Checkpoint, folder: Path, overwrite: bool = False, log: str = "") -> None:
    check_destination(folder, overwrite)
    values, arrays = checkpoint.featurizer.state()
    weights = {name: w.cpu().contiguous() for name, w in checkpoint.network.state_dict().items()}
    contents = {
        _WEIGHTS: safetensors.torch.save(weights),
        _VALUES: json.dumps(values, separators=(",", ":")).encode(),
        _ARRAYS: safetensors.numpy.save(arrays),
    }
    digests = {name: _sha256(content) for name, content in contents.items()}
    config = checkpoint.config.model_copy(update={"files": digests})
    contents[CONFIG] = f"{config.model_dump_json(indent=1)}\n".encode()
    contents[CARD] = model_card(config, folder.name).encode()
    if log:
        contents[LOG] = log.encode()
    if folder.parent != PRETRAINED:  # the defaults share one reader
        contents |= reader_files(checkpoint)
    write_folder(folder, contents)


def reader_files(checkpoint: Checkpoint) -> dict[str, bytes]:
    """The files of the stance reader that it pins, if it pins one, by their paths in its folder."""
    head = checkpoint.featurizer.stance
    return head.files if isinstance(head, PinnedHead) else {}


def pinned_head(folder: Path, name: str) -> PinnedHead:
    """The quick pass of the stance reader in a folder, as a thread checkpoint holds it."""
    reader = load_folder(folder, name)
    head = reader.featurizer.stance
    if head is None:
        raise CheckpointError(f"{name} is not a stance reader.")
    if not (folder / CARD).is_file():
        raise _damaged(name, f"{CARD} is missing")
    files = {f"{STANCE_READER}/{file}": (folder / file).read_bytes() for file in FILES}
    return PinnedHead(head.vocabulary, head.weight, head.bias, head.events, reader.digest, files)


def read_config(folder: Path, name: str) -> Config:
    if not (folder / CONFIG).is_file():
        raise CheckpointError(f"{name} is not a rumorcore checkpoint: it has no {CONFIG}.")
    try:
        stored = json.loads((folder / CONFIG).read_bytes())
        if stored.get("library") != "rumorcore":
            raise CheckpointError(
                f"{name} is another library's model, not a rumorcore checkpoint. An inference "
                "model goes to --nli-model, and a sentence encoder to --encoder."
            )
        if stored["format_version"] > CHECKPOINT_VERSION or stored["model"] not in NETWORKS:
            raise CheckpointError(
                f"{name} was written by a newer rumorcore (format version "
                f"{stored['format_version']}, model '{stored['model']}'). Upgrade rumorcore."
            )
        return Config.model_validate(stored)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise _damaged(name, f"{CONFIG} cannot be read") from error


def load_folder(folder: Path, name: str) -> Checkpoint:
    config = read_config(folder, name)
    contents = {}
    for file in (_WEIGHTS, _VALUES, _ARRAYS):
        if not (folder / file).is_file():
            raise _damaged(name, f"{file} is missing")
        contents[file] = (folder / file).read_bytes()
        if _sha256(contents[file]) != config.files.get(file):
            raise _damaged(name, f"{file} is not as it was saved")
    kind = NETWORKS[config.model]
    try:
        with LOADING:
            network = kind(config.shape, kind.settings_type(**config.recipe["network"]))
        network.load_state_dict(safetensors.torch.load(contents[_WEIGHTS]), strict=True)
        state = State(json.loads(contents[_VALUES]), safetensors.numpy.load(contents[_ARRAYS]))
        featurizer = kind.featurizer_type.from_state(state)
    except (RuntimeError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise _damaged(name, f"its weights do not fit its {CONFIG}") from error
    if isinstance(featurizer, CascadeFeaturizer) and PINNED_KEY in state.values:
        featurizer = featurizer.with_stance(_reader_of(folder, name, state.values[PINNED_KEY]))
    return Checkpoint(config, network.eval().requires_grad_(False), featurizer)


def _reader_of(folder: Path, name: str, digest: str) -> PinnedHead:
    """Its own copy or, without one, the default, which must be the very one it was trained with."""
    place = folder if (folder / STANCE_READER).is_dir() else PRETRAINED
    head = pinned_head(place / STANCE_READER, f"{name}/{STANCE_READER}")
    if head.digest != digest:
        raise _damaged(
            name, f"the stance reader that it was trained with ({digest[:12]}) is missing"
        )
    return head


def _damaged(name: str, how: str) -> CheckpointError:
    return CheckpointError(f"The checkpoint {name} is damaged: {how}. Copy or download it again.")


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
