"""The fitted reader with its records and credits, as a checkpoint."""

import hashlib
from collections import Counter
from collections.abc import Sequence

import numpy as np

from rumorcore.core.fields import CLAIM_LABELS
from rumorcore.models.checkpoints.calibration import Blend
from rumorcore.models.checkpoints.config import Config, Credit
from rumorcore.models.checkpoints.store import Checkpoint
from rumorcore.models.evidence.featurizer import PassageFeaturizer
from rumorcore.models.evidence.network import ENGLISH, EvidenceReader
from rumorcore.training import metrics
from rumorcore.training.provenance import versions
from train.common import corpus
from train.evidence_reader.examples import SHARES, WRITTEN, WRITTEN_ENGLISH, WRITTEN_OTHER, Example
from train.evidence_reader.fitting import TRAINING
from train.evidence_reader.outcomes import Outcome, by_source, probabilities_of, targets_of
from train.evidence_reader.records import overall_record, records_of

_METHOD = (
    "Five folds, held out by claim, scored on the verdict that users see. The sets named "
    "written are model-written and model-labelled, and the others are real."
)
_FEWEST_IN_A_LANGUAGE = 30


def as_checkpoint(reader: EvidenceReader, held_out: Sequence[Outcome]) -> Checkpoint:
    sets = by_source(held_out)
    trained_on = {name: sets[name] for name in (*SHARES, WRITTEN_ENGLISH, WRITTEN_OTHER)}
    examples = [outcome.example for outcomes in trained_on.values() for outcome in outcomes]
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
        record=overall_record(held_out),
        records=records_of(held_out),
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
            for name, outcomes in trained_on.items()
        },
        baseline_scores={},
        versions=versions(),
        files={},
    )
    return Checkpoint(config, reader, PassageFeaturizer())


def _credits(examples: Sequence[Example]) -> list[Credit]:
    counts = Counter(example.source for example in examples)
    real = [
        Credit(
            name=name, cases=counts[name], credit=own.credit, licence=own.licence, sha256=own.digest
        )
        for name in SHARES
        for own in [corpus(name)]
    ]
    content = b"".join(path.read_bytes() for path in sorted(WRITTEN.glob("*.jsonl")))
    written = Credit(
        name="written",
        cases=counts[WRITTEN_ENGLISH] + counts[WRITTEN_OTHER],
        credit="Model-written and model-labelled for rumorcore",
        licence="As rumorcore",
        sha256=hashlib.sha256(content).hexdigest(),
    )
    return [*real, written]
