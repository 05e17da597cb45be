"""Choosing what reads the evidence, and measuring or asking the user's own language model."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rumorcore.backends.cache import Cache
from rumorcore.core import Case, Prediction
from rumorcore.core.outputs import write_file
from rumorcore.core.review import SeparateClaim
from rumorcore.core.settings import Settings
from rumorcore.core.text.language import language_unless
from rumorcore.models.checkpoints.record import FEWEST_CASES, Band, TrackRecord
from rumorcore.models.evidence.language_model import FELL_BACK, Measured
from rumorcore.verify.claims.rewording import reworded
from rumorcore.verify.predictor import Predictor

CONCLUSIVE_FROM = 0.92


def predictor_of(
    settings: Settings, models: Sequence[str] | None = None, cache: Cache | None = None
) -> Predictor:
    return Predictor(
        models,
        device=settings.device,
        nli_model=settings.nli_model,
        reader=settings.reader,
        reader_model=settings.reader_model,
        cache=cache,
    )


def reword(predictor: Predictor, message: str) -> list[SeparateClaim]:
    (reader,) = predictor.language_models.values()
    return reworded(reader.chat, message)


def keep_record(
    predictor: Predictor, claims: Sequence[Case], predictions: Sequence[Prediction]
) -> Path:
    """Store how often the language model's verdicts were right, in place of any earlier record.

    Only verdicts that it made alone count: none with a failure, a rating or a correction.
    """
    (reader,) = predictor.language_models.values()
    own = [
        (claim, prediction.label)
        for claim, prediction in zip(claims, predictions, strict=True)
        if all(notice.code != FELL_BACK for notice in prediction.warnings)
        if all(found.basis in ("reading", "joined") for found in prediction.passages or ())
    ]
    said = Counter(label for _, label in own)
    right = Counter(label for claim, label in own if label == claim.label)
    enough = [label for label, count in said.items() if count >= FEWEST_CASES]
    record = TrackRecord(
        where="on the claims that this language model was evaluated on",
        bands={label: [Band(floor=0, cases=said[label], right=right[label])] for label in enough},
        # The reader gives a verdict its label's share of right answers as its probability.
        thresholds=dict.fromkeys(enough, CONCLUSIVE_FROM),
    )
    codes = Counter(language_unless(["en"], claim.text) or "en" for claim, _ in own)
    languages = [code for code, count in codes.items() if count >= FEWEST_CASES]
    reader.record_file.parent.mkdir(parents=True, exist_ok=True)
    content = Measured(record=record, languages=languages).model_dump_json(indent=1)
    write_file(reader.record_file, content, overwrite=True)
    return reader.record_file
