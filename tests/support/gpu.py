"""A make-believe GPU. It computes on the CPU, and refuses what a real one would.

That is: mixing its tensors with the CPU's, and handing one to NumPy. It goes by the name "mps",
since torch starts no driver for that name.
"""

from contextlib import contextmanager

import pytest
import torch
from lightning.pytorch import Trainer
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map

from rumorcore.training import loop
from rumorcore.training.task import Task

GPU, CPU = torch.device("mps"), torch.device("cpu")
_INDEXING = ("__getitem__", "__setitem__")
_MAY_MIX = ("copy_", "__set__", "_has_compatible_shallow_copy_type")


def _on_gpu(tensor):
    return tensor.__dict__.get("on_gpu", False)


def _tensors(value):
    return [leaf for leaf in tree_leaves(value) if isinstance(leaf, Tensor)]


def _destination(name, arguments, options):
    """The device that a call asks for, if it asks for one."""
    if name == "cpu":
        return CPU
    asked = options.get("device")
    if name in ("to", "type_as") and len(arguments) > 1:
        asked = arguments[1]
    if isinstance(asked, Tensor):
        return GPU if _on_gpu(asked) else CPU
    return torch.device(asked) if isinstance(asked, str | torch.device) else None


class _Rules(TorchFunctionMode):
    def __torch_function__(self, call, types, arguments=(), options=None):
        options, name = options or {}, call.__name__
        given = _tensors((arguments, options))
        uses_gpu = any(map(_on_gpu, given))
        if uses_gpu and call == Tensor.device.__get__:
            return GPU
        if uses_gpu and name in ("numpy", "__array__"):
            raise TypeError("A GPU's tensor must be moved to the CPU before NumPy can have it.")
        destination = None if name == "_parse_to" else _destination(name, arguments, options)
        if destination:
            arguments, options = tree_map(
                lambda value: CPU if isinstance(value, torch.device) and value == GPU else value,
                (arguments, options),
            )
            result = call(*arguments, **options)
            if not isinstance(result, Tensor):
                return result
            if any(result is t and _on_gpu(t) != (destination == GPU) for t in given):
                result = result.clone()
            result.on_gpu = destination == GPU
            return result
        if name in _MAY_MIX:
            return call(*arguments, **options)
        # A GPU's tensor may be indexed by the CPU's, and any may be joined by a single number.
        checked = given[:1] if name in _INDEXING and _on_gpu(given[0]) else given
        if uses_gpu and any(tensor.dim() and not _on_gpu(tensor) for tensor in checked):
            raise RuntimeError(f"{name} was given tensors on both the GPU and the CPU.")
        result = call(*arguments, **options)
        for tensor in _tensors(result) if uses_gpu else ():
            tensor.on_gpu = True
        return result


def _move(module, device):
    for tensor in (*module.parameters(), *module.buffers()):
        tensor.on_gpu = torch.device(device) == GPU
    return module


class _Trainer(Trainer):
    """Lightning itself stays on the CPU."""

    def __init__(self, accelerator, **options):
        super().__init__(accelerator="cpu", **options)
        self.place = torch.device(accelerator)


@contextmanager
def make_believe_gpu():
    transfer = Task.transfer_batch_to_device
    with pytest.MonkeyPatch.context() as patch, _Rules():
        patch.setattr(torch.backends.mps, "is_available", lambda: True)
        patch.setattr(nn.Module, "to", _move)
        patch.setattr(nn.Module, "cpu", lambda module: _move(module, CPU))
        patch.setattr(loop, "Trainer", _Trainer)
        patch.setattr(Task, "on_fit_start", lambda task: _move(task, task.trainer.place))
        patch.setattr(
            Task,
            "transfer_batch_to_device",
            lambda task, batch, _, at: transfer(task, batch, task.trainer.place, at),
        )
        yield
