"""Fits a head to the frozen states of labelled passages."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch_geometric.utils import scatter, softmax

from rumorcore.backends.onednn import has_bfloat16
from rumorcore.models.evidence.featurizer import PassageBatch
from rumorcore.models.evidence.head import PassageHead
from rumorcore.models.evidence.protocol import BEARINGS, NEITHER, REFUTES, REPORTS, SUPPORTS
from train.evidence_reader import sets
from train.evidence_reader.examples import Example


class Training(NamedTuple):
    seed: int = 0
    epochs: int = 7
    batch: int = 256
    learning_rate: float = 7e-4
    weight_decay: float = 0.1
    input_dropout: float = 0.8
    pointer_penalty: float = 0.01
    inference_weight: float = 0.6
    """Where the direct path from the backbone's own outputs starts."""
    class_balance: float = 0.75
    """At 1 every class of a set weighs the same in all; at 0 every passage does."""
    set_balance: float = 0.5
    """At 1 every set weighs the same in all; at 0 every passage does."""


TRAINING = Training()
_WARM_UP_STEPS = 20


def fit_head(
    examples: Sequence[Example],
    batch: PassageBatch,
    deciding: Tensor,
    hidden: int,
    training: Training = TRAINING,
) -> PassageHead:
    """First the pointer, on the sentences marked as `deciding` [S], and then the rest."""
    torch.manual_seed(training.seed)
    head = PassageHead(batch.wholes.shape[1] // 6, hidden)
    with torch.no_grad():
        for layer in (head.pointer, head.output, head.direct):
            layer.weight.zero_()
        head.direct.weight[[SUPPORTS, REFUTES, REPORTS, NEITHER], [0, 1, 2, 2]] = (
            training.inference_weight
        )
    _fit_pointer(head, batch, deciding, training)
    with torch.no_grad():
        rows = head.scale_rows.fit(head.rows(batch)[0])
    fit_classifier(head, examples, rows, batch.inference, training)
    return head.eval().requires_grad_(False)


def fit_classifier(
    head: PassageHead,
    examples: Sequence[Example],
    rows: Tensor,
    inference: Tensor,
    training: Training,
) -> None:
    allowed, weights = _allowed_bearings(examples), weights_of(examples, training)
    steps = [
        chosen
        for _ in range(training.epochs)
        for chosen in torch.randperm(len(examples)).split(training.batch)
    ]
    speeds = ((head.hidden, 1), (head.output, 5), (head.direct, 1))
    optimizer = torch.optim.AdamW(
        [{"params": part.parameters(), "lr": n * training.learning_rate} for part, n in speeds],
        weight_decay=training.weight_decay,
        fused=True,
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / _WARM_UP_STEPS, 1 - step / len(steps))
    )
    rows = rows.bfloat16() if has_bfloat16() else rows
    for chosen in steps:
        # One mask for the whole batch is far cheaper than one a row.
        kept = torch.nn.functional.dropout(torch.ones_like(rows[0]), training.input_dropout)
        with torch.autocast("cpu", enabled=has_bfloat16()):
            logits = head.classify(rows[chosen] * kept, inference[chosen])
        right = logits.float().log_softmax(1).masked_fill(~allowed[chosen], -torch.inf).logsumexp(1)
        optimizer.zero_grad()
        (-weights[chosen] * right).mean().backward()
        optimizer.step()
        schedule.step()


def _fit_pointer(
    head: PassageHead, batch: PassageBatch, deciding: Tensor, training: Training
) -> None:
    marks = scatter(deciding.float(), batch.passage)
    has_choice = ((marks > 0) & (marks < batch.passage.bincount()))[batch.passage]
    rows = head.scale_sentences.fit(batch.sentences[has_choice])
    deciding, passage = deciding[has_choice], batch.passage[has_choice]
    passage = passage.unique(return_inverse=True)[1]
    optimizer = torch.optim.LBFGS(
        head.pointer.parameters(), max_iter=40, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimizer.zero_grad()
        found = scatter(softmax(head.pointer(rows)[:, 0], passage) * deciding, passage)
        penalty = training.pointer_penalty * head.pointer.weight.square().sum()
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


def weights_of(examples: Sequence[Example], training: Training) -> Tensor:
    """A passage of a small set, or of a class that is rare in its set, counts for more."""
    in_class = Counter((example.source, example.label) for example in examples)
    in_set = Counter(example.source for example in examples)
    totals: dict[str, float] = dict.fromkeys(in_set, 0.0)
    for (source, _), count in in_class.items():
        totals[source] += count ** (1 - training.class_balance)
    weights = torch.tensor(
        [
            in_class[example.source, example.label] ** -training.class_balance
            * (in_set[example.source] ** (1 - training.set_balance) / totals[example.source])
            * sets.WRITTEN_WEIGHTS.get(example.source, 1)
            for example in examples
        ]
    )
    return weights / weights.mean()
