"""What a checkpoint or a result says about how it was made."""

import platform
from importlib.metadata import version
from typing import Any

import numpy as np

from rumorcore.backends.transformer import Pretrained
from rumorcore.core import Cascade
from rumorcore.core.text.language import main_languages
from rumorcore.models.checkpoints.calibration import Blend
from rumorcore.models.checkpoints.config import Config, Credit
from rumorcore.models.checkpoints.record import TrackRecord
from rumorcore.models.checkpoints.store import Checkpoint
from rumorcore.training import metrics
from rumorcore.training.examples import Examples
from rumorcore.training.fitter import Fitted
from rumorcore.training.recipe import Recipe
from rumorcore.version import __version__

Scores = dict[str, dict[str, Any]]
_PACKAGES = ("torch", "torch-geometric", "lightning", "transformers", "scikit-learn")


def versions() -> dict[str, str]:
    own = {"python": platform.python_version(), "rumorcore": __version__}
    return own | {name: version(name) for name in _PACKAGES}


def credits_of(examples: Examples) -> list[Credit]:
    return [
        Credit(
            name=corpus.name,
            cases=int((examples.corpus == corpus.name).sum()),
            credit=corpus.credit,
            licence=corpus.licence,
            sha256=corpus.digest,
        )
        for corpus in examples.corpora
    ]


def scores_by_corpus(examples: Examples, rows: np.ndarray, probabilities: np.ndarray) -> Scores:
    return {
        name: metrics.score(
            examples.targets[rows[inside]],
            probabilities[inside],
            examples.labels,
            examples.events[rows[inside]],
        )
        for name in dict.fromkeys(corpus.name for corpus in examples.corpora)
        if (inside := examples.corpus[rows] == name).any()
    }


def as_checkpoint(
    fitted: Fitted,
    recipe: Recipe,
    examples: Examples,
    encoder: Pretrained,
    *,
    calibration: Blend,
    record: TrackRecord,
    method: str,
    scores: Scores,
    baseline_scores: Scores,
    records: dict[str, TrackRecord] | None = None,
) -> Checkpoint:
    platforms = {case.platform for case in examples.cases if isinstance(case, Cascade)}
    config = Config(
        model=recipe.model,
        shape=fitted.network.shape,
        recipe=recipe.model_dump(exclude={"model": True, "features": {"glove"}}),
        encoder=encoder,
        calibration=calibration,
        record=record,
        records=records or {},
        languages=main_languages(examples.cases),
        platforms=sorted({name.casefold() for name in platforms if name}),
        data=credits_of(examples),
        method=method,
        scores=scores,
        baseline_scores=baseline_scores,
        versions=versions(),
        files={},
    )
    return Checkpoint(config, fitted.network, fitted.featurizer)
