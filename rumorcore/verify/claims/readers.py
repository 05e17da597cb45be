"""The readers of passages that a checkpoint, an inference model or a language model gives."""

from typing import cast

from rumorcore.backends.transformer import Pretrained
from rumorcore.models.checkpoints.model_cache import LoadedModel
from rumorcore.models.evidence.featurizer import PassageFeaturizer
from rumorcore.models.evidence.network import EvidenceReader
from rumorcore.models.evidence.protocol import Accuracy
from rumorcore.models.evidence.reader import InferenceReader, TrainedReader

BUILT_IN = "nli"


def reader_of(member: LoadedModel, inference_model: Pretrained | None = None) -> TrainedReader:
    """A checkpoint's reader, or another inference model in the place of its heads."""
    checkpoint, config = member.checkpoint, member.checkpoint.config
    network = cast(EvidenceReader, checkpoint.network)
    parts = network, cast(PassageFeaturizer, checkpoint.featurizer), member.bases
    if inference_model:
        return InferenceReader(*parts, str(inference_model), model=inference_model)
    accuracy = Accuracy(config.records, config.record, config.languages)
    return TrainedReader(*parts, checkpoint.digest, accuracy)
