"""A checkpoint in a folder: written whole or not at all, and read strictly."""

import json
from dataclasses import dataclass
from pathlib import Path

import safetensors.numpy
import safetensors.torch
from safetensors import SafetensorError

from rumorcore.core.errors import CheckpointError
from rumorcore.core.loading import LOADING
from rumorcore.core.outputs import write_folder
from rumorcore.models.checkpoints import convert
from rumorcore.models.checkpoints.card import model_card
from rumorcore.models.checkpoints.config import CHECKPOINT_VERSION, Config, digest_of, sha256
from rumorcore.models.shared.featurizer import Featurizer, State
from rumorcore.models.shared.network import Network
from rumorcore.models.table import NETWORKS

CONFIG, CARD, LOG = "config.json", "README.md", "log.csv"
_WEIGHTS, _VALUES, _ARRAYS = "model.safetensors", "featurizer.json", "featurizer.safetensors"
FILES = (CONFIG, CARD, _WEIGHTS, _VALUES, _ARRAYS)
PRETRAINED = Path(__file__).parents[2] / "pretrained"
STANCE_READER = "stance"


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
        return digest_of(self.config.files)


def check_destination(folder: Path, overwrite: bool) -> None:
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    expected = {*FILES, LOG, STANCE_READER, *(f"{STANCE_READER}/{name}" for name in FILES)}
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
    digests = {name: sha256(content) for name, content in contents.items()}
    config = checkpoint.config.model_copy(
        update={"files": digests, "format_version": CHECKPOINT_VERSION}
    )
    contents[CONFIG] = f"{config.model_dump_json(indent=1)}\n".encode()
    contents[CARD] = model_card(config, folder.name).encode()
    if log:
        contents[LOG] = log.encode()
    write_folder(folder, contents)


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
        return convert.converted_config(Config.model_validate(stored))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise _damaged(name, f"{CONFIG} cannot be read") from error


def load_folder(folder: Path, name: str) -> Checkpoint:
    config = read_config(folder, name)
    contents = {}
    for file in (_WEIGHTS, _VALUES, _ARRAYS):
        if not (folder / file).is_file():
            raise _damaged(name, f"{file} is missing")
        contents[file] = (folder / file).read_bytes()
        if sha256(contents[file]) != config.files.get(file):
            raise _damaged(name, f"{file} is not as it was saved")
    kind = NETWORKS[config.model]
    try:
        with LOADING:
            network = kind(config.shape, kind.settings_type(**config.recipe["network"]))
            state = State(json.loads(contents[_VALUES]), safetensors.numpy.load(contents[_ARRAYS]))
            featurizer = kind.featurizer_type.from_state(convert.converted_state(state, folder))
        weights = safetensors.torch.load(contents[_WEIGHTS])
        network.load_state_dict(convert.converted_weights(weights, network), strict=True)
    except convert.ReaderMissing as error:
        raise _damaged(name, "the stance reader that it was trained with is missing") from error
    except (RuntimeError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise _damaged(name, f"its weights do not fit its {CONFIG}") from error
    return Checkpoint(config, network.eval().requires_grad_(False), featurizer)


def _damaged(name: str, how: str) -> CheckpointError:
    return CheckpointError(f"The checkpoint {name} is damaged: {how}. Copy or download it again.")
