"""Explore and predict rumors. The names here are the public surface, and load on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rumorcore.version import __version__ as __version__

if TYPE_CHECKING:  # for editors: importing these for real would load torch
    from rumorcore.core import Cascade as Cascade
    from rumorcore.core import Claim as Claim
    from rumorcore.core import Prediction as Prediction
    from rumorcore.core.errors import RumorcoreError as RumorcoreError
    from rumorcore.exports.viz.notebook import show as show
    from rumorcore.service.cases import claims_to_check as claims_to_check
    from rumorcore.service.coordination import find_coordination as find_coordination
    from rumorcore.service.datasets import tables as tables
    from rumorcore.service.evidence import find_evidence as find_evidence
    from rumorcore.service.exports import graphml as graphml
    from rumorcore.service.exports import report as report
    from rumorcore.service.files import read as read
    from rumorcore.service.stories import group_stories as group_stories
    from rumorcore.training.api import train as train
    from rumorcore.verify.predictor import Predictor as Predictor
    from rumorcore.verify.threads.observations import observe as observe
    from rumorcore.verify.threads.what_if import AddReply as AddReply
    from rumorcore.verify.threads.what_if import RemoveAccount as RemoveAccount
    from rumorcore.verify.threads.what_if import RemoveBranch as RemoveBranch
    from rumorcore.verify.threads.what_if import RemovePost as RemovePost


_HOMES = {
    "read": "service.files",
    "Cascade": "core",
    "Claim": "core",
    "Prediction": "core",
    "RumorcoreError": "core.errors",
    "claims_to_check": "service.cases",
    "Predictor": "verify.predictor",
    "find_evidence": "service.evidence",
    "RemovePost": "verify.threads.what_if",
    "RemoveBranch": "verify.threads.what_if",
    "RemoveAccount": "verify.threads.what_if",
    "AddReply": "verify.threads.what_if",
    "observe": "verify.threads.observations",
    "group_stories": "service.stories",
    "find_coordination": "service.coordination",
    "train": "training.api",
    "show": "exports.viz.notebook",
    "report": "service.exports",
    "graphml": "service.exports",
    "tables": "service.datasets",
}
__all__ = list(_HOMES)


if not TYPE_CHECKING:  # or an editor would accept any misspelt name

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'rumorcore' has no attribute '{name}'")
        return getattr(import_module(f"rumorcore.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
