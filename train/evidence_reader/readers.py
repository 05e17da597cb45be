"""Evidence readers, fitted on all of the examples or on a part of them."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property

import torch
from scipy.optimize import minimize_scalar
from torch import Tensor

from rumorcore.backends.bases import Bases
from rumorcore.core.fields import CLAIM_LABELS
from rumorcore.models.evidence.extract import Extract
from rumorcore.models.evidence.featurizer import PassageBatch, PassageFeaturizer
from rumorcore.models.evidence.head import PassageHead
from rumorcore.models.evidence.network import EvidenceReader, EvidenceReaderSettings, base_for
from rumorcore.models.evidence.protocol import REPORTS
from rumorcore.models.evidence.reader import TrainedReader
from rumorcore.models.shared.network import Shape
from train.evidence_reader import sets
from train.evidence_reader.examples import Example, written_examples
from train.evidence_reader.fitting import TRAINING, fit_head, weights_of
from train.evidence_reader.selector import fit_selector

Choice = Callable[[Example], bool]
SETTINGS = EvidenceReaderSettings()


class HeadTrainer:
    """Heads for one backbone. Each is calibrated on real sets as heads without them read them."""

    def __init__(self, examples: Sequence[Example], reader: TrainedReader, base: str) -> None:
        self.examples = examples
        wholes = [Extract.whole(example.passage) for example in examples]
        extracts = reader.featurizer(wholes, reader.encoder(base))
        pairs = reader.featurizer.collate(extracts)
        self.batch = PassageBatch.of(pairs, reader.backbone(base).read(pairs))
        self.deciding = torch.tensor(
            [
                example.decides(sentence.quote)
                for example, extract in zip(examples, extracts, strict=True)
                for sentence in extract.sentences
            ]
        )

    def without_fold(self, fold: int) -> PassageHead:
        def chosen(example: Example) -> bool:
            return example.fold != fold

        return self._calibrated(self._fit(chosen), chosen)

    def without_family(self, family: str) -> PassageHead:
        if family not in self._family_heads:
            return self.on_everything
        return self._calibrated(self._family_heads[family], _outside(family))

    @cached_property
    def on_everything(self) -> PassageHead:
        return self._calibrated(self._fit(lambda _: True), lambda _: True)

    def _fit(self, chosen: Choice) -> PassageHead:
        mask = self._mask(chosen)
        examples, deciding = (
            list(filter(chosen, self.examples)),
            self.deciding[mask[self.batch.passage]],
        )
        return fit_head(examples, self.batch.only(mask), deciding, SETTINGS.hidden)

    def _mask(self, chosen: Choice) -> Tensor:
        return torch.tensor([chosen(example) for example in self.examples])

    @cached_property
    def _family_heads(self) -> dict[str, PassageHead]:
        families = {example.family for example in self.examples if example.source in sets.SCORED}
        return {family: self._fit(_outside(family)) for family in sorted(families)}

    @cached_property
    def _left_out_logits(self) -> Tensor:
        logits = torch.full((len(self.examples), 4), torch.nan)
        for family, head in self._family_heads.items():
            rows = ~self._mask(_outside(family))
            logits[rows] = head(self.batch.only(rows))[0]
        return logits

    def _calibrated(self, head: PassageHead, chosen: Choice) -> PassageHead:
        """A copy whose logits are scaled to fit the chosen real examples. All sets count alike."""

        def counts(example: Example) -> bool:
            return chosen(example) and example.source in sets.SCORED

        logits, examples = (
            self._left_out_logits[self._mask(counts)],
            list(filter(counts, self.examples)),
        )
        truth = [CLAIM_LABELS.index(example.label) for example in examples]
        weights = weights_of(examples, TRAINING._replace(set_balance=1, class_balance=0))

        def loss(scale: float) -> float:
            four = (scale * logits).log_softmax(1)
            three = torch.cat([four[:, :REPORTS], four[:, REPORTS:].logsumexp(1, True)], dim=1)
            return float(-weights @ three[range(len(truth)), truth])

        scale = minimize_scalar(loss, bounds=(0.2, 4), method="bounded").x
        scaled = deepcopy(head)
        for parameter in (*scaled.output.parameters(), scaled.direct.weight):
            parameter.mul_(scale)
        return scaled


class ReaderTrainer:
    def __init__(self, examples: Sequence[Example], bases: Bases) -> None:
        selectors = {
            encoder.name: fit_selector(_for(base, written_examples()), bases.encoder(encoder))
            for base, encoder in SETTINGS.encoders.items()
        }
        network = _network({base: PassageHead(1, 1) for base in SETTINGS.bases})
        self._untrained = TrainedReader(network, PassageFeaturizer(selectors), bases)
        self.heads = {
            base: HeadTrainer(_for(base, examples), self._untrained, base)
            for base in SETTINGS.bases
        }

    def without_fold(self, fold: int) -> TrainedReader:
        return self._reader(lambda own: own.without_fold(fold))

    def without_family(self, family: str) -> TrainedReader:
        return self._reader(lambda own: own.without_family(family))

    def on_everything(self) -> TrainedReader:
        return self._reader(lambda own: own.on_everything)

    def _reader(self, fit: Callable[[HeadTrainer], PassageHead]) -> TrainedReader:
        network = _network({base: fit(trainer) for base, trainer in self.heads.items()})
        return replace(self._untrained, network=network.to(self._untrained.bases.device))


def _for(base: str, examples: Sequence[Example]) -> list[Example]:
    return [example for example in examples if base_for(example.language) == base]


def _outside(family: str) -> Choice:
    return lambda example: example.family != family


def _network(heads: dict[str, PassageHead]) -> EvidenceReader:
    sizes = {base: head.width for base, head in heads.items()}
    network = EvidenceReader(Shape(labels=list(CLAIM_LABELS), sizes=sizes), SETTINGS)
    network.heads.update(deepcopy(heads))
    return network
