"""Runs Lightning's trainer: early stopping, averaging, resuming and several devices."""

import csv
import logging
import math
import sys
import warnings
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from lightning.pytorch import Callback, Trainer
from lightning.pytorch.callbacks import (
    EarlyStopping,
    ModelCheckpoint,
    RichProgressBar,
    WeightAveraging,
)
from lightning.pytorch.strategies import DDPStrategy
from torch import Tensor
from torch.optim.swa_utils import get_ema_multi_avg_fn

from rumorcore.checkpoints.store import LOG
from rumorcore.models.base import Network, Solvable
from rumorcore.schema.errors import InputError
from rumorcore.training.recipe import TrainingSettings
from rumorcore.training.task import Feed, Task

logging.getLogger("lightning.pytorch").setLevel(logging.ERROR)
logging.getLogger("lightning.fabric").setLevel(logging.ERROR)


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    processes: int = 1
    """Above 1, training runs under DDP: one process a GPU, or that many on the CPU."""

    def __post_init__(self) -> None:
        if self.device.type == "cuda" and self.processes > torch.cuda.device_count():
            raise InputError(f"There are only {torch.cuda.device_count()} GPUs here.")


def fit_network(
    network: Network,
    feed: Feed,
    settings: TrainingSettings,
    folder: Path,
    hardware: Hardware,
    verbose: bool = False,
) -> list[dict[str, float]]:
    """Leave the network with its best epoch's weights, and return each epoch's log.

    A run that was killed goes on from the last epoch that it finished in `folder`.
    """
    if isinstance(network, Solvable):
        network.solve(feed.train.items, feed.train.targets, feed.train.weights)
        network.eval()
        return []
    folder.mkdir(parents=True, exist_ok=True)
    device, last = hardware.device, folder / "last.ckpt"
    mixed = settings.mixed_precision and device.type == "cuda" and torch.cuda.is_bf16_supported()
    shows_bar = verbose and sys.stderr.isatty() and hardware.processes == 1
    several = hardware.processes > 1
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="lightning")
        trainer = Trainer(
            accelerator=device.type,
            devices=hardware.processes if several or device.index is None else [device.index],
            strategy=DDPStrategy(start_method="spawn", find_unused_parameters=True)
            if several
            else "auto",
            precision="bf16-mixed" if mixed else "32-true",
            max_epochs=settings.epochs,
            callbacks=_callbacks(feed, settings, folder, shows_bar),
            default_root_dir=folder,
            logger=False,
            enable_model_summary=False,
            enable_progress_bar=shows_bar,
            num_sanity_val_steps=0,
            reload_dataloaders_every_n_epochs=1,
            use_distributed_sampler=False,
        )
        task = Task(network.train(), feed, settings, folder, verbose)
        trainer.fit(task, ckpt_path=last if last.exists() else None, weights_only=True)
    best = torch.load(folder / "best.ckpt", map_location="cpu", weights_only=True)
    task.cpu().load_state_dict(best["state_dict"])
    network.eval()
    with (folder / LOG).open(encoding="utf-8") as file:
        return [{name: float(value) for name, value in row.items()} for row in csv.DictReader(file)]


def _callbacks(feed: Feed, settings: TrainingSettings, folder: Path, bar: bool) -> list[Callback]:
    callbacks: list[Callback] = [
        EarlyStopping("badness", patience=settings.patience, check_on_train_epoch_end=True),
        *(
            ModelCheckpoint(
                folder, name, monitor, enable_version_counter=False, save_on_train_epoch_end=True
            )
            for name, monitor in (("best", "badness"), ("last", None))
        ),
    ]
    if settings.average_epochs:
        steps = math.ceil((settings.cases_per_epoch or len(feed.train.items)) / settings.batch_size)
        decay = 1 - 1 / max(steps * settings.average_epochs, 1)
        callbacks.append(WeightAveraging(multi_avg_fn=partial(_average, decay)))
    if bar:
        callbacks.append(RichProgressBar(console_kwargs={"stderr": True}))
    return callbacks


def _average(decay: float, averaged: list[Tensor], current: list[Tensor], steps: int) -> None:
    # The window starts short, so that the random starting weights are soon forgotten.
    get_ema_multi_avg_fn(min(decay, (1 + int(steps)) / (10 + int(steps))))(averaged, current, steps)
