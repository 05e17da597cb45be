"""Fits the stance reader, with any stories held out."""

from collections.abc import Collection
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from rumorcore.backends.bases import Bases
from rumorcore.models.checkpoints.calibration import Blend
from rumorcore.models.shared.network import Shape
from rumorcore.models.stance.linear_head import STANCES
from rumorcore.models.stance.network import StanceReader, StanceReaderSettings
from rumorcore.models.stance.reply_batch import (
    CONTEXT_WIDTH,
    CloseReading,
    ReplyBatch,
    ReplyFeaturizer,
    pair_of,
)
from rumorcore.training.stance import StanceExamples
from rumorcore.verify.threads.stance_reading import StanceReading
from train.common import fitter
from train.stance_reader.data import RUMOUREVAL, training_threads

SETTINGS = StanceReaderSettings()
BLEND = Blend(class_weights=[1.0, 0.3], class_bias=[0.0] * len(STANCES), rumor_weights=[])
_PLAIN_COLUMNS = 3 + CONTEXT_WIDTH  # the last of a reply's features, which are not states
_COMPONENTS = 500
_STATE_SCALE, _PLAIN_SCALE = 1 / 6, 1 / 2
_BALANCE, _SIZE_POWER = 0.6, 0.25
_EPOCHS, _BATCH_SIZE, _LEARNING_RATE, _WEIGHT_DECAY = 12, 256, 3e-3, 0.3
_INPUT_DROPOUT, _DROPOUT = 0.3, 0.5


@cache
def bases() -> Bases:
    encoder = fitter().encoder
    return Bases(encoder.device, encoder.cache, bfloat16=True)


@cache
def examples() -> StanceExamples:
    return StanceExamples(training_threads(), fitter().encoder)


@cache
def _features(in_english: bool) -> tuple[np.ndarray, Tensor]:
    """The rows of the examples that train one head, and their features."""
    labelled = examples()
    # RumourEval is all in English and the least consistent, so the second base does not read it.
    rows = np.flatnonzero(in_english | (labelled.sources != RUMOUREVAL))
    base = bases().pair_model(SETTINGS.english_base if in_english else SETTINGS.multilingual_base)
    states = base.read([pair_of(labelled.replies[at]) for at in rows])
    return rows, ReplyBatch.of(list(map(CloseReading, states, labelled.context[rows]))).features


def fit(held_out: Collection[str] = ()) -> StanceReading:
    """A reader that has seen nothing of these stories."""
    labelled, width = examples(), _features(True)[1].size(1)
    torch.manual_seed(0)
    network = StanceReader(Shape(labels=list(STANCES), sizes={"features": width}), SETTINGS)
    for in_english, head in ((True, network.english), (False, network.multilingual)):
        rows, features = _features(in_english)
        kept = np.isin(rows, labelled.outside(held_out))
        weights = labelled.weights(rows[kept], _BALANCE, _SIZE_POWER)
        targets = torch.tensor(labelled.targets[rows[kept]])
        _fit_head(head, features[torch.from_numpy(kept)], targets, torch.tensor(weights).float())
    quick_pass = ReplyFeaturizer(labelled.fit(held_out))
    return StanceReading(network.eval(), quick_pass, BLEND, fitter().encoder, bases())


def _fit_head(head: nn.Sequential, features: Tensor, targets: Tensor, weights: Tensor) -> None:
    """Trains on the states' principal components, and folds those into the first layer."""
    mean, spread = features.mean(0), features.std(0) + 1e-2
    standard = (features - mean) / spread
    *_, components = torch.svd_lowrank(standard[:, :-_PLAIN_COLUMNS], q=_COMPONENTS, niter=1)
    projection = torch.block_diag(
        _STATE_SCALE * components, _PLAIN_SCALE * torch.eye(_PLAIN_COLUMNS)
    )
    inputs, first = standard @ projection, nn.Linear(projection.size(1), SETTINGS.width)
    trained = nn.Sequential(
        nn.Dropout(_INPUT_DROPOUT), first, head[1], nn.Dropout(_DROPOUT), head[2]
    )
    optimizer = torch.optim.AdamW(trained.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY)
    batches = [
        rows for _ in range(_EPOCHS) for rows in torch.randperm(len(inputs)).split(_BATCH_SIZE)
    ]
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    for rows in batches:
        optimizer.zero_grad()
        losses = nn.functional.cross_entropy(trained(inputs[rows]), targets[rows], reduction="none")
        (weights[rows] * losses).mean().backward()
        optimizer.step()
        schedule.step()
    weight = first.weight @ projection.T / spread
    head[0].load_state_dict({"weight": weight, "bias": first.bias - weight @ mean})
