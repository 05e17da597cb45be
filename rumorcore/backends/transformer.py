"""Fetching a pretrained transformer, and running it on batches of like length."""

import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import BaseModel, ConfigDict

from rumorcore.backends.onednn import use_onednn
from rumorcore.core.errors import CheckpointError, NetworkError
from rumorcore.core.loading import LOADING, import_transformers
from rumorcore.core.outputs import cannot_write, is_disk_error

Progress = Callable[[int, int], None]
"""Told how many items are done, and how many there are."""

_FILES = ["*.json", "model*.safetensors", "*_Dense/model.safetensors", "*.txt", "*.model"]
_MOST_TOKENS = 8_192  # for a model that states no limit


class Pretrained(BaseModel):
    """A model on the Hugging Face Hub, or in a folder."""

    model_config = ConfigDict(frozen=True)

    name: str
    revision: str | None = None
    all_modules: bool = False
    """For an encoder: whether it has more than a transformer and its pooling, such as a prompt."""
    foreign: "Pretrained | None" = None
    """For an English encoder: one of the same width, which reads other languages in its place."""

    @classmethod
    def named(cls, written: str) -> "Pretrained":
        """From a folder, NAME or NAME@REVISION."""
        name, _, revision = (written, "", "") if Path(written).is_dir() else written.partition("@")
        return cls(name=name, revision=revision or None)

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}" if self.revision else self.name

    def folder(self) -> Path:
        """Where its files are, after downloading them if need be."""
        if Path(self.name).is_dir():
            return Path(self.name)
        from huggingface_hub import constants, errors, snapshot_download, try_to_load_from_cache

        try:
            if self.revision:
                held = [
                    try_to_load_from_cache(self.name, file, revision=self.revision)
                    for file in ("model.safetensors", "config.json", "tokenizer.json")
                ]
                if all(isinstance(path, str) for path in held):
                    return Path(str(held[0])).parent
            return Path(snapshot_download(self.name, revision=self.revision, allow_patterns=_FILES))
        except errors.HFValidationError as error:
            raise CheckpointError(f"'{self.name}' is neither a folder nor a Hub id.") from error
        except (errors.RepositoryNotFoundError, errors.RevisionNotFoundError) as error:
            raise CheckpointError(
                f"There is no folder {self.name}, and the Hub has no model {self} that is open to "
                "you. Check the name or, for a private or gated one, run `hf auth login`."
            ) from error
        except Exception as error:  # the client's failures share no base class
            if is_disk_error(error):
                raise cannot_write(constants.HF_HUB_CACHE, error) from error
            revision = f" --revision {self.revision}" if self.revision else ""
            raise NetworkError(
                f"The pretrained model {self.name} is not on this computer and could not be "
                f"downloaded from huggingface.co ({type(error).__name__}). Check the name and the "
                f"connection, or run `hf download {self.name}{revision}` on a connected computer "
                "and copy its Hugging Face cache (the folder that HF_HOME names) here."
            ) from error

    def pinned(self) -> "Pretrained":
        """The same model, named so that it cannot change under a checkpoint."""
        if Path(self.name).is_dir():
            return Pretrained(name=str(Path(self.name).resolve()))
        return Pretrained(name=self.name, revision=self.folder().name)


class Transformer:
    """A frozen model with its tokenizer. Threads may share one."""

    def __init__(
        self,
        source: Pretrained,
        auto_class: str,
        device: torch.device,
        load: Callable[..., tuple[Any, Any]] | None = None,
        dtype: torch.dtype = torch.float32,
    ) -> None:
        self.folder = source.folder()
        with LOADING:
            transformers = import_transformers()
            try:
                self.tokenizer = transformers.AutoTokenizer.from_pretrained(
                    self.folder, trust_remote_code=False
                )
                load = load or getattr(transformers, auto_class).from_pretrained
                # Some models are stored as float16, which is several times slower on a CPU.
                self.model, loading = load(
                    self.folder,
                    dtype=dtype,
                    use_safetensors=True,
                    trust_remote_code=False,
                    output_loading_info=True,
                )
            except Exception as error:  # each kind of file is read by a library with its own errors
                cause = str(error).strip().partition("\n")[0].rstrip(".")
                raise CheckpointError(
                    f"{source.name} cannot be loaded: {cause}. If a file in {self.folder} is cut "
                    "or damaged, copy or download it again."
                ) from error
        if any("pooler" not in key for key in loading["missing_keys"]):
            raise CheckpointError(f"{source.name} lacks weights that this use of it needs.")
        self.model.to(device).eval().requires_grad_(False)
        if device.type == "cpu":
            use_onednn(self.model)
        self.device = device
        self._tokenizing = threading.Lock()

    @property
    def max_tokens(self) -> int:
        positions = getattr(self.model.config, "max_position_embeddings", -1)
        return min(self.tokenizer.model_max_length, positions if positions > 0 else _MOST_TOKENS)

    def tokenize(self, *texts: Sequence[str], max_length: int) -> dict[str, list[list[int]]]:
        return dict(self.encodings(*texts, max_length=max_length))

    def encodings(self, *texts: Sequence[str], max_length: int) -> Any:
        """The tokenizer's own result, which knows where each token stands in its text."""
        with self._tokenizing:
            return self.tokenizer(*map(list, texts), truncation=True, max_length=max_length)

    def run(
        self, tokens: dict[str, list[list[int]]], batch_tokens: int, progress: Progress | None
    ) -> Iterator[tuple[list[int], Any, torch.Tensor]]:
        """Yield (positions, the model's output, attention mask) for each batch."""
        lengths = [len(ids) for ids in tokens["input_ids"]]
        done = 0
        for positions in batches_of_like_length(lengths, batch_tokens):
            inputs = {}
            for name, rows in tokens.items():
                filler = (self.tokenizer.pad_token_id or 0) if name == "input_ids" else 0
                padded = np.full((len(positions), lengths[positions[-1]]), filler, dtype=np.int64)
                for row, at in zip(padded, positions, strict=True):
                    row[: lengths[at]] = rows[at]
                inputs[name] = torch.from_numpy(padded).to(self.device)
            with torch.inference_mode():
                output = self.model(**inputs)
            yield positions, output, inputs["attention_mask"]
            done += len(positions)
            if progress:
                progress(done, len(lengths))


def batches_of_like_length(lengths: Sequence[int], batch_tokens: int) -> Iterator[list[int]]:
    """Positions in rising order of length, grouped so that little of a batch is padding."""
    batch: list[int] = []
    used = 0
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        padded = (len(batch) + 1) * lengths[at]
        if batch and (padded > batch_tokens or padded - used - lengths[at] > batch_tokens // 16):
            yield batch
            batch, used = [], 0
        batch.append(at)
        used += lengths[at]
    if batch:
        yield batch
