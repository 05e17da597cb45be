"""How a sentence-transformers folder turns a transformer's token states into one vector."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from rumorcore.core.errors import CheckpointError

# In the order in which sentence-transformers joins them, with the flags that older folders use.
_POOLING_FLAGS = {
    "cls": "pooling_mode_cls_token",
    "max": "pooling_mode_max_tokens",
    "mean": "pooling_mode_mean_tokens",
    "mean_sqrt_len_tokens": "pooling_mode_mean_sqrt_len_tokens",
    "weightedmean": "pooling_mode_weightedmean_tokens",
    "lasttoken": "pooling_mode_lasttoken",
}
_ACTIVATIONS = {kind.__name__: kind for kind in (nn.Identity, nn.Tanh, nn.ReLU, nn.GELU)}
_FIRST_RELEASE_TOKENS = 256


@dataclass(frozen=True)
class SentenceModel:
    max_tokens: int | None
    """None for as many as the transformer takes."""
    pooling: tuple[str, ...]
    prompt: str = ""
    lower_case: bool = False
    head: nn.Sequential = field(default_factory=nn.Sequential)
    """The modules that follow the pooling."""
    width: int | None = None
    """Where the vector is cut, if it is."""

    def text(self, given: str) -> str:
        return (self.prompt + given).lower() if self.lower_case else self.prompt + given

    def vectors(self, states: Tensor, mask: Tensor) -> Tensor:
        """states [texts, tokens, width], padded on the right → [texts, width], of unit length."""
        pooled = torch.cat([_pool(mode, states, mask) for mode in self.pooling], dim=1)
        return nn.functional.normalize(self.head(pooled)[:, : self.width], dim=1)


def read_sentence_model(folder: Path, name: str) -> SentenceModel:
    """As sentence-transformers reads it. What cannot be read in that way is refused."""
    try:
        return _read(folder)
    except (ValueError, KeyError, TypeError, OSError, RuntimeError, SafetensorError) as error:
        reason = error if isinstance(error, _Unsupported) else f"its files are damaged ({error})"
        raise CheckpointError(
            f"{name} cannot be used as an encoder: {reason}. Choose another encoder."
        ) from error


def read_pooling_only(folder: Path) -> SentenceModel:
    """As the first release read every encoder, and its checkpoints still need."""
    tokens = _json(folder / "sentence_bert_config.json").get("max_seq_length")
    pooling = _json(folder / "1_Pooling" / "config.json")
    first_token = pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"
    return SentenceModel(tokens or _FIRST_RELEASE_TOKENS, ("cls" if first_token else "mean",))


class _Unsupported(ValueError):
    pass


class _Normalize(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return nn.functional.normalize(x, dim=1)


def _read(folder: Path) -> SentenceModel:
    config = _json(folder / "config.json")
    if config.get("is_encoder_decoder") or "AutoModel" in config.get("auto_map", {}):
        raise _Unsupported("it needs a decoder, or code of its own")
    if not (folder / "modules.json").exists():
        is_causal = any(kind.endswith("ForCausalLM") for kind in config.get("architectures") or ())
        return SentenceModel(None, ("lasttoken" if is_causal else "mean",))

    modules = [(_kind(entry), folder / entry["path"]) for entry in _json(folder / "modules.json")]
    if [kind for kind, _ in modules[:2]] != ["Transformer", "Pooling"] or modules[0][1] != folder:
        kinds = ", ".join(kind for kind, _ in modules)
        raise _Unsupported(f"its modules are {kinds}, not a Transformer at its top and a Pooling")
    transformer = _json(folder / "sentence_bert_config.json")
    if transformer.get("transformer_task", "feature-extraction") != "feature-extraction":
        raise _Unsupported(f"its task is {transformer['transformer_task']}")
    whole = _json(folder / "config_sentence_transformers.json")
    prompt = whole.get("prompts", {}).get(whole.get("default_prompt_name")) or ""
    pooling = _json(modules[1][1] / "config.json")
    if prompt and not pooling.get("include_prompt", True):
        raise _Unsupported("its pooling leaves out its prompt")
    return SentenceModel(
        transformer.get("max_seq_length"),
        _pooling_modes(pooling),
        prompt,
        bool(transformer.get("do_lower_case")),
        nn.Sequential(*(_head_module(*module) for module in modules[2:])).requires_grad_(False),
        whole.get("truncate_dim"),
    )


def _kind(entry: dict[str, str]) -> str:
    """Another library's module keeps its whole name, so that it matches none of these."""
    is_standard = entry["type"].startswith("sentence_transformers.")
    return entry["type"].rpartition(".")[2] if is_standard else entry["type"]


def _pooling_modes(config: dict[str, Any]) -> tuple[str, ...]:
    flagged = [mode for mode, flag in _POOLING_FLAGS.items() if config.get(flag)]
    chosen = config.get("pooling_mode") or flagged or "mean"
    modes = (chosen,) if isinstance(chosen, str) else tuple(chosen)
    if not set(modes) <= _POOLING_FLAGS.keys():
        raise _Unsupported(f"its pooling is {', '.join(modes)}")
    return modes


def _head_module(kind: str, folder: Path) -> nn.Module:
    if kind == "Normalize":
        return _Normalize()
    if kind != "Dense":
        raise _Unsupported(f"it has a {kind} module")
    config = _json(folder / "config.json")
    activation = config.get("activation_function", "Tanh").rpartition(".")[2]
    reads = config.get("module_input_name", "sentence_embedding")
    if (
        activation not in _ACTIVATIONS
        or config.get("use_residual")
        or reads != "sentence_embedding"
    ):
        raise _Unsupported(f"its Dense module {folder.name} is of an unusual kind")
    if not (folder / "model.safetensors").exists():
        raise _Unsupported(f"its Dense module {folder.name} has no model.safetensors")
    linear = nn.Linear(config["in_features"], config["out_features"], config.get("bias", True))
    weights = safetensors.torch.load_file(folder / "model.safetensors")
    linear.load_state_dict({key.removeprefix("linear."): value for key, value in weights.items()})
    return nn.Sequential(linear, _ACTIVATIONS[activation]())


def _pool(mode: str, states: Tensor, mask: Tensor) -> Tensor:
    if mode == "cls":
        return states[:, 0]
    if mode == "lasttoken":
        return states[torch.arange(len(states), device=states.device), mask.sum(1) - 1]
    if mode == "max":
        return states.masked_fill(mask[..., None] == 0, -torch.inf).amax(1)
    weights = (mask.cumsum(1) * mask if mode == "weightedmean" else mask).float()
    total = weights.sum(1, keepdim=True).clamp(min=1)
    summed = (weights[:, None] @ states)[:, 0]
    return summed / (total.sqrt() if mode == "mean_sqrt_len_tokens" else total)


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else {}
