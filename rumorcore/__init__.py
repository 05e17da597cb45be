"""Explore and predict rumors. The names here are the public surface, and load on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # for editors: importing these for real would load torch
    from rumorcore.exports.graphml import graphml as graphml
    from rumorcore.exports.report import report as report
    from rumorcore.finding import find_evidence as find_evidence
    from rumorcore.predictor import Predictor as Predictor
    from rumorcore.readers import read as read
    from rumorcore.schema import Cascade as Cascade
    from rumorcore.schema import Claim as Claim
    from rumorcore.schema import Prediction as Prediction
    from rumorcore.schema.errors import RumorcoreError as RumorcoreError
    from rumorcore.stories.api import group_stories as group_stories
    from rumorcore.threads.observations import observe as observe
    from rumorcore.threads.what_if import AddReply as AddReply
    from rumorcore.threads.what_if import RemoveAccount as RemoveAccount
    from rumorcore.threads.what_if import RemoveBranch as RemoveBranch
    from rumorcore.threads.what_if import RemovePost as RemovePost
    from rumorcore.training.api import train as train
    from rumorcore.viz.notebook import show as show

_HOMES = {
    "read": "readers",
    "Cascade": "schema",
    "Claim": "schema",
    "Prediction": "schema",
    "RumorcoreError": "schema.errors",
    "Predictor": "predictor",
    "find_evidence": "finding",
    "RemovePost": "threads.what_if",
    "RemoveBranch": "threads.what_if",
    "RemoveAccount": "threads.what_if",
    "AddReply": "threads.what_if",
    "observe": "threads.observations",
    "group_stories": "stories.api",
    "train": "training.api",
    "show": "viz.notebook",
    "report": "exports.report",
    "graphml": "exports.graphml",
}
__all__ = list(_HOMES)


if not TYPE_CHECKING:  # or an editor would accept any misspelt name

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'rumorcore' has no attribute '{name}'")
        return getattr(import_module(f"rumorcore.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
