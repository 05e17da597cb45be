"""Reading passages with a backbone on this computer: through a trained head, or without one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from rumorcore.backends.bases import Bases
from rumorcore.backends.encoder import Encoder
from rumorcore.backends.pair_model import PairModel
from rumorcore.backends.transformer import Pretrained, Progress
from rumorcore.core import Notice
from rumorcore.models.evidence.extract import Extract
from rumorcore.models.evidence.featurizer import PassageBatch, PassageFeaturizer
from rumorcore.models.evidence.network import ENGLISH, EvidenceReader, base_for
from rumorcore.models.evidence.protocol import (
    BEARINGS,
    NEITHER,
    REFUTES,
    SUPPORTS,
    Accuracy,
    Passage,
    Reading,
)
from rumorcore.models.evidence.sentences import closeness_of

_UNCALIBRATED = Notice(
    code="uncalibrated",
    message="This inference model's probabilities are not calibrated: read them as a ranking.",
)


@dataclass(frozen=True)
class TrainedReader:
    """Each backbone loads when a passage first needs it, and no extract is read twice."""

    network: EvidenceReader
    featurizer: PassageFeaturizer
    bases: Bases
    version: str = ""
    accuracy: Accuracy | None = None
    notice: Notice | None = None

    def load(self) -> None:
        self.backbone(ENGLISH).load()

    def backbone(self, base: str) -> PairModel:
        return self.bases.pair_model(self.network.settings.bases[base])

    def encoder(self, base: str) -> Encoder:
        return self.bases.encoder(self.network.settings.encoders[base])

    def read(self, passages: Sequence[Passage], progress: Progress | None = None) -> list[Reading]:
        wholes = [Extract.whole(passage) for passage in passages]
        readings: dict[int, Reading] = {}
        for base in self.network.heads:
            if places := [at for at, own in enumerate(wholes) if base_for(own.language) == base]:
                read = self._read([wholes[at] for at in places], base, progress)
                readings |= zip(places, read, strict=True)
        return [readings[at] for at in range(len(passages))]

    def _read(
        self, wholes: Sequence[Extract], base: str, progress: Progress | None
    ) -> Iterator[Reading]:
        extracts, backbone = self.featurizer(wholes, self.encoder(base)), self.backbone(base)
        pairs = self.featurizer.collate(extracts)
        states = backbone.read(pairs, progress)
        logits, scores = self._outputs(PassageBatch.of(pairs, states), base)
        probabilities = logits.double().softmax(1).numpy()
        pointers = scores.split([len(pair.parts) for pair in pairs])
        for at, (whole, extract) in enumerate(zip(wholes, extracts, strict=True)):
            closest = extract.sentences[int(np.argmax(closeness_of(whole.claim, extract.texts)))]
            reading = Reading(
                probabilities=probabilities[at],
                sentence=closest.quote,
                accuracy=self.accuracy,
                language=whole.language,
                share_read=extract.share_read * backbone.share_read(pairs[at], states[at]),
                notice=self.notice,
            )
            if reading.takes_side:
                deciding = extract.sentences[int(pointers[at].argmax())]
                reading = replace(reading, sentence=whole.quoted(deciding))
            yield reading

    def _outputs(self, batch: PassageBatch, base: str) -> tuple[Tensor, Tensor]:
        """Each passage's logits, and each sentence's score as the deciding one."""
        with torch.inference_mode():
            logits, scores = self.network.heads[base](batch.to(self.bases.device))
        return logits.cpu(), scores.cpu()


@dataclass(frozen=True, kw_only=True)
class InferenceReader(TrainedReader):
    """Any inference model's own three outputs, on the extracts that the trained reader chooses."""

    model: Pretrained
    notice: Notice | None = _UNCALIBRATED

    def backbone(self, base: str) -> PairModel:
        return self.bases.pair_model(self.model)

    def _outputs(self, batch: PassageBatch, base: str) -> tuple[Tensor, Tensor]:
        logits = torch.full((len(batch.inference), len(BEARINGS)), -torch.inf)
        logits[:, [SUPPORTS, REFUTES, NEITHER]] = batch.inference
        return logits, batch.closeness
