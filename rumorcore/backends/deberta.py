"""DeBERTa-v3's forward pass, arranged for a CPU.

He, Gao and Chen, 2021, https://arxiv.org/abs/2111.09543. With content queries q and keys k, and
their counterparts qʳ and kʳ for the bucket δ of the distance between two tokens,

    A(i, j) = (qᵢ·kⱼ + qᵢ·kʳ_δ(i,j) + kⱼ·qʳ_δ(i,j)) / √(3d).

The results are those of transformers' own pass. It is quicker because qʳ and kʳ are projected once
and not in every batch, sequences are laid end to end with no padding, and oneDNN multiplies. The
table of words, which is most of the weights, stays in the mapped file.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from rumorcore.backends.onednn import FrozenLinear

_SCORES_AT_ONCE = 600_000  # so that a long sequence's attention stays in the processor's cache


def is_deberta_v3(config: Any) -> bool:
    return (
        config.model_type == "deberta-v2"
        and getattr(config, "share_att_key", False)
        and getattr(config, "norm_rel_ebd", "") == "layer_norm"
        and sorted(config.pos_att_type or ()) == ["c2p", "p2c"]
        and config.hidden_act == "gelu"
        and not config.position_biased_input
        and not config.type_vocab_size
        and not getattr(config, "conv_kernel_size", 0)
    )


class _Weights:
    """Builds layers from a checkpoint's tensors, by their names in transformers."""

    def __init__(self, tensors: Mapping[str, Tensor], config: Any, dtype: torch.dtype) -> None:
        self.tensors, self.config, self.dtype = tensors, config, dtype

    def linear(self, *names: str, gelu: bool = False) -> FrozenLinear:
        """Several names give one layer, with their outputs side by side."""
        weight, bias = (
            torch.cat([self.tensors[f"{name}.{part}"] for name in names]).to(self.dtype)
            for part in ("weight", "bias")
        )
        return FrozenLinear(weight, bias, gelu)

    def norm(self, name: str) -> nn.LayerNorm:
        norm = nn.LayerNorm(self.config.hidden_size, self.config.layer_norm_eps)
        norm.load_state_dict({part: self.tensors[f"{name}.{part}"] for part in ("weight", "bias")})
        return norm.requires_grad_(False)


class PackedDeberta(nn.Module):
    """A frozen `DebertaV2ForSequenceClassification`.

    Args:
        config: The model's configuration.
        tensors: Its weights, by name.
        dtype: The type that it multiplies in. States stay in float32.
    """

    def __init__(self, config: Any, tensors: Mapping[str, Tensor], dtype: torch.dtype) -> None:
        super().__init__()
        self.config = config
        weights = _Weights(tensors, config, dtype)
        self._words = tensors["deberta.embeddings.word_embeddings.weight"]
        self._norm = weights.norm("deberta.embeddings.LayerNorm")
        positions = tensors["deberta.encoder.rel_embeddings.weight"].float()
        positions = weights.norm("deberta.encoder.LayerNorm")(positions)
        self._layers = [
            _Layer(weights, f"deberta.encoder.layer.{depth}", positions, _buckets(config))
            for depth in range(config.num_hidden_layers)
        ]
        exact = _Weights(tensors, config, torch.float32)
        self._classify = nn.Sequential(
            exact.linear("pooler.dense", gelu=True), exact.linear("classifier")
        )

    @torch.inference_mode()
    def forward(self, sequences: Sequence[Sequence[int]]) -> list[tuple[Tensor, list[Tensor]]]:
        """For each sequence: its logits, and each layer's states [tokens, width].

        The first states are the embeddings, and the last hold the first token alone.
        """
        lengths = [len(sequence) for sequence in sequences]
        tokens = torch.tensor([token for sequence in sequences for token in sequence])
        states = [self._norm(self._words[tokens].float())]
        for layer in self._layers[:-1]:
            states.append(layer(states[-1], lengths, slice(None)))
        starts = torch.tensor([0, *lengths[:-1]]).cumsum(0)
        firsts = self._layers[-1](states[-1], lengths, starts)
        logits = self._classify(firsts)
        by_layer = [*(layer.split(lengths) for layer in states), firsts.split(1)]
        return [(logits[at], [layer[at] for layer in by_layer]) for at in range(len(lengths))]


def _buckets(config: Any) -> Tensor:
    """δ(i, j) for each j − i, from the most negative. Beyond the nearest, buckets widen."""
    longest, half = config.max_position_embeddings, config.position_buckets // 2
    distances = torch.arange(longest - 1, -longest, -1)
    sizes = distances.abs()
    widened = (sizes / half).log() / math.log((longest - 1) / half) * (half - 1)
    buckets = torch.where(sizes <= half, sizes, widened.ceil() + half).long() * distances.sign()
    return (buckets + config.position_buckets).clamp(0, 2 * config.position_buckets - 1)


class _Layer:
    def __init__(self, weights: _Weights, name: str, positions: Tensor, buckets: Tensor) -> None:
        self._heads = weights.config.num_attention_heads
        parts = (f"{name}.attention.self.{part}_proj" for part in ("query", "key", "value"))
        self._project = weights.linear(*parts)
        self._mix = weights.linear(f"{name}.attention.output.dense")
        self._mixed_norm = weights.norm(f"{name}.attention.output.LayerNorm")
        self._widen = weights.linear(f"{name}.intermediate.dense", gelu=True)
        self._narrow = weights.linear(f"{name}.output.dense")
        self._norm = weights.norm(f"{name}.output.LayerNorm")
        queries, keys, _ = self._by_head(self._project(positions))
        self._relative_queries = queries[:, buckets.flip(0)].mT.contiguous()
        self._relative_keys = keys[:, buckets].mT.contiguous()

    def __call__(self, states: Tensor, lengths: list[int], wanted: Tensor | slice) -> Tensor:
        projected = self._project(states)
        contexts = projected.new_empty(states.shape)
        for own, context in zip(projected.split(lengths), contexts.split(lengths), strict=True):
            self._attend(self._by_head(own), context.unflatten(1, (self._heads, -1)))
        attended = self._mixed_norm(states[wanted] + self._mix(contexts[wanted]))
        return self._norm(attended + self._narrow(self._widen(attended)))

    def _by_head(self, rows: Tensor) -> Tensor:
        """[rows, 3 · width] → [3, heads, rows, width / heads]"""
        return rows.unflatten(1, (3, self._heads, -1)).permute(1, 2, 0, 3).contiguous()

    def _attend(self, projected: Tensor, out: Tensor) -> None:
        step = max(1, _SCORES_AT_ONCE // projected.size(2) ** 2)
        for heads in (slice(start, start + step) for start in range(0, self._heads, step)):
            queries, keys, values = projected[:, heads]
            scores = (queries @ keys.mT).float()
            scores += _by_distance(queries, self._relative_keys[heads])
            scores += _by_distance(keys, self._relative_queries[heads]).mT.contiguous()
            scores /= math.sqrt(3 * queries.size(2))
            out[:, heads] = (scores.softmax(2).to(values.dtype) @ values).transpose(0, 1)


def _by_distance(rows: Tensor, table: Tensor) -> Tensor:
    """[heads, n, n], where (i, j) is row i times the table's column for j − i."""
    heads, n, middle = len(rows), rows.size(1), table.size(2) // 2
    products = rows @ table[:, :, middle - n + 1 : middle + n].contiguous()
    # Each row starts one column earlier than the last, which needs no copy.
    return products.as_strided((heads, n, n), (n * (2 * n - 1), 2 * n - 2, 1), n - 1)
