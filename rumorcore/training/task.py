"""One network's training, as Lightning runs it."""

import csv
import sys
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from lightning.pytorch import LightningModule
from torch import Tensor
from torch.utils.data import DataLoader

from rumorcore.checkpoints.calibration import choose_labels
from rumorcore.checkpoints.store import LOG
from rumorcore.features.featurizer import Featurizer
from rumorcore.models.base import Network
from rumorcore.training import metrics
from rumorcore.training.recipe import TrainingSettings


@dataclass(frozen=True)
class Part:
    """The featurised cases of one part of a split."""

    items: list[Any]
    targets: np.ndarray
    weights: np.ndarray
    topics: np.ndarray


@dataclass(frozen=True)
class Feed:
    featurizer: Featurizer
    train: Part
    checked: dict[str, Part]
    """Scored after each epoch. Only "stop" has any effect on training."""

    def __deepcopy__(self, memo: dict[int, Any]) -> "Feed":
        return self  # averaging copies the task, which must not copy a corpus

    @cached_property
    def checked_batches(self) -> list[list[Any]]:
        return [list(self.featurizer.batches(part.items)) for part in self.checked.values()]

    def epoch(self, settings: TrainingSettings, chance: np.random.Generator) -> np.ndarray:
        """Cases are drawn by weight, evenly spaced so that equal weights give each case once."""
        count = settings.cases_per_epoch or len(self.train.items)
        order = chance.permutation(len(self.train.items))
        ends = self.train.weights[order].cumsum()
        points = (np.arange(count) + chance.random()) * ends[-1] / count
        return chance.permutation(order[np.searchsorted(ends, points).clip(max=len(order) - 1)])


class Task(LightningModule):
    def __init__(
        self, network: Network, feed: Feed, settings: TrainingSettings, folder: Path, verbose: bool
    ) -> None:
        super().__init__()
        self.network = network
        self.feed = feed
        self.settings = settings
        self.folder = folder
        self.verbose = verbose
        self.history: list[dict[str, float]] = []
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
        settings, part, featurizer = self.settings, self.feed.train, self.feed.featurizer
        rows = self.feed.epoch(settings, np.random.default_rng([settings.seed, self.current_epoch]))
        processes = self.trainer.world_size
        rows = rows[: len(rows) // processes * processes][self.global_rank :: processes]
        chance = np.random.default_rng([settings.seed, self.current_epoch, 1 + self.global_rank])

        def collate(chosen: list[int]) -> tuple[Any, Tensor, Tensor]:
            torch.manual_seed(int(chance.integers(1 << 31)))
            items = [
                featurizer.augment(part.items[at], chance, settings.prefixes, settings.hide)
                for at in chosen
            ]
            targets, topics = torch.tensor(part.targets[chosen]), torch.tensor(part.topics[chosen])
            return featurizer.collate(items), targets, topics

        return DataLoader(
            rows.tolist(), max(settings.batch_size // processes, 1), collate_fn=collate
        )

    def val_dataloader(self) -> list[DataLoader[Any]]:
        batches: list[Any] = self.feed.checked_batches
        return [DataLoader(part, batch_size=None, collate_fn=_in_tuple) for part in batches]

    def transfer_batch_to_device(
        self, batch: Any, device: torch.device, dataloader_idx: int
    ) -> Any:
        return [part.to(device) for part in batch]

    def on_train_epoch_start(self) -> None:
        self._started = time.perf_counter()

    def training_step(self, batch: Any) -> Tensor:
        data, targets, topics = batch
        output = self.network(data, topics)
        if self.settings.loss == "squared-error":
            wanted = torch.nn.functional.one_hot(targets, output.logits.size(1))
            loss = (output.logits.softmax(1) - wanted).square().sum(1).mean()
        else:
            loss = torch.nn.functional.cross_entropy(output.logits, targets)
        self._losses.append(loss.detach())
        return self.network.label_loss_weight * loss + sum(output.losses.values())

    def validation_step(self, batch: Any, batch_idx: int, dataloader_idx: int = 0) -> None:
        self._logits.setdefault(dataloader_idx, []).append(self.network(batch[0]).logits.cpu())

    def on_validation_epoch_end(self) -> None:
        row = {
            "epoch": self.current_epoch + 1,
            "train_loss": torch.stack(self._losses).mean().item(),
        }
        labels = self.network.shape.labels
        for at, (name, part) in enumerate(self.feed.checked.items()):
            log_p = torch.cat(self._logits[at]).float().log_softmax(1).numpy()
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
        # On a small stopping set scores tie, and then the lower loss wins.
        badness = row["stop_loss"]
        if self.settings.stop_on != "loss":
            badness = 1e-3 * badness - row[f"stop_{self.settings.stop_on}"]
        self.log("badness", badness, sync_dist=True)
        if self.trainer.is_global_zero:
            self._report()

    def _report(self) -> None:
        with (self.folder / LOG).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(self.history[0]))
            writer.writeheader()
            writer.writerows(self.history)
        if self.verbose:
            line = (
                "Epoch {epoch}: training loss {train_loss:.3f}; on the stopping set, loss "
                "{stop_loss:.3f} and macro-F1 {stop_macro_f1:.3f} ({seconds:.0f} s)"
            )
            print(line.format(**self.history[-1]), file=sys.stderr, flush=True)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["history"] = self.history

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.history = checkpoint["history"]


def _in_tuple(batch: Any) -> tuple[Any]:
    return (batch,)
