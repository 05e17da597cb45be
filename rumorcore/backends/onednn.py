"""Linear layers through oneDNN, which on AMD processors is twice as fast as torch's default."""

import platform

import torch
from torch import Tensor, nn

# oneDNN keeps a compiled kernel for each shape that it meets, which unrounded comes to a gigabyte.
_ROWS_A_STEP = 32
_IS_X86 = platform.machine().lower() in ("x86_64", "amd64")
_HAS_ONEDNN = _IS_X86 and hasattr(torch.ops.mkldnn, "_linear_pointwise")


class FrozenLinear(nn.Module):
    """A linear layer for the CPU, with an optional GELU. It multiplies in its weights' type."""

    def __init__(self, weight: Tensor, bias: Tensor | None, gelu: bool = False) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(weight) if _HAS_ONEDNN else weight
        self._bias, self._gelu = bias, gelu

    def forward(self, x: Tensor) -> Tensor:
        x = x.to(self.weight.dtype)
        if not _HAS_ONEDNN:
            out = nn.functional.linear(x, self.weight, self._bias)
            return nn.functional.gelu(out) if self._gelu else out
        rows = x.flatten(0, -2)
        spare = -len(rows) % _ROWS_A_STEP
        padded = nn.functional.pad(rows, (0, 0, 0, spare)) if spare else rows
        then: tuple[str, list[float], str]
        then = ("gelu", [], "none") if self._gelu else ("none", [], "")
        out = torch.ops.mkldnn._linear_pointwise(padded, self.weight, self._bias, *then)
        return out[: len(rows)].unflatten(0, x.shape[:-1])


def use_onednn(frozen: nn.Module) -> None:
    """Replace the linear layers of a model on the CPU."""
    for module in list(frozen.modules()) if _HAS_ONEDNN else ():
        for name, child in module.named_children():
            if type(child) is nn.Linear:
                setattr(module, name, FrozenLinear(child.weight, child.bias))


def has_bfloat16() -> bool:
    """Whether the CPU multiplies bfloat16 in hardware, which is then twice as fast as float32."""
    return _HAS_ONEDNN and torch.cpu._is_avx512_bf16_supported()
