"""Linear layers through oneDNN, which on AMD processors is twice as fast as torch's default."""

import platform

import torch
from torch import Tensor, nn

# oneDNN keeps a compiled kernel for each shape that it meets, which unrounded comes to a gigabyte.
_ROWS_A_STEP = 32


class _Linear(nn.Module):
    """The same float32 arithmetic, by the operator that `torch.compile` would choose."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, -2)
        spare = -len(rows) % _ROWS_A_STEP
        padded = torch.cat([rows, rows.new_zeros(spare, rows.size(1))]) if spare else rows
        out = torch.ops.mkldnn._linear_pointwise(padded, self.weight, self.bias, "none", [], "")
        return out[: len(rows)].unflatten(0, x.shape[:-1])


def use_onednn(frozen: nn.Module) -> None:
    """For a model on the CPU. Where torch lacks the operator, the model stays as it is."""
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    if not (is_x86 and hasattr(torch.ops.mkldnn, "_linear_pointwise")):
        return
    for module in list(frozen.modules()):
        for name, child in module.named_children():
            if type(child) is nn.Linear:
                setattr(module, name, _Linear(child))


class _HalfLinear(nn.Module):
    """Multiplies in bfloat16, and answers in float32."""

    def __init__(self, linear: _Linear) -> None:
        super().__init__()
        self.linear = linear.bfloat16()

    def forward(self, x: Tensor) -> Tensor:
        return self.linear(x.bfloat16()).float()


def has_bfloat16() -> bool:
    return torch.cpu._is_avx512_bf16_supported()


def use_bfloat16(frozen: nn.Module) -> None:
    """After `use_onednn`. Half again as fast, with states that differ by about 1 part in 200."""
    for module in list(frozen.modules()):
        for name, child in module.named_children():
            if isinstance(child, _Linear):
                setattr(module, name, _HalfLinear(child))
