"""Fits blends and track records to held-out predictions."""

from collections.abc import Sequence

import numpy as np
import torch
from sklearn.model_selection import StratifiedGroupKFold

from rumorcore.core.fields import NON_RUMOR
from rumorcore.models.checkpoints.calibration import Blend, blended, choose_labels
from rumorcore.models.checkpoints.record import CONCLUSIVE_SHARE, FEWEST_CASES, Band, TrackRecord
from rumorcore.models.shared.two_stage import as_asked

_MOST_BANDS = 8


def fit_blend(
    members: Sequence[np.ndarray],
    targets: np.ndarray,
    weights: np.ndarray,
    labels: Sequence[str],
    prior: float = 0.01,
    bias_prior: float = 1.0,
    known: np.ndarray | None = None,
) -> Blend:
    """The likeliest blend, held near a plain mean so that a few events cannot sway it.

    Each stage has one sharpness and each model a share of it, so no weight is negative.
    `known` [cases, classes] marks the classes that each case chooses between.
    """
    asked = torch.tensor(np.ones(members[0].shape, bool) if known is None else known)
    non_rumor = labels.index(NON_RUMOR) if NON_RUMOR in labels else None
    stacked = torch.tensor(np.stack(members), dtype=torch.float64)
    cases = torch.tensor(weights / weights.sum())
    sharpness, shares, bias = (
        torch.zeros(size, dtype=torch.float64, requires_grad=True)
        for size in ((2, 1), (2, len(members)), (1 + len(labels) - (NON_RUMOR in labels),))
    )

    def parts() -> list[torch.Tensor]:
        class_weights, rumor_weights = sharpness.exp() * shares.softmax(1)
        return [class_weights, bias[1:], rumor_weights, bias[0]]

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        log_p = as_asked(blended(stacked, labels, *parts()), asked, non_rumor).log_softmax(1)
        total = -cases @ log_p[np.arange(len(targets)), targets]
        total += prior * (sharpness.square().sum() + shares.square().sum())
        total += bias_prior * bias.square().sum()
        total.backward()
        return total

    optimizer = torch.optim.LBFGS([sharpness, shares, bias], line_search_fn="strong_wolfe")
    for _ in range(3):
        optimizer.step(loss)
    values = [part.detach().round(decimals=5).tolist() for part in parts()]
    return Blend.model_validate(dict(zip(Blend.model_fields, values, strict=True)))


def choose_thresholds(
    probabilities: np.ndarray, targets: np.ndarray, corpora: np.ndarray, labels: Sequence[str]
) -> dict[str, float]:
    """The confidence from which each label is conclusive, for the labels that have one.

    A threshold holds for every band above it, and for each corpus with enough cases there.
    """
    guess = choose_labels(probabilities, labels)
    thresholds = {}
    for at, label in enumerate(labels):
        confidence, corpus = probabilities[guess == at, at], corpora[guess == at]
        right = targets[guess == at] == at
        for band in reversed(_bands(confidence, right)):
            above = [
                right[(confidence >= band.floor) & (corpus == name)] for name in np.unique(corpus)
            ]
            shares = [part.mean() for part in above if len(part) >= FEWEST_CASES]
            if min([band.right / band.cases, *shares]) < CONCLUSIVE_SHARE:
                break
            thresholds[label] = band.floor
    return thresholds


def measure_record(
    probabilities: np.ndarray,
    targets: np.ndarray,
    labels: Sequence[str],
    where: str,
    thresholds: dict[str, float],
) -> TrackRecord:
    """How often each label was right, on other cases than those that chose `thresholds`."""
    guess = choose_labels(probabilities, labels)
    bands = {
        label: _bands(probabilities[guess == at, at], targets[guess == at] == at)
        for at, label in enumerate(labels)
    }
    shares = {label: round(float(np.mean(targets == at)), 4) for at, label in enumerate(labels)}
    return TrackRecord(where=where, bands=bands, thresholds=thresholds, shares=shares)


def fit_record(
    probabilities: np.ndarray,
    targets: np.ndarray,
    corpora: np.ndarray,
    labels: Sequence[str],
    where: str,
    groups: np.ndarray,
) -> TrackRecord:
    """From pooled held-out predictions: half the `groups` choose thresholds, and half are counted.

    A group is an event, or claims that share their evidence.
    """
    halves = StratifiedGroupKFold(2).split(targets, targets, groups)
    choosing, counted = next(halves)
    thresholds = choose_thresholds(
        probabilities[choosing], targets[choosing], corpora[choosing], labels
    )
    return measure_record(probabilities[counted], targets[counted], labels, where, thresholds)


def _bands(confidence: np.ndarray, right: np.ndarray) -> list[Band]:
    """Of equal size, merged until a more confident band is never less often right."""
    count = min(len(right) // FEWEST_CASES, _MOST_BANDS)
    bands: list[Band] = []
    for rows in np.array_split(confidence.argsort(), count) if count else ():
        floor, cases, hits = round(float(confidence[rows[0]]), 6), len(rows), int(right[rows].sum())
        while bands and bands[-1].right / bands[-1].cases >= hits / cases:
            below = bands.pop()
            floor, cases, hits = below.floor, cases + below.cases, hits + below.right
        bands.append(Band(floor=floor, cases=cases, right=hits))
    return bands
