"""One network's training, as Lightning runs it."""

import sys
import time
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from lightning.pytorch import LightningModule
from torch import Tensor
from torch.utils.data import DataLoader

from rumorcore.models.checkpoints.calibration import choose_labels
from rumorcore.models.shared.featurizer import Featurizer
from rumorcore.models.shared.network import Network
from rumorcore.models.shared.two_stage import as_asked
from rumorcore.training import metrics
from rumorcore.training.recipe import TrainingSettings

History = list[dict[str, float]]
"""Each epoch's losses and scores."""
MONITORED = "validation_error"


@dataclass(frozen=True)
class Part:
    """The featurised cases of one part of a split."""

    items: list[Any]
    targets: np.ndarray
    weights: np.ndarray
    topics: np.ndarray
    known: np.ndarray
    """[cases, classes]: the classes that each case chooses between."""


@dataclass(frozen=True)
class TrainingData:
    featurizer: Featurizer
    train: Part
    scored: dict[str, Part]
    """Scored after each epoch. Only "validation" has any effect on training."""

    def __deepcopy__(self, memo: dict[int, Any]) -> "TrainingData":
        return self  # averaging copies the task, which must not copy a corpus

    @cached_property
    def scored_batches(self) -> list[list[Any]]:
        return [list(self.featurizer.batches(part.items)) for part in self.scored.values()]

    def epoch(self, settings: TrainingSettings, chance: np.random.Generator) -> np.ndarray:
        """Cases are drawn by weight, evenly spaced so that equal weights give each case once."""
        count = settings.epoch_size(len(self.train.items))
        order = chance.permutation(len(self.train.items))
        ends = self.train.weights[order].cumsum()
        points = (np.arange(count) + chance.random()) * ends[-1] / count
        return chance.permutation(order[np.searchsorted(ends, points).clip(max=len(order) - 1)])


class Task(LightningModule):
    def __init__(
        self, network: Network, data: TrainingData, settings: TrainingSettings, verbose: bool
    ) -> None:
        super().__init__()
        self.network = network
        self.data = data
        self.validates = "validation" in data.scored
        self.settings = settings
        self.verbose = verbose
        self.history: History = []
        self._losses: list[Tensor] = []
        self._logits: dict[int, list[Tensor]] = {}
        self._started = 0.0

    def configure_optimizers(self) -> torch.optim.Optimizer:
        return torch.optim.AdamW(
            [parameter for parameter in self.parameters() if parameter.requires_grad],
            lr=self.settings.learning_rate,
            weight_decay=self.settings.weight_decay,
            fused=True,
        )

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        torch.nn.utils.clip_grad_norm_(self.parameters(), 5.0)

    def train_dataloader(self) -> DataLoader[Any]:
        """Seeded by the epoch, so that a resumed run goes on as the unbroken one would."""
        settings, part, featurizer = self.settings, self.data.train, self.data.featurizer
        rows = self.data.epoch(settings, np.random.default_rng([settings.seed, self.current_epoch]))
        processes = self.trainer.world_size
        rows = rows[: len(rows) // processes * processes][self.global_rank :: processes]
        chance = np.random.default_rng([settings.seed, self.current_epoch, 1 + self.global_rank])

        def collate(chosen: list[int]) -> tuple[Any, ...]:
            torch.manual_seed(int(chance.integers(1 << 31)))
            items = [
                featurizer.augment(part.items[at], chance, settings.prefixes, settings.hide)
                for at in chosen
            ]
            by_case = (part.targets, part.topics, part.known)
            return featurizer.collate(items), *(torch.tensor(values[chosen]) for values in by_case)

        return DataLoader(
            rows.tolist(), max(settings.batch_size // processes, 1), collate_fn=collate
        )

    def val_dataloader(self) -> list[DataLoader[Any]]:
        batches: list[Any] = self.data.scored_batches
        return [DataLoader(part, batch_size=None, collate_fn=_in_tuple) for part in batches]

    def transfer_batch_to_device(
        self, batch: Any, device: torch.device, dataloader_idx: int
    ) -> Any:
        return [part.to(device) for part in batch]

    def on_train_epoch_start(self) -> None:
        self._started = time.perf_counter()

    def training_step(self, batch: Any) -> Tensor:
        inputs, targets, topics, known = batch
        output = self.network(inputs, topics)
        logits = as_asked(output.logits, known, self.network.shape.non_rumor)
        if self.settings.loss == "squared-error":
            wanted = torch.nn.functional.one_hot(targets, logits.size(1))
            loss = (logits.softmax(1) - wanted).square().sum(1).mean()
        else:
            loss = torch.nn.functional.cross_entropy(logits, targets)
        self._losses.append(loss.detach())
        return self.network.label_loss_weight * loss + sum(output.losses.values())

    def validation_step(self, batch: Any, batch_idx: int, dataloader_idx: int = 0) -> None:
        self._logits.setdefault(dataloader_idx, []).append(self.network(batch[0]).logits.cpu())

    def on_validation_epoch_end(self) -> None:
        self._record_epoch()
        self.log(MONITORED, _validation_error(self.history[-1], self.settings), sync_dist=True)

    def on_train_epoch_end(self) -> None:
        if not self.validates:
            self._record_epoch()

    def _record_epoch(self) -> None:
        row = {
            "epoch": self.current_epoch + 1,
            "train_loss": torch.stack(self._losses).mean().item(),
        }
        labels = self.network.shape.labels
        for at, (name, part) in enumerate(self.data.scored.items()):
            logits, known = torch.cat(self._logits[at]), torch.tensor(part.known)
            logits = as_asked(logits.float(), known, self.network.shape.non_rumor)
            log_p = logits.log_softmax(1).numpy()
            matrix = metrics.confusion(
                part.targets, choose_labels(np.exp(log_p), labels), len(labels)
            )
            losses = -log_p[np.arange(len(log_p)), part.targets]
            row[f"{name}_loss"] = float(np.average(losses, weights=part.weights))
            row[f"{name}_accuracy"] = float(metrics.accuracy(matrix))
            row[f"{name}_macro_f1"] = float(metrics.macro_f1(matrix))
        row["seconds"] = time.perf_counter() - self._started
        self._losses, self._logits = [], {}
        self.history.append({name: round(value, 5) for name, value in row.items()})
        if self.verbose and self.trainer.is_global_zero:
            line = "Epoch {epoch}: training loss {train_loss:.3f}"
            if self.validates:
                line += (
                    "; validation loss {validation_loss:.3f}, macro-F1 {validation_macro_f1:.3f}"
                )
            print(f"{line} ({{seconds:.0f}} s)".format(**row), file=sys.stderr, flush=True)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["history"] = self.history

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.history = checkpoint["history"]


def best_epoch(history: History, settings: TrainingSettings) -> int:
    """Counting from 1. With no validation it is the last, and a solved network has only one."""
    if not history or "validation_loss" not in history[0]:
        return max(len(history), 1)
    return int(min(history, key=lambda row: _validation_error(row, settings))["epoch"])


def _validation_error(row: dict[str, float], settings: TrainingSettings) -> float:
    if settings.stop_on == "loss":
        return row["validation_loss"]
    # On a small validation set scores tie, and then the lower loss wins.
    return 1e-3 * row["validation_loss"] - row[f"validation_{settings.stop_on}"]


def _in_tuple(batch: Any) -> tuple[Any]:
    return (batch,)
