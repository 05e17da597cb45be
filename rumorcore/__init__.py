"""Explore and predict rumors. The names here are the public surface, and load on first use."""

from importlib import import_module
from typing import Any

_HOMES = {
    "read": "readers",
    "Cascade": "schema",
    "Claim": "schema",
    "Prediction": "schema",
    "RumorcoreError": "schema.errors",
    "Predictor": "inference.predictor",
    "RemovePost": "inference.what_if",
    "RemoveBranch": "inference.what_if",
    "RemoveAccount": "inference.what_if",
    "AddReply": "inference.what_if",
    "observe": "inference.observations",
    "show": "viz.notebook",
    "report": "viz.report",
    "graphml": "viz.graphml",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rumorcore' has no attribute '{name}'")
    return getattr(import_module(f"rumorcore.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
