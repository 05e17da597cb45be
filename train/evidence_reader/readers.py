"""Evidence readers, fitted on all of the examples or on a part of them."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import cached_property

import torch
from scipy.optimize import minimize_scalar
from torch import Tensor

from rumorcore.backends.bases import Bases
from rumorcore.core.fields import CLAIM_LABELS
from rumorcore.models.evidence.featurizer import PassageBatch
from rumorcore.models.evidence.head import REPORTS, PassageHead
from rumorcore.models.evidence.network import (
    ENGLISH,
    MULTILINGUAL,
    EvidenceReader,
    EvidenceReaderSettings,
)
from rumorcore.models.shared.network import Shape
from train.evidence_reader.examples import (
    FOLDS,
    MULTILINGUAL_SETS,
    ONE_BY_ONE,
    WRITTEN_OTHER,
    Example,
)
from train.evidence_reader.fitting import fit_head

Choice = Callable[[Example], bool]
SETTINGS = EvidenceReaderSettings()


class HeadTrainer:
    """Heads for one base. None is calibrated on the passages that it is scored on."""

    def __init__(self, examples: Sequence[Example], bases: Bases, base: str) -> None:
        self._examples = examples
        model = bases.pair_model(SETTINGS.bases[base])
        self._batch = PassageBatch.read([example.passage for example in examples], model)
        self._folds = torch.tensor([example.fold for example in examples])

    def without_fold(self, fold: int) -> PassageHead:
        return self._calibrated(self._fold_heads[fold], _outside(fold))

    def without_family(self, family: str) -> PassageHead:
        def chosen(example: Example) -> bool:
            return example.family != family

        if all(map(chosen, self._examples)):
            return self.on_everything
        return self._calibrated(self._fit(chosen), chosen)

    @cached_property
    def on_everything(self) -> PassageHead:
        return self._calibrated(self._fit(lambda _: True), lambda _: True)

    def _fit(self, chosen: Choice) -> PassageHead:
        examples = list(filter(chosen, self._examples))
        return fit_head(examples, self._batch.only(self._mask(chosen)), SETTINGS.hidden)

    def _mask(self, chosen: Choice) -> Tensor:
        return torch.tensor([chosen(example) for example in self._examples])

    @cached_property
    def _fold_heads(self) -> list[PassageHead]:
        return [self._fit(_outside(fold)) for fold in range(FOLDS)]

    @cached_property
    def _held_out_logits(self) -> Tensor:
        folds = [self._folds == fold for fold in range(FOLDS)]
        logits = [
            head(self._batch.only(rows)).logits
            for head, rows in zip(self._fold_heads, folds, strict=True)
        ]
        return torch.cat(logits)[torch.cat([rows.nonzero()[:, 0] for rows in folds]).argsort()]

    def _calibrated(self, head: PassageHead, chosen: Choice) -> PassageHead:
        """A copy whose logits are scaled to fit the held-out logits of the chosen examples."""
        rows = self._mask(lambda example: chosen(example) and example.source != ONE_BY_ONE)
        logits = self._held_out_logits[rows]
        truth = torch.tensor([CLAIM_LABELS.index(example.label) for example in self._examples])[
            rows
        ]

        def loss(scale: float) -> float:
            four = (scale * logits).log_softmax(1)
            three = torch.cat([four[:, :REPORTS], four[:, REPORTS:].logsumexp(1, True)], dim=1)
            return float(torch.nn.functional.nll_loss(three, truth))

        scale = minimize_scalar(loss, bounds=(0.25, 4), method="bounded").x
        scaled = deepcopy(head)
        scaled.sharpness.fill_(scale)
        return scaled


class ReaderTrainer:
    def __init__(self, examples: Sequence[Example], bases: Bases) -> None:
        english = [
            example for example in examples if example.teaches and example.source != WRITTEN_OTHER
        ]
        multilingual = [example for example in examples if example.source in MULTILINGUAL_SETS]
        self._trainers = {
            ENGLISH: HeadTrainer(english, bases, ENGLISH),
            MULTILINGUAL: HeadTrainer(multilingual, bases, MULTILINGUAL),
        }

    def without_fold(self, fold: int) -> EvidenceReader:
        return _reader({base: own.without_fold(fold) for base, own in self._trainers.items()})

    def without_family(self, family: str) -> EvidenceReader:
        return _reader({base: own.without_family(family) for base, own in self._trainers.items()})

    def on_everything(self) -> EvidenceReader:
        return _reader({base: own.on_everything for base, own in self._trainers.items()})


def _outside(fold: int) -> Choice:
    return lambda example: example.fold != fold


def _reader(heads: dict[str, PassageHead]) -> EvidenceReader:
    sizes = {base: head.width for base, head in heads.items()}
    reader = EvidenceReader(Shape(labels=list(CLAIM_LABELS), sizes=sizes), SETTINGS)
    reader.heads.update(heads)
    return reader
