"""Logistic regression on the same input as a model, to stand beside its scores."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from rumorcore.core import Claim
from rumorcore.core.text.words import forms_of
from rumorcore.training.examples import Examples
from rumorcore.training.fitter import Fitter
from rumorcore.training.folds import run_folds
from rumorcore.training.recipe import Recipe, load_recipe
from rumorcore.training.splits import Split


def baseline_recipe(recipe: Recipe) -> Recipe:
    changes = {"weighting": recipe.training.weighting}
    features = recipe.features.model_dump()
    network = {"meta": recipe.network["meta"]}
    tables = {"features": features, "network": network, "training": changes}
    return load_recipe("baseline").changed(tables)


def baseline_outputs(
    recipe: Recipe, examples: Examples, splits: Sequence[Split], fitter: Fitter, work: Path
) -> list[np.ndarray]:
    """Log-probabilities for each split's test cases."""
    if recipe.network_type.reads == "claim":
        return _claim_baseline(examples, splits)
    folds = run_folds({"baseline": baseline_recipe(recipe)}, examples, splits, fitter, work)
    return [fold.test for fold in folds["baseline"]]


def _claim_baseline(examples: Examples, splits: Sequence[Split]) -> list[np.ndarray]:
    """TF-IDF of the claim, of its evidence, and of the speaker's and publishers' names."""
    claims = [case for case in examples.cases if isinstance(case, Claim)]
    blocks = [
        [["", *forms_of(claim.claim)] for claim in claims],
        [["", *(form for p in claim.evidence for form in forms_of(p.text))] for claim in claims],
        [[claim.speaker or "", *(p.publisher or "" for p in claim.evidence)] for claim in claims],
    ]
    outputs = []
    for split in splits:
        design = sparse.hstack(
            [
                TfidfVectorizer(analyzer=list, sublinear_tf=True, max_features=20_000)
                .fit([block[at] for at in split.train])
                .transform(block)
                for block in blocks
            ],
            format="csr",
        )
        fitted = LogisticRegression(class_weight="balanced", max_iter=1_000)
        fitted.fit(design[split.train], examples.targets[split.train])
        outputs.append(np.full((len(split.test), len(examples.labels)), -30.0))
        outputs[-1][:, fitted.classes_] = fitted.predict_log_proba(design[split.test])
    return outputs
