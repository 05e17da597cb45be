"""Fits a head to the frozen states of labelled passages."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch_geometric.utils import scatter, softmax

from rumorcore.models.evidence.featurizer import PassageBatch
from rumorcore.models.evidence.head import BEARINGS, NEITHER, REPORTS, PassageHead
from train.evidence_reader import examples as sets
from train.evidence_reader.examples import Example


class Training(NamedTuple):
    seed: int = 0
    epochs: int = 16
    batch: int = 128
    learning_rate: float = 7e-4
    weight_decay: float = 0.1
    input_dropout: float = 0.7
    pointer_penalty: float = 0.01
    class_balance: float = 0.5
    """At 1 every class of a set weighs the same in all; at 0 every passage does."""


TRAINING = Training()
SET_WEIGHTS = {
    "fact-checks": 3.0,
    sets.UNTITLED: 3.0,
    sets.BARE: 3.0,
    "news-articles": 2.0,
    "headlines": 1.5,
    sets.ONE_BY_ONE: 0.5,
    sets.WRITTEN_ENGLISH: 2.0,
    sets.WRITTEN_OTHER: 2.0,
}
"""Small sets of the kinds that users bring count for more. Any other has 1."""
_WARM_UP_STEPS = 20


def fit_head(examples: Sequence[Example], batch: PassageBatch, hidden: int) -> PassageHead:
    """First the pointer, on the sentences marked as deciding, and then the rest."""
    torch.manual_seed(TRAINING.seed)
    head = PassageHead(batch.windows.shape[1] // 6, hidden)
    for weight in (head.pointer.weight, head.place.weight, head.output.weight):
        torch.nn.init.zeros_(weight)
    _fit_pointer(head, examples, batch)
    _fit_classifier(head, examples, batch)
    return head.eval().requires_grad_(False)


def _fit_classifier(head: PassageHead, examples: Sequence[Example], batch: PassageBatch) -> None:
    with torch.no_grad():
        scores = head.pointer(head.scale_sentences(batch.sentences))[:, 0]
        windows = head.scale_windows.fit(head.window_rows(batch, scores))
    allowed, weights = _allowed_bearings(examples), _weights(examples)
    steps = [
        chosen.sort().values
        for _ in range(TRAINING.epochs)
        for chosen in torch.randperm(len(examples)).split(TRAINING.batch)
    ]
    speeds = ((head.hidden, 1), (head.output, 5), (head.place, 30))
    optimizer = torch.optim.AdamW(
        [{"params": part.parameters(), "lr": n * TRAINING.learning_rate} for part, n in speeds],
        weight_decay=TRAINING.weight_decay,
        fused=True,
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / _WARM_UP_STEPS, 1 - step / len(steps))
    )
    for chosen in steps:
        rows = torch.isin(batch.passage, chosen).nonzero()[:, 0]
        # One mask for the whole batch is far cheaper than one a row.
        kept = torch.nn.functional.dropout(torch.ones(windows.shape[1]), TRAINING.input_dropout)
        passage = torch.searchsorted(chosen, batch.passage[rows])
        logits, _ = head.classify(windows[rows] * kept, batch.place[rows], passage)
        right = logits.masked_fill(~allowed[chosen], -torch.inf).logsumexp(1)
        optimizer.zero_grad()
        (-weights[chosen] * right).mean().backward()
        optimizer.step()
        schedule.step()


def _fit_pointer(head: PassageHead, examples: Sequence[Example], batch: PassageBatch) -> None:
    deciding = torch.tensor([mark for example in examples for mark in example.marks])
    passage = batch.passage[batch.window]
    marked = (scatter(deciding.float(), passage) > 0)[passage]
    rows = head.scale_sentences.fit(batch.sentences)[marked]
    deciding, passage = deciding[marked], passage[marked].unique(return_inverse=True)[1]
    optimizer = torch.optim.LBFGS(
        head.pointer.parameters(), max_iter=60, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimizer.zero_grad()
        found = scatter(softmax(head.pointer(rows)[:, 0], passage) * deciding, passage)
        penalty = TRAINING.pointer_penalty * head.pointer.weight.square().sum()
        total = penalty - found.clamp(min=1e-12).log().mean()
        total.backward()
        return total

    optimizer.step(loss)


def _allowed_bearings(examples: Sequence[Example]) -> Tensor:
    """[P, bearings]. A set that does not mark reports has them among its "neither"."""
    allowed = torch.eye(len(BEARINGS), dtype=torch.bool)
    allowed = allowed[[BEARINGS.index(example.bearing) for example in examples]]
    allowed[:, NEITHER] |= torch.tensor([own.source == sets.ONE_BY_ONE for own in examples])
    marking = {example.source for example in examples if example.bearing == "reports"}
    unmarked = torch.tensor([example.source not in marking for example in examples])
    allowed[:, REPORTS] |= allowed[:, NEITHER] & unmarked
    return allowed


def _weights(examples: Sequence[Example]) -> Tensor:
    """Within a set, a rare class counts for more. Their mean is 1."""
    in_class = Counter((example.source, example.label) for example in examples)
    in_set = Counter(example.source for example in examples)
    totals: dict[str, float] = dict.fromkeys(in_set, 0.0)
    for (source, _), count in in_class.items():
        totals[source] += count ** (1 - TRAINING.class_balance)
    weights = torch.tensor(
        [
            in_class[example.source, example.label] ** -TRAINING.class_balance
            * (in_set[example.source] / totals[example.source])
            * SET_WEIGHTS.get(example.source, 1)
            for example in examples
        ]
    )
    return weights / weights.mean()
