"""Fits the stance reader's heads."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from rumorcore.backends.encoder import Encoder
from rumorcore.core.errors import InputError
from rumorcore.models.checkpoints.locate import load_checkpoint
from rumorcore.models.checkpoints.store import STANCE_READER
from rumorcore.models.shared.bags import Vocabulary
from rumorcore.models.shared.tensors import SparseRows
from rumorcore.models.stance import DENY
from rumorcore.models.stance.head import ConversationHead
from rumorcore.models.stance.quick_pass import QuickPass, quick_features
from rumorcore.models.threads.cues import LIKENESS_WIDTH
from rumorcore.models.threads.encoded_posts import CUE_WIDTH, PLACE_WIDTH, SOURCE_COLUMNS
from rumorcore.training.corpora.catalog import locate
from rumorcore.training.labelled_replies import LabelledThread, ReplyExamples, rumoureval_threads

BALANCE, SIZE_POWER = 0.6, 0.5
BATCH_SIZE = 128
_TERMS, _WIDTH = 8_000, 64
# These scale the embedding and the place up, so that weight decay falls on them lightly.
_VECTOR_SPREAD, _PLACE_SPREAD = 0.22, 0.33
_SOURCE_HIDDEN = 0.05
_DENIAL_WEIGHT = 1.3  # without it, more denials are missed than invented


class Schedule(NamedTuple):
    steps: int
    learning_rate: float
    weight_decay: float = 0.0
    input_dropout: float = 0.0


QUICK = Schedule(600, 6e-3, 0.3, 0.25)


def fit_head(
    head: ConversationHead,
    examples: ReplyExamples,
    rows: np.ndarray,
    features: Tensor,
    weights: np.ndarray,
    schedule: Schedule,
    bags: csr_array | None = None,
) -> None:
    """Train from the head's present weights. The features end in each row's cues and place.

    Likeness to the source is hidden at random, so that a thread that lacks one is read alike.
    """
    parents = torch.from_numpy(examples.parents(rows)).float().log()
    targets, chances = torch.from_numpy(examples.targets[rows]), torch.from_numpy(weights)
    chances = chances * torch.where(targets == DENY, _DENIAL_WEIGHT, 1)
    columns = torch.tensor(SOURCE_COLUMNS) - CUE_WIDTH - PLACE_WIDTH
    optimizer = torch.optim.AdamW(
        head.train().requires_grad_().parameters(),
        schedule.learning_rate,
        weight_decay=schedule.weight_decay,
        fused=True,
    )
    decay = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, schedule.steps)
    drawn = torch.multinomial(chances, schedule.steps * BATCH_SIZE, replacement=True)
    for batch in drawn.split(BATCH_SIZE):
        x = features[batch]
        x[:, columns] *= torch.rand(len(x), 1) > _SOURCE_HIDDEN
        x = head.scale.mean + nn.functional.dropout(x - head.scale.mean, schedule.input_dropout)
        log_p = head(x, None if bags is None else SparseRows.of(bags[batch.numpy()]))
        given_parent = log_p[torch.arange(len(x)), :, targets[batch]]
        optimizer.zero_grad()
        (-(given_parent + parents[batch]).logsumexp(1).mean()).backward()
        optimizer.step()
        decay.step()
    head.eval().requires_grad_(False)


def fit_quick_pass(examples: ReplyExamples, held_out: Collection[str] = ()) -> QuickPass:
    """One that has seen nothing of the held-out stories."""
    torch.manual_seed(0)
    rows = examples.outside(held_out)
    texts = [examples.posts.texts[at] for at in rows]
    vocabulary = Vocabulary.fit(texts, _TERMS, tfidf=True, pairs=True)
    features = torch.from_numpy(quick_features(examples.posts)[rows])
    head = ConversationHead(features.size(1), _WIDTH, len(vocabulary.terms))
    head.scale.spread[: examples.posts.vectors.shape[1]] = _VECTOR_SPREAD
    head.scale.spread[-LIKENESS_WIDTH - PLACE_WIDTH :] = _PLACE_SPREAD
    weights = examples.weights(rows, BALANCE, SIZE_POWER)
    fit_head(head, examples, rows, features, weights, QUICK, vocabulary.transform(texts))
    return QuickPass(vocabulary, head, sorted(set(examples.stories[rows].tolist())))


class QuickPasses:
    """The default reader's quick pass or, where that saw a held-out story, one fitted without it.

    With another encoder there is none, because the quick pass reads the default's vectors.
    """

    def __init__(self, encoder: Encoder, labelled: Callable[[], Sequence[LabelledThread]]) -> None:
        self._encoder = encoder
        self._labelled = labelled
        self._fitted: dict[frozenset[str], QuickPass] = {}

    def __call__(self, held_out: Collection[str]) -> QuickPass | None:
        if self._default is None:
            return None
        seen = frozenset(held_out).intersection(self._default.events)
        if seen and seen not in self._fitted:
            self._fitted[seen] = fit_quick_pass(self._examples, seen)
        return self._fitted.get(seen, self._default)

    @cached_property
    def _examples(self) -> ReplyExamples:
        return ReplyExamples(self._labelled(), self._encoder)

    @cached_property
    def _default(self) -> QuickPass | None:
        reader = load_checkpoint(STANCE_READER)
        assert isinstance(reader.featurizer, QuickPass)
        return reader.featurizer if reader.config.encoder == self._encoder.source else None


def rumoureval_in(data_folder: Path) -> list[LabelledThread]:
    try:
        return rumoureval_threads(locate("rumoureval", data_folder))
    except InputError as error:
        raise InputError(
            "The stance reader has seen stories that are to be scored, so its quick pass must be "
            f"fitted again without them. {error}"
        ) from error
