"""A workbench from the choices that a user makes."""

from pathlib import Path

from rumorcore.runtime.cache import DiskCache
from rumorcore.runtime.devices import choose_device
from rumorcore.runtime.encoder import DEFAULT_ENCODER, Encoder
from rumorcore.runtime.transformer import Pretrained, Progress
from rumorcore.training.loop import Hardware
from rumorcore.training.stance_source import StanceHeads
from rumorcore.training.workbench import Workbench


def encoder_named(name: str | None) -> Pretrained:
    if name is None or name == DEFAULT_ENCODER.name:
        return DEFAULT_ENCODER
    return Pretrained.named(name).pinned()


def workbench(
    source: Pretrained = DEFAULT_ENCODER,
    device: str = "auto",
    processes: int = 1,
    data_folder: Path | None = None,
    *,
    refit_stance: bool = False,
    verbose: bool = False,
    progress: Progress | None = None,
) -> Workbench:
    hardware = Hardware(choose_device(device), processes)
    encoder = Encoder(source, hardware.device, DiskCache())
    stance = StanceHeads(encoder, data_folder, refit_stance)
    return Workbench(encoder, hardware, stance, verbose, progress)
