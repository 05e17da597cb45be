"""Brings the checkpoints of earlier releases to today's shape as they are loaded."""

import json
from pathlib import Path

import safetensors.numpy
import torch
from torch import Tensor

from rumorcore.models.checkpoints.config import Config, digest_of, sha256
from rumorcore.models.shared.featurizer import State
from rumorcore.models.shared.network import Network
from rumorcore.models.stance import STANCES
from rumorcore.models.stance.head import ConversationHead
from rumorcore.models.stance.quick_pass import KEY
from rumorcore.models.threads.encoded_posts import PLACE_WIDTH

READER_FILES = tuple(
    f"stance/{name}" for name in ("config.json", "featurizer.json", "featurizer.safetensors")
)
"""Format 2 kept a thread model's stance reader in a subfolder. These hold its quick pass."""
_SELECTORS = Path(__file__).parents[2] / "pretrained" / "nli" / "featurizer.safetensors"


class ReaderMissing(Exception):
    """The stance reader that a format 2 checkpoint names is neither in it nor beside it."""


def converted_state(state: State, folder: Path) -> State:
    """A featurizer's state. A linear stance head becomes a quick pass that ignores the parent."""
    if not (state.values or state.arrays):  # an evidence reader from before there were selectors
        return State({}, safetensors.numpy.load_file(_SELECTORS))
    values = {key: value for key, value in state.values.items() if key != "drops_quotes"}
    if "width" in values:
        values.setdefault("bios", True)
    if digest := values.pop("stance_reader", None):
        state = _reader_state(folder, digest)
    if "stance" not in state.values:
        return State(values, state.arrays)
    values.pop("stance", None)
    stored, weight = state.values["stance"], torch.tensor(state.arrays["stance_weight"])
    dense, terms = weight.tensor_split([len(weight) - len(stored["vocabulary"]["terms"])])
    head = ConversationHead(len(dense) + PLACE_WIDTH, 0, len(terms)).requires_grad_(False)
    for parameter in head.parameters():
        parameter.zero_()
    head.first.weight[:, : len(dense)] = dense.T
    head.first.bias.add_(torch.tensor(state.arrays["stance_bias"]))
    head.terms.add_(terms)
    arrays = {f"{KEY}.{name}": rows.numpy() for name, rows in head.state_dict().items()}
    return State(values | {KEY: stored}, arrays)


def _reader_state(folder: Path, digest: str) -> State:
    """The defaults had no copy of their own, and shared the reader beside them."""
    for place in (folder, folder.resolve().parent):
        if all((place / name).is_file() for name in READER_FILES):
            config, values, arrays = ((place / name).read_bytes() for name in READER_FILES)
            files = json.loads(config)["files"]
            files |= {"featurizer.json": sha256(values), "featurizer.safetensors": sha256(arrays)}
            if digest_of(files) == digest:
                return State(json.loads(values), safetensors.numpy.load(arrays))
    raise ReaderMissing(digest)


def converted_weights(weights: dict[str, Tensor], network: Network) -> dict[str, Tensor]:
    wanted, weights = network.state_dict(), dict(weights)
    for name, stored in list(weights.items()):
        if name.endswith(".gaussian") and stored.shape != wanted[name].shape:
            # In EBGCN, each relation's mean and variance read that relation's features alone.
            weights[name] = torch.stack([torch.block_diag(*rows) for rows in stored])
    for head in ("english", "multilingual"):
        if f"{head}.0.weight" in weights:
            weights |= _conversation_head(weights, wanted, head)
        if f"heads.{head}.place.weight" in weights:
            weights |= _passage_head(weights, wanted, f"heads.{head}")
    return weights


def _passage_head(
    weights: dict[str, Tensor], wanted: dict[str, Tensor], head: str
) -> dict[str, Tensor]:
    """A head that pooled an article's windows now reads its extract as it read a short passage."""
    sharpness, places = weights.pop(f"{head}.sharpness"), weights.pop(f"{head}.place.weight")
    new = {
        "hidden.bias": weights[f"{head}.hidden.bias"] + places[0],
        "direct.weight": torch.zeros_like(wanted[f"{head}.direct.weight"]),
    }
    for name in ("weight", "bias"):  # the last output was a window's attention
        new[f"output.{name}"] = sharpness * weights[f"{head}.output.{name}"][:-1]
    for name in ("mean", "spread"):
        new[f"scale_rows.{name}"] = weights.pop(f"{head}.scale_windows.{name}")
    return {f"{head}.{name}": tensor for name, tensor in new.items()}


def _conversation_head(
    weights: dict[str, Tensor], wanted: dict[str, Tensor], head: str
) -> dict[str, Tensor]:
    """A close reading that ignores the parent. Its last input said that it answered the source."""
    first, first_bias, output, output_bias = (
        weights.pop(f"{head}.{name}") for name in ("0.weight", "0.bias", "2.weight", "2.bias")
    )
    new = {name: torch.zeros_like(w) for name, w in wanted.items() if name.startswith(f"{head}.")}
    own, shared = len(STANCES), first.size(1) - 1
    new[f"{head}.scale.spread"] += 1
    new[f"{head}.first.weight"][own:, :shared] = first[:, :-1]
    new[f"{head}.first.weight"][own:, shared + 2] = -first[:, -1]
    new[f"{head}.first.bias"][own:] = first_bias + first[:, -1]
    new[f"{head}.output.weight"][:own, own:] = output
    new[f"{head}.output.bias"][:own] = output_bias
    return new


def converted_config(config: Config) -> Config:
    if config.format_version <= 2 and "article" in config.records:
        # Its record on articles was of another way of reading them.
        unmeasured = config.records["article"].model_copy(update={"thresholds": {}, "bands": {}})
        return config.model_copy(update={"records": config.records | {"article": unmeasured}})
    if config.model != "stance" or config.format_version > 2:
        return config
    sizes = {"features": config.shape.sizes["features"] - 1 + PLACE_WIDTH}
    return config.model_copy(update={"shape": config.shape.model_copy(update={"sizes": sizes})})
