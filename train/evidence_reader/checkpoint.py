"""The fitted reader with its records and credits, as a checkpoint."""

import hashlib
from collections import Counter
from collections.abc import Sequence

import numpy as np

from rumorcore.core.fields import CLAIM_LABELS
from rumorcore.models.checkpoints.calibration import Blend
from rumorcore.models.checkpoints.config import Config, Credit
from rumorcore.models.checkpoints.store import Checkpoint
from rumorcore.models.evidence.network import ENGLISH
from rumorcore.models.evidence.reader import TrainedReader
from rumorcore.training import metrics
from rumorcore.training.provenance import versions
from train.common import corpus
from train.evidence_reader.examples import WRITTEN, Example
from train.evidence_reader.fitting import TRAINING
from train.evidence_reader.outcomes import Outcome, by_source, probabilities_of, targets_of
from train.evidence_reader.records import overall_record, records_of
from train.evidence_reader.sets import REAL, WRITTEN_WEIGHTS

_METHOD = (
    "Each real set was read by a reader that trained on nothing from its source, and is scored on "
    "the verdict that users see."
)
_FEWEST_IN_A_LANGUAGE = 30


def as_checkpoint(
    trained: TrainedReader, examples: Sequence[Example], left_out: Sequence[Outcome]
) -> Checkpoint:
    reader = trained.network
    languages = Counter(example.language for example in examples)
    config = Config(
        model="nli",
        shape=reader.shape,
        recipe={
            "features": {"text": "inference states"},
            "network": reader.settings.model_dump(),
            "training": TRAINING._asdict(),
        },
        encoder=reader.settings.bases[ENGLISH],
        # Each head holds its own calibration.
        calibration=Blend(class_weights=[1], class_bias=[0] * len(CLAIM_LABELS), rumor_weights=[1]),
        record=overall_record(left_out),
        records=records_of(left_out),
        languages=[code for code, n in languages.most_common() if n >= _FEWEST_IN_A_LANGUAGE],
        platforms=[],
        data=_credits(examples),
        method=_METHOD,
        scores={
            name: metrics.score(
                targets_of(outcomes),
                probabilities_of(outcomes),
                CLAIM_LABELS,
                np.array([outcome.example.group for outcome in outcomes]),
            )
            for name, outcomes in by_source(left_out).items()
        },
        baseline_scores={},
        versions=versions(),
        files={},
    )
    return Checkpoint(config, reader, trained.featurizer)


def _credits(examples: Sequence[Example]) -> list[Credit]:
    counts = Counter(example.source for example in examples)
    real = [
        Credit(
            name=name, cases=counts[name], credit=own.credit, licence=own.licence, sha256=own.digest
        )
        for name in REAL
        for own in [corpus(name)]
    ]
    content = b"".join(path.read_bytes() for path in sorted(WRITTEN.rglob("*.jsonl")))
    written = Credit(
        name="written",
        cases=sum(counts[name] for name in WRITTEN_WEIGHTS),
        credit="Model-written and model-labelled for rumorcore",
        licence="As rumorcore",
        sha256=hashlib.sha256(content).hexdigest(),
    )
    return [*real, written]
