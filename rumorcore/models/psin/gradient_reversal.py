from torch import Tensor


def reverse_gradient(x: Tensor, strength: float) -> Tensor:
    """x going forward, and −strength times the gradient going back (Ganin and Lempitsky, 2015)."""
    return x.detach() - strength * (x - x.detach())
