"""The frozen sentence encoders, which turn a text into one vector."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from rumorcore.backends.cache import Cache, cached_rows
from rumorcore.backends.lazy import LazyModel
from rumorcore.backends.transformer import Pretrained, Progress, Transformer
from rumorcore.core.errors import CheckpointError
from rumorcore.core.loading import LOADING, import_transformers

DEFAULT_ENCODER = Pretrained(
    name="sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
)
MULTILINGUAL_ENCODER = Pretrained(
    name="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)
THREAD_ENCODER = DEFAULT_ENCODER.model_copy(update={"foreign": MULTILINGUAL_ENCODER})
"""The multilingual encoder is half as fast, so English threads do without it."""
_TEXTS_AT_ONCE = 20_000
_CHARACTERS_A_TOKEN = 20  # generous, so that only text past the token limit goes untokenized


def encoder_named(
    name: str | os.PathLike[str] | None, default: Pretrained = DEFAULT_ENCODER
) -> Pretrained:
    """The encoder that a user names, pinned so that it cannot change under a checkpoint."""
    if name is None:
        return default
    for known in (default, DEFAULT_ENCODER, MULTILINGUAL_ENCODER):
        if name in (known.name, str(known)):
            return known
    return Pretrained.named(str(name)).pinned().model_copy(update={"all_modules": True})


class Encoded(NamedTuple):
    vectors: np.ndarray
    """[texts, width], of unit length; zero for an empty text."""
    cut: np.ndarray
    """[texts], true where a text is longer than the encoder reads."""


class Encoder(LazyModel["_Pooled | _AllModules"]):
    """Turns texts into vectors. `bfloat16` is for encoding a training set."""

    def __init__(
        self,
        source: Pretrained = DEFAULT_ENCODER,
        device: torch.device | None = None,
        cache: Cache | None = None,
        bfloat16: bool = False,
    ) -> None:
        super().__init__(source, device, cache, bfloat16)
        self.foreign = (
            Encoder(source.foreign, device, self.cache, bfloat16) if source.foreign else None
        )

    def _build(self) -> "_Pooled | _AllModules":
        if self.source.all_modules:
            return _AllModules(self.source, self.device)
        return _Pooled(self.source, self.device, self.bfloat16)

    @property
    def max_tokens(self) -> int:
        return self.load().max_tokens

    def encode(
        self, texts: Sequence[str], progress: Progress | None = None, foreign: Sequence[bool] = ()
    ) -> Encoded:
        """With a second encoder, a vector has a half for each. `foreign` marks its texts."""
        if self.foreign is None:
            return self._encode(texts, progress)
        halves = np.array(foreign or [False] * len(texts), dtype=int)
        found = {
            half: encoder._encode(
                [texts[int(at)] for at in np.flatnonzero(halves == half)], progress
            )
            for half, encoder in enumerate((self, self.foreign))
            if half in halves
        }
        width = next(iter(found.values())).vectors.shape[1]
        vectors, cut = np.zeros((len(texts), 2, width), np.float32), np.zeros(len(texts), bool)
        for half, own in found.items():
            vectors[halves == half, half], cut[halves == half] = own
        return Encoded(vectors.reshape(len(texts), -1), cut)

    def _encode(self, texts: Sequence[str], progress: Progress | None) -> Encoded:
        def compute(new: list[str]) -> Iterator[tuple[list[int], np.ndarray]]:
            model, done = self.load(), 0
            for start in range(0, len(new), _TEXTS_AT_ONCE):
                part = new[start : start + _TEXTS_AT_ONCE]
                part = [text[: model.max_tokens * _CHARACTERS_A_TOKEN] for text in part]
                for positions, vectors, tokens in model.batches(part):
                    unit = torch.nn.functional.normalize(vectors.float(), dim=1).cpu()
                    rows = np.column_stack([unit, tokens.cpu() >= model.max_tokens])
                    rows[[not part[at] for at in positions]] = 0
                    yield [start + at for at in positions], rows
                    done += len(positions)
                    if progress:
                        progress(done, len(new))

        name = f"{self.source}{' with all modules' * self.source.all_modules}"
        rows = np.stack(cached_rows(self.cache, name + " bfloat16" * self.bfloat16, texts, compute))
        return Encoded(rows[:, :-1], rows[:, -1] > 0)


Batch = tuple[list[int], Tensor, Tensor]
"""Some texts' positions, their vectors and their lengths in tokens."""


class _Pooled:
    """A transformer and its pooling. Batching by token count beats sentence-transformers' speed."""

    def __init__(self, source: Pretrained, device: torch.device, bfloat16: bool) -> None:
        dtype = torch.bfloat16 if bfloat16 else torch.float32
        self.transformer = Transformer(source, "AutoModel", device, dtype=dtype)
        if device.type == "cpu":  # the fused kernel is slower on texts as short as posts
            self.transformer.model.set_attn_implementation("eager")
        folder = self.transformer.folder
        self.max_tokens = _json(folder / "sentence_bert_config.json").get("max_seq_length") or 256
        pooling = _json(folder / "1_Pooling" / "config.json")
        self._first = pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"

    def batches(self, texts: list[str]) -> Iterator[Batch]:
        tokens = self.transformer.tokenize(texts, max_length=self.max_tokens)
        batch_tokens = 1024 if self.transformer.device.type == "cpu" else 32_768
        for positions, output, mask in self.transformer.run(tokens, batch_tokens, None):
            states = output.last_hidden_state.float()
            pooled = states[:, 0] if self._first else (mask[:, None].to(states) @ states)[:, 0]
            yield positions, pooled, mask.sum(1)


class _AllModules:
    """Any other encoder, run by sentence-transformers with its prompt and its Dense modules."""

    _TEXTS = 256

    def __init__(self, source: Pretrained, device: torch.device) -> None:
        import_transformers()
        from sentence_transformers import SentenceTransformer

        folder = source.folder()
        try:
            self._model = SentenceTransformer(
                str(folder),
                device=str(device),
                local_files_only=True,
                trust_remote_code=False,
                model_kwargs={"dtype": torch.float32, "use_safetensors": True},
            )
        except Exception as error:  # each kind of file is read by a library with its own errors
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise CheckpointError(
                f"{source.name} cannot be used as an encoder: {cause}. Choose another encoder."
            ) from error
        self.max_tokens: int = min(self._model.max_seq_length or 8_192, 8_192)

    def batches(self, texts: list[str]) -> Iterator[Batch]:
        order = sorted(range(len(texts)), key=lambda at: len(texts[at]))
        for start in range(0, len(order), self._TEXTS):
            positions = order[start : start + self._TEXTS]
            with LOADING:  # its tokenizer cannot be shared between threads
                rows = self._model.encode([texts[at] for at in positions], output_value=None)
            vectors = torch.stack([row["sentence_embedding"] for row in rows])
            tokens = torch.stack([row["attention_mask"].sum() for row in rows])
            yield positions, vectors[:, : self._model.truncate_dim], tokens


def _json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.exists() else {}
