"""Fits the stance reader, with any stories held out."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache

import numpy as np
import torch
from torch import Tensor

from rumorcore.backends.bases import Bases
from rumorcore.backends.encoder import THREAD_ENCODER, Encoder
from rumorcore.models.checkpoints.calibration import Blend
from rumorcore.models.shared.network import Shape
from rumorcore.models.stance import STANCES
from rumorcore.models.stance.network import ReplyBatch, StanceReader, StanceReaderSettings, pair_of
from rumorcore.models.stance.reading import StanceReading
from rumorcore.training.fitter import Fitter
from rumorcore.training.labelled_replies import ReplyExamples
from rumorcore.training.stance import (
    BALANCE,
    SIZE_POWER,
    QuickPasses,
    Schedule,
    fit_head,
    fit_quick_pass,
)
from train.common import fitter
from train.stance_reader import data

SETTINGS = StanceReaderSettings()
BLEND = Blend(class_weights=[0.7, 0.4], class_bias=[0.0] * len(STANCES), rumor_weights=[])
CLOSE = Schedule(500, 2e-3, 1.0, 0.0)
STATE_SPREAD = 6.0  # so that thousands of states do not drown the few plain features
_PLAIN_COLUMNS = 42
# For each head, by set: the most replies of one stance that it learns from. Reading is slow.
_MOST_READ = {
    True: {data.WRITTEN: 2_000, data.IN_CONTEXT: 900, data.REAL: 900, data.RUMOUREVAL: 800}
    | {data.BELIEF: 500},
    False: {data.WRITTEN_OTHER: 2_000, data.CHINESE: 900, data.WRITTEN: 250},
}


@cache
def bases() -> Bases:
    return Bases(fitter().encoder.device, fitter().encoder.cache, bfloat16=True)


@cache
def encoder() -> Encoder:
    return Encoder(THREAD_ENCODER, bases().device, bases().cache, bfloat16=True)


@cache
def thread_fitter() -> Fitter:
    """Where stories are held out, it fits the quick pass on all the other labelled replies."""
    return replace(
        fitter(), encoder=encoder(), stance=QuickPasses(encoder(), data.training_threads)
    )


@cache
def examples() -> ReplyExamples:
    return ReplyExamples(data.training_threads(), encoder())


@cache
def _read(in_english: bool) -> tuple[np.ndarray, np.ndarray, Tensor]:
    """The rows that train one close head, their weights as if none were skipped, and features."""
    labelled, chance = examples(), np.random.default_rng(0)
    every = np.flatnonzero(labelled.is_labelled & np.array([*map(bool, labelled.posts.texts)]))
    weights = np.zeros(len(labelled.targets))
    weights[every] = labelled.weights(every, BALANCE, SIZE_POWER)
    parts = []
    for name, most in _MOST_READ[in_english].items():
        for stance in range(len(STANCES)):
            group = every[(labelled.sources[every] == name) & (labelled.targets[every] == stance)]
            parts.append(chance.permutation(group)[:most])
            weights[group] *= max(len(group) / most, 1)
    rows = np.concatenate(parts)
    base = bases().pair_model(SETTINGS.english_base if in_english else SETTINGS.multilingual_base)
    states = base.read([pair_of(labelled.replies[at]) for at in rows])
    return rows, weights[rows], ReplyBatch.of(states, labelled.posts, rows, in_english).features


def fit(held_out: Collection[str] = ()) -> StanceReading:
    """A reader that has seen nothing of these stories."""
    labelled, width = examples(), _read(True)[2].size(1)
    torch.manual_seed(0)
    network = StanceReader(Shape(labels=list(STANCES), sizes={"features": width}), SETTINGS)
    for in_english in (True, False):
        rows, weights, features = _read(in_english)
        kept, head = np.isin(rows, labelled.outside(held_out)), network.head(in_english)
        features = features[torch.from_numpy(kept)]
        head.scale.fit(features)
        head.scale.spread[:-_PLAIN_COLUMNS] *= STATE_SPREAD
        fit_head(head, labelled, rows[kept], features, weights[kept], CLOSE)
    quick_pass = fit_quick_pass(labelled, held_out)
    return StanceReading(network.eval(), quick_pass, BLEND, encoder(), bases())
