"""How alike the posts of one story are, on average."""

from rumorcore.core.errors import InputError

THRESHOLD = 0.42
"""Chosen by `python -m train.stories`."""
COARSEST, FINEST = 0.2, 0.8


def check_threshold(threshold: float) -> None:
    if not COARSEST <= threshold <= FINEST:
        raise InputError(
            f"The threshold runs from {COARSEST} (coarse) to {FINEST} (fine), not {threshold}."
        )
