"""A frozen inference model that reads a text against a hypothesis, and keeps some of its states.

Its hidden states know more than its three outputs, so the trained readers are heads on them.
"""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor

from rumorcore.backends.cache import cached_rows
from rumorcore.backends.deberta import PackedDeberta, is_deberta_v3
from rumorcore.backends.lazy import LazyModel
from rumorcore.backends.transformer import Pretrained, Progress, Transformer
from rumorcore.core.errors import CheckpointError

ENGLISH_BASE = Pretrained(
    name="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    revision="6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
)
MULTILINGUAL_BASE = Pretrained(
    name="MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    revision="b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
)
ENGLISH_LARGE = Pretrained(
    name="MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    revision="b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
)
MOST_TOKENS = 512
_OUTPUT_NAMES = (("entail", "support"), ("contradict", "refut"), ("neutral", "not enough"))
_CPU_BATCH_TOKENS = 768  # larger batches are no faster, and hold every layer's states
_GPU_BATCH_TOKENS = 16_384
_PAIRS_AT_ONCE = 2_000
_ROW_FORMAT = "states-1"

Outputs = tuple[Tensor, list[Tensor]]
"""One pair's logits, and each layer's states [tokens, width]."""


class Pair(NamedTuple):
    parts: tuple[str, ...]
    """The premise, in parts such as sentences, which are read together."""
    hypothesis: str


class PairStates(NamedTuple):
    """The layers named are those of a model with 12; others keep the same shares of the depth."""

    logits: np.ndarray
    """[3]: entailment, contradiction, neutral."""
    first: np.ndarray
    """[2, width]: the first token at layers 10 and 12."""
    hypothesis: np.ndarray
    """[2, width]: the mean of its tokens at layers 8 and 11."""
    parts: np.ndarray
    """[parts, 2, width]: the same for each part. Zero for a part past the model's limit."""
    sizes: np.ndarray
    """[parts]: how many tokens of each were read."""

    @classmethod
    def from_row(cls, row: np.ndarray, parts: int) -> "PairStates":
        vectors = row[3 + parts :].reshape(2 + parts, 2, -1)
        return cls(row[:3], vectors[0], vectors[1], vectors[2:], row[3 : 3 + parts])

    @property
    def premise(self) -> np.ndarray:
        """[2, width]: the mean of all the parts' tokens."""
        return np.einsum("p,plw->lw", self.sizes / max(self.sizes.sum(), 1), self.parts)


class PairModel(LazyModel["_LoadedPairModel"]):
    """`bfloat16` is twice as fast, and a little less exact."""

    def _build(self) -> "_LoadedPairModel":
        return _LoadedPairModel(self.source, self.device, self.bfloat16)

    def read(self, pairs: Sequence[Pair], progress: Progress | None = None) -> list[PairStates]:
        """Each pair's states, which do not depend on the other pairs."""

        def compute(new: list[str]) -> Iterator[tuple[list[int], np.ndarray]]:
            done = 0
            for start in range(0, len(new), _PAIRS_AT_ONCE):
                some = [Pair(*json.loads(key)) for key in new[start : start + _PAIRS_AT_ONCE]]
                for at, row in self.load().rows(some):
                    yield [start + at], row[None]
                    done += 1
                    if progress:
                        progress(done, len(new))

        keys = [json.dumps(pair) for pair in pairs]
        precision = " bfloat16" if self.bfloat16 else ""
        rows = cached_rows(self.cache, f"{self.source} {_ROW_FORMAT}{precision}", keys, compute)
        return [
            PairStates.from_row(row, len(pair.parts)) for row, pair in zip(rows, pairs, strict=True)
        ]

    def share_read(self, pair: Pair, states: PairStates) -> float:
        """Below 1 where the premise ran past the model's limit."""
        read = float(states.sizes.sum())
        if read < MOST_TOKENS // 2 - 4:  # only the longer side of a pair is cut
            return 1.0
        tokens = self.load().transformer.encodings([" ".join(pair.parts)], max_length=1_000_000)
        return read / sum(side is not None for side in tokens.sequence_ids(0))


class _LoadedPairModel:
    def __init__(self, source: Pretrained, device: torch.device, bfloat16: bool) -> None:
        load = partial(_load_for_cpu, bfloat16=bfloat16) if device.type == "cpu" else None
        self.transformer = Transformer(source, "AutoModelForSequenceClassification", device, load)
        model = self.transformer.model
        names = model.config.id2label
        self._order = [
            index
            for starts in _OUTPUT_NAMES
            for index, name in names.items()
            if name.casefold().startswith(starts)
        ]
        if len(self._order) != len(_OUTPUT_NAMES):
            raise CheckpointError(
                f"{source.name} is not an inference model: its outputs are "
                f"{', '.join(names.values())}, not entailment, contradiction and neutral."
            )
        model.config.output_hidden_states = True

    def rows(self, pairs: Sequence[Pair]) -> Iterator[tuple[int, np.ndarray]]:
        """Yield (position, row), in any order."""
        premises = [" ".join(pair.parts) for pair in pairs]
        hypotheses = [pair.hypothesis for pair in pairs]
        tokens = self.transformer.encodings(premises, hypotheses, max_length=MOST_TOKENS)
        for at, (logits, layers) in self._run(dict(tokens)):
            owners = _owners(tokens.encodings[at], pairs[at])
            yield at, self._row(logits, layers, owners, len(pairs[at].parts))

    def _run(self, tokens: dict[str, list[list[int]]]) -> Iterator[tuple[int, Outputs]]:
        sequences = tokens["input_ids"]
        if isinstance(self.transformer.model, PackedDeberta):
            for positions in _consecutive_batches([len(sequence) for sequence in sequences]):
                outputs = self.transformer.model([sequences[at] for at in positions])
                yield from zip(positions, outputs, strict=True)
            return
        on_cpu = self.transformer.device.type == "cpu"
        batch_tokens = _CPU_BATCH_TOKENS if on_cpu else _GPU_BATCH_TOKENS
        for positions, output, _ in self.transformer.run(tokens, batch_tokens, None):
            states = getattr(output, "hidden_states", None) or output.decoder_hidden_states
            for row, at in enumerate(positions):
                yield at, (output.logits[row], [own[row, : len(sequences[at])] for own in states])

    def _row(self, logits: Tensor, layers: list[Tensor], owners: Tensor, parts: int) -> np.ndarray:
        depth = len(layers) - 1
        first = torch.stack([layers[depth * 5 // 6][0], layers[depth][0]])
        members = (torch.arange(1 + parts)[:, None] == owners).to(first)
        sizes = members.sum(1)
        shares = members / sizes.clamp(min=1)[:, None]
        means = torch.stack([shares @ layers[depth * 2 // 3], shares @ layers[depth - 1]], dim=1)
        row = [logits[self._order], sizes[1:], first.flatten(), means.flatten()]
        return torch.cat(row).cpu().numpy()


def _load_for_cpu(folder: Path, bfloat16: bool, **options: Any) -> tuple[Any, Any]:
    """Stands in for `from_pretrained` with `output_loading_info`."""
    from transformers import AutoConfig, AutoModelForSequenceClassification

    config, weights = (
        AutoConfig.from_pretrained(folder, trust_remote_code=False),
        folder / "model.safetensors",
    )
    if not (is_deberta_v3(config) and weights.exists()):
        return AutoModelForSequenceClassification.from_pretrained(folder, **options)
    dtype = torch.bfloat16 if bfloat16 else torch.float32
    return PackedDeberta(config, load_file(weights), dtype), {"missing_keys": []}


def _owners(encoding: Any, pair: Pair) -> Tensor:
    """For each token: 0 for the hypothesis, a part's number from 1, or -1 for a marker."""
    ends = list(accumulate(len(part) + 1 for part in pair.parts))
    part = np.searchsorted(ends, [end for _, end in encoding.offsets], side="right") + 1
    sides = encoding.sequence_ids
    return torch.tensor(
        [{0: own, 1: 0, None: -1}[side] for own, side in zip(part.tolist(), sides, strict=True)]
    )


def _consecutive_batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    used = 0
    for at, length in enumerate(lengths):
        if batch and used + length > _CPU_BATCH_TOKENS:
            yield batch
            batch, used = [], 0
        batch.append(at)
        used += length
    if batch:
        yield batch
