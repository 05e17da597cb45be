"""Runs Lightning's trainer: early stopping, averaging, resuming and several devices."""

import io
import logging
import math
import pickle
import sys
import warnings
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from lightning.pytorch import Callback, Trainer
from lightning.pytorch.callbacks import (
    EarlyStopping,
    ModelCheckpoint,
    RichProgressBar,
    WeightAveraging,
)
from lightning.pytorch.plugins import TorchCheckpointIO
from lightning.pytorch.strategies import DDPStrategy
from torch import Tensor
from torch.multiprocessing.spawn import ProcessRaisedException
from torch.optim.swa_utils import get_ema_multi_avg_fn

from rumorcore.backends.devices import has_bfloat16, usable_gpus
from rumorcore.core.errors import InputError, OutputError
from rumorcore.core.outputs import write_errors, write_file
from rumorcore.models.shared.network import Network, Solvable, SolvedFirst
from rumorcore.training.recipe import TrainingSettings
from rumorcore.training.task import MONITORED, History, Task, TrainingData

logging.getLogger("lightning.pytorch").setLevel(logging.ERROR)
logging.getLogger("lightning.fabric").setLevel(logging.ERROR)

_BEST, _LAST, _FINISHED = "best.ckpt", "last.ckpt", "finished.ckpt"


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    processes: int = 1
    """Above 1, training runs under DDP: one process a GPU, or that many on the CPU."""

    def __post_init__(self) -> None:
        if self.device.type == "cuda" and self.processes > len(usable_gpus()):
            raise InputError(f"There are only {len(usable_gpus())} usable GPUs here.")
        if self.device.type == "mps" and self.processes > 1:
            raise InputError("An Apple GPU takes one process only.")

    @property
    def devices(self) -> int | list[int]:
        """As Lightning's trainer takes them."""
        if self.device.type != "cuda":
            return self.processes
        return usable_gpus()[: self.processes] if self.processes > 1 else [self.device.index or 0]


def fit_network(
    network: Network,
    data: TrainingData,
    settings: TrainingSettings,
    folder: Path,
    hardware: Hardware,
    verbose: bool = False,
) -> History:
    """Leave the network with its best epoch's weights, and return each epoch's log.

    With no validation cases, the last epoch is the best. A run that was killed goes on from the
    last epoch that it finished in `folder`.
    """
    if isinstance(network, Solvable):
        network.solve(data.train.items, data.train.targets, data.train.weights)
        network.eval()
        return []
    for part in network.modules():
        if isinstance(part, SolvedFirst):
            batches = data.featurizer.batches(data.train.items)
            part.solve_first(batches, data.train.targets, data.train.weights, data.train.known)
    task = Task(network.train(), data, settings, verbose)
    finished = _load(folder / _FINISHED)
    if finished is None:
        finished = _train(task, folder, hardware)
        _save(finished, folder / _FINISHED)
        for name in (_BEST, _LAST):
            (folder / name).unlink(missing_ok=True)
    task.cpu().load_state_dict(finished["state_dict"])
    network.eval()
    return finished["history"]


def _train(task: Task, folder: Path, hardware: Hardware) -> dict[str, Any]:
    kept = folder / (_BEST if task.validates else _LAST)
    resumes = _load(folder / _LAST) is not None and _load(kept) is not None
    mixed = task.settings.mixed_precision and has_bfloat16(hardware.device)
    several = hardware.processes > 1
    shows_bar = task.verbose and sys.stderr.isatty() and not several
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="lightning")
        with write_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)
        trainer = Trainer(
            accelerator=hardware.device.type,
            devices=hardware.devices,
            strategy=DDPStrategy(start_method="spawn", find_unused_parameters=True)
            if several
            else "auto",
            precision="bf16-mixed" if mixed else "32-true",
            max_epochs=task.settings.epochs,
            callbacks=_callbacks(task, folder, shows_bar),
            plugins=[_WholeFileCheckpointIO()],
            default_root_dir=folder,
            logger=False,
            enable_model_summary=False,
            enable_progress_bar=shows_bar,
            limit_val_batches=None if task.validates else 0,
            num_sanity_val_steps=0,
            reload_dataloaders_every_n_epochs=1,
            use_distributed_sampler=False,
        )
        try:
            trainer.fit(task, ckpt_path=folder / _LAST if resumes else None, weights_only=True)
        except ProcessRaisedException as error:  # DDP hands on a traceback's text, not the error
            _, found, message = str(error).rpartition(f"{OutputError.__name__}: ")
            if not found:
                raise
            raise OutputError(message.strip()) from error
    weights, last = (torch.load(path, "cpu", weights_only=True) for path in (kept, folder / _LAST))
    return {"state_dict": weights["state_dict"], "history": last["history"]}


def _callbacks(task: Task, folder: Path, shows_bar: bool) -> list[Callback]:
    settings = task.settings
    saver = partial(
        ModelCheckpoint, folder, enable_version_counter=False, save_on_train_epoch_end=True
    )
    callbacks: list[Callback] = []
    if task.validates:
        callbacks += [
            EarlyStopping(MONITORED, patience=settings.patience, check_on_train_epoch_end=True),
            saver(Path(_BEST).stem, MONITORED),
        ]
    callbacks.append(saver(Path(_LAST).stem))
    if settings.average_epochs:
        cases = settings.epoch_size(len(task.data.train.items))
        decay = 1 - 1 / max(math.ceil(cases / settings.batch_size) * settings.average_epochs, 1)
        callbacks.append(WeightAveraging(multi_avg_fn=partial(_average, decay)))
    if shows_bar:
        callbacks.append(RichProgressBar(console_kwargs={"stderr": True}))
    return callbacks


def _average(decay: float, averaged: list[Tensor], current: list[Tensor], steps: int) -> None:
    # The window starts short, so that the random starting weights are soon forgotten.
    get_ema_multi_avg_fn(min(decay, (1 + int(steps)) / (10 + int(steps))))(averaged, current, steps)


class _WholeFileCheckpointIO(TorchCheckpointIO):
    """Lightning's own writer leaves a cut file when the disk fills."""

    def save_checkpoint(
        self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None
    ) -> None:
        _save(checkpoint, Path(path))


def _save(state: dict[str, Any], path: Path) -> None:
    content = io.BytesIO()
    torch.save(state, content)
    write_file(path, content.getvalue())


def _load(path: Path) -> dict[str, Any] | None:
    """None for a file that is absent or damaged, whose work is then done again."""
    try:
        return torch.load(path, "cpu", weights_only=True)
    except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
        return None
