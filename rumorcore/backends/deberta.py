"""DeBERTa-v3's forward pass, arranged for a CPU.

He, Gao and Chen, 2021, https://arxiv.org/abs/2111.09543. With content queries q and keys k, and
their counterparts qʳ and kʳ for the bucket δ of the distance between two tokens,

    A(i, j) = (qᵢ·kⱼ + qᵢ·kʳ_δ(i,j) + kⱼ·qʳ_δ(i,j)) / √(3d).

The results are those of transformers' own pass. It is quicker because qʳ and kʳ are projected once
and not in every batch, only the buckets in reach are multiplied, sequences are laid end to end with
no padding, and the last layer works out only the first token.
"""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor


def is_deberta_v3(model: Any) -> bool:
    config = model.config
    return (
        config.model_type == "deberta-v2"
        and getattr(config, "share_att_key", False)
        and sorted(config.pos_att_type or ()) == ["c2p", "p2c"]
        and not config.position_biased_input
        and not config.type_vocab_size
        and not getattr(config, "conv_kernel_size", 0)
    )


class PackedDeberta:
    """Wraps a frozen `DebertaV2ForSequenceClassification`, and shares its weights."""

    def __init__(self, model: Any) -> None:
        self._model = model
        encoder = model.deberta.encoder
        self._layers = list(encoder.layer)
        self._heads = model.config.num_attention_heads
        with torch.inference_mode():
            table = encoder.get_rel_embedding()
            longest = torch.empty(1, model.config.max_position_embeddings, 1)
            distances = encoder.get_rel_pos(longest)[0]
            self._buckets = (distances + len(table) // 2).clamp(0, len(table) - 1)
            attentions = [layer.attention.self for layer in self._layers]
            self._relative_queries = [self._by_head(own.query_proj(table)) for own in attentions]
            self._relative_keys = [self._by_head(own.key_proj(table)) for own in attentions]

    def __call__(self, sequences: Sequence[Sequence[int]]) -> list[tuple[Tensor, list[Tensor]]]:
        """For each sequence: its logits, and each layer's states [tokens, width].

        The first states are the embeddings, and the last hold the first token alone.
        """
        lengths = [len(sequence) for sequence in sequences]
        tokens = torch.tensor([token for sequence in sequences for token in sequence])
        embeddings = self._model.deberta.embeddings
        with torch.inference_mode():
            states = [embeddings.LayerNorm(embeddings.word_embeddings(tokens))]
            for depth in range(len(self._layers) - 1):
                states.append(self._layer(depth, states[-1], lengths, first_only=False))
            firsts = self._layer(len(self._layers) - 1, states[-1], lengths, first_only=True)
            logits = self._model.classifier(self._model.pooler(firsts[:, None]))
        by_layer = [*(layer.split(lengths) for layer in states), firsts.split(1)]
        return [(logits[at], [layer[at] for layer in by_layer]) for at in range(len(lengths))]

    def _by_head(self, rows: Tensor) -> Tensor:
        """[rows, width] → [heads, rows, width / heads]"""
        return rows.unflatten(1, (self._heads, -1)).transpose(0, 1).contiguous()

    def _layer(self, depth: int, states: Tensor, lengths: list[int], first_only: bool) -> Tensor:
        layer = self._layers[depth]
        attention = layer.attention.self
        asking = torch.stack([own[0] for own in states.split(lengths)]) if first_only else states
        queries = attention.query_proj(asking).split(1 if first_only else lengths)
        keys = attention.key_proj(states).split(lengths)
        values = attention.value_proj(states).split(lengths)
        contexts = [
            self._attend(depth, *map(self._by_head, own))
            for own in zip(queries, keys, values, strict=True)
        ]
        attended = layer.attention.output(torch.cat(contexts), asking)
        return layer.output(layer.intermediate(attended), attended)

    def _attend(self, depth: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        buckets = self._buckets[: queries.size(1), : keys.size(1)]
        lowest, highest = int(buckets[0, -1]), int(buckets[-1, 0])
        in_reach = slice(lowest, highest + 1)
        places = (buckets - lowest).expand(self._heads, -1, -1)
        scores = queries @ keys.mT
        scores += (queries @ self._relative_keys[depth][:, in_reach].mT).gather(2, places)
        scores += (self._relative_queries[depth][:, in_reach] @ keys.mT).gather(1, places)
        scores /= math.sqrt(3 * queries.size(2))
        return (scores.softmax(2) @ values).transpose(0, 1).flatten(1)
