"""Builds the default GET, fits the weights that join it to `nli`, and measures the verdict."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from rumorcore.checkpoints.calibration import LinearBlend
from rumorcore.checkpoints.config import ClaimEnsembleConfig
from rumorcore.checkpoints.locate import load_checkpoint
from rumorcore.checkpoints.record import TrackRecord
from rumorcore.claims.ensemble import signals_of
from rumorcore.corpora import Corpus
from rumorcore.corpora.mismatch import with_other_evidence
from rumorcore.models import NLI_NAME
from rumorcore.models.nli import NEITHER, NLI
from rumorcore.schema import Claim
from rumorcore.schema.fields import CLAIM_LABELS
from rumorcore.training import metrics
from rumorcore.training.calibrate import fit_record
from rumorcore.training.examples import Examples
from rumorcore.training.recipe import load_recipe
from rumorcore.training.splits import FOLDS
from rumorcore.training.train import train_checkpoint
from train.common import RECIPES, corpus, examples_of, fitter, provenance, work, write_result
from train.shipping import ship, ship_ensemble

CLAIM_SETS = ("fever-symmetric", "fool-me-twice", "climate-fever")
MISMATCHED, MISMATCHED_A_SET = "mismatched", 100
WHERE = "on held-out claims from FEVER-Symmetric, Fool Me Twice and Climate-FEVER"
INVERSE_PENALTY = 1.0
BALANCE = 0.5
"""At 1 every class weighs the same in all; at 0 every claim does. Two sets have no unverified."""


def build_get() -> str:
    recipe = load_recipe("get", RECIPES / "claims.toml")
    examples = examples_of("snopes", "politifact")
    return ship(
        train_checkpoint(recipe, examples, work() / "get", fitter(), overwrite=True).checkpoint
    )


def claims_of(corpus: Corpus | Examples) -> list[Claim]:
    return [case for case in corpus.cases if isinstance(case, Claim)]


def scored_claims() -> Examples:
    corpora = [corpus(name) for name in CLAIM_SETS]
    others = [c for own in corpora for c in with_other_evidence(claims_of(own), MISMATCHED_A_SET)]
    return Examples([*corpora, Corpus(MISMATCHED, [*others])], CLAIM_LABELS)


def groups_of(examples: Examples) -> np.ndarray:
    """Claims that share their wording, or all of their own evidence, are held out together."""
    numbers: dict[str, int] = {}
    pairs = []
    for claim, name in zip(claims_of(examples), examples.corpus, strict=True):
        evidence = claim.claim if name == MISMATCHED else repr([p.text for p in claim.evidence])
        pairs.append([numbers.setdefault(text, len(numbers)) for text in (claim.claim, evidence)])
    wording, evidences = np.array(pairs).T
    links = coo_array((np.ones(len(pairs)), (wording, evidences)), shape=(len(numbers),) * 2)
    return connected_components(links, directed=False)[1][wording]


def fit_linear(
    signals: Sequence[dict[str, float]], examples: Examples, rows: np.ndarray
) -> LinearBlend:
    table = np.array([list(signals[at].values()) for at in rows])
    spread = table.std(0)
    fitted = LogisticRegression(C=INVERSE_PENALTY, max_iter=1_000)
    targets = examples.targets[rows]
    by_class = np.bincount(targets)[targets] ** -BALANCE
    fitted.fit(table / spread, targets, by_class / by_class.mean())
    weights = (fitted.coef_ / spread).T.round(5).tolist()
    return LinearBlend(
        weights=dict(zip(signals[0], weights, strict=True)),
        bias=fitted.intercept_.round(5).tolist(),
    )


def scores_on(
    examples: Examples, name: str, probabilities: np.ndarray, groups: np.ndarray
) -> dict[str, Any]:
    own = examples.corpus == name
    truth, probabilities = examples.targets[own], probabilities[own]
    right = probabilities[:, :NEITHER].argmax(1) == truth
    scores = metrics.score(truth, probabilities, CLAIM_LABELS, groups[own])
    return scores | {"true_or_false": round(float(right[truth != NEITHER].mean()), 4)}


def on_mismatched(probabilities: np.ndarray, record: TrackRecord) -> dict[str, float]:
    sides = [row for row in probabilities if row.argmax() != NEITHER]
    conclusive = sum(record.is_conclusive(CLAIM_LABELS[row.argmax()], row.max()) for row in sides)
    return {
        "cases": len(probabilities),
        "true_or_false": round(len(sides) / len(probabilities), 4),
        "conclusive": round(conclusive / len(probabilities), 4),
    }


def main() -> None:
    digest = build_get()
    get, nli, examples = load_checkpoint("get"), NLI(fitter().encoder), scored_claims()
    claims, groups, rows = claims_of(examples), groups_of(examples), np.arange(len(examples))
    readings = nli.read(claims)
    batches = get.featurizer.batches(get.featurizer(claims, fitter().encoder))
    from_get = get.network.log_probabilities(batches)
    signals = list(map(signals_of, readings, from_get))

    combined = np.zeros((len(claims), len(CLAIM_LABELS)))
    for fitted, held in GroupKFold(FOLDS).split(rows, groups=groups):
        blend = fit_linear(signals, examples, fitted)
        combined[held] = [blend(signals[at]) for at in held]
    record = fit_record(combined, examples.targets, examples.corpus, CLAIM_LABELS, WHERE, groups)
    members = {NLI_NAME: str(nli.source), "get": digest}
    blend = fit_linear(signals, examples, rows)
    ship_ensemble(claim=ClaimEnsembleConfig(members=members, blend=blend, record=record))

    models = {
        "combined": combined,
        NLI_NAME: np.array([reading.joined for reading in readings]),
        "get": np.pad(np.exp(from_get), ((0, 0), (0, 1))),
    }
    result = {
        "scores": {
            name: {model: scores_on(examples, name, own, groups) for model, own in models.items()}
            for name in CLAIM_SETS
        },
        MISMATCHED: on_mismatched(combined[examples.corpus == MISMATCHED], record),
        "get": {"scores": get.config.scores, "baseline": get.config.baseline_scores},
        NLI_NAME: str(nli.source),
    }
    write_result("claims", result | provenance(examples))


if __name__ == "__main__":
    main()
