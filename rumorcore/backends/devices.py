"""Which device runs the networks."""

import warnings
from functools import cache

import torch

from rumorcore.core.errors import InputError

_FIRST_WITH_BFLOAT16 = (8, 0)


def choose_device(name: str = "auto") -> torch.device:
    """The named device or, for "auto", the first usable CUDA GPU and otherwise the CPU."""
    if name == "cpu":
        return torch.device("cpu")
    gpus = [f"cuda:{index}" for index in usable_gpus()]
    if name == "auto" or (name == "cuda" and gpus):
        return torch.device(gpus[0] if gpus else "cpu")
    present = ["cpu", *gpus]
    if torch.backends.mps.is_available():
        present.append("mps")
    if name in present:
        return torch.device(name)
    for index in range(torch.cuda.device_count() if torch.cuda.is_available() else 0):
        if name in ("cuda", f"cuda:{index}"):
            raise InputError(
                f"torch {torch.__version__} cannot run on the {torch.cuda.get_device_name(index)}. "
                "Install a build of torch that supports that card, or use the device cpu."
            )
    raise InputError(f"There is no device '{name}' here. Use auto, {', '.join(present)}.")


@cache
def usable_gpus() -> list[int]:
    """The CUDA GPUs that this build of torch has kernels for. It lists older cards too."""
    if not torch.cuda.is_available():
        return []
    if torch.version.hip:  # AMD's architectures have names, not capabilities
        return list(range(torch.cuda.device_count()))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # torch's own long warning about such a card
        built_for = torch.cuda.get_arch_list()
        return [
            index
            for index in range(torch.cuda.device_count())
            if any(_runs_on(code, torch.cuda.get_device_capability(index)) for code in built_for)
        ]


def _runs_on(code: str, capability: tuple[int, int]) -> bool:
    """Machine code (sm_86) runs on later cards of its generation, and PTX (compute_86) on all."""
    kind, _, number = code.partition("_")
    built = divmod(int(number.rstrip("af")), 10)
    return built <= capability and (kind == "compute" or built[0] == capability[0])


def has_bfloat16(device: torch.device) -> bool:
    """In hardware. Older cards only emulate it, which is slower than float32."""
    return (
        device.type == "cuda" and torch.cuda.get_device_capability(device) >= _FIRST_WITH_BFLOAT16
    )
