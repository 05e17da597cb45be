"""Which device runs the networks."""

import torch

from rumorcore.schema.errors import InputError


def choose_device(name: str = "auto") -> torch.device:
    """The named device or, for "auto", a CUDA GPU where there is one and otherwise the CPU."""
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    present = ["cpu"]
    if torch.cuda.is_available():
        present += ["cuda", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
    if name not in present:
        raise InputError(f"There is no device '{name}' here. Use auto, {', '.join(present)}.")
    return torch.device(name)
