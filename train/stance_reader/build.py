"""Measures the stance reader, and ships one that was trained on every labelled reply."""

import numpy as np

from rumorcore.models.checkpoints.config import Config, Credit
from rumorcore.models.checkpoints.store import STANCE_READER, Checkpoint
from rumorcore.models.stance.linear_head import STANCES
from rumorcore.training.calibrate import measure_record
from rumorcore.training.corpora.catalog import CORPORA
from rumorcore.training.provenance import versions
from train.common import write_result
from train.shipping import ship
from train.stance_reader import data
from train.stance_reader.fit import SETTINGS, fit
from train.stance_reader.measure import held_out, scores_by_set

METHOD = (
    "Scores are pooled over five folds of held-out stories, on which the settings were also "
    "chosen. The German replies trained nothing. The weights here were trained on all the folds."
)
_OURS = "As rumorcore's"
_CREDITS = {
    data.RUMOUREVAL: (CORPORA["rumoureval"].credit, CORPORA["rumoureval"].licence),
    data.REAL: (f"Replies in {', '.join(data.CORPORA)}, with model-labelled stances", _OURS),
    data.WRITTEN: ("Invented threads in English, model-written and model-labelled", _OURS),
    data.WRITTEN_OTHER: ("The same, in other languages", _OURS),
}


def main() -> None:
    reader = fit()
    found = held_out(reader)
    scores, quick = (scores_by_set(found, rows) for rows in (found.probabilities, found.quick))
    real = np.isin(found.sources, [data.RUMOUREVAL, data.REAL])
    where = "on real replies to new stories"
    credits = [
        Credit(
            name=name,
            cases=scores[name]["cases"],
            credit=credit,
            licence=licence,
            sha256=data.digest(name),
        )
        for name, (credit, licence) in _CREDITS.items()
    ]
    config = Config(
        model=STANCE_READER,
        shape=reader.network.shape,
        recipe={"features": {"text": "embedding"}, "network": SETTINGS.model_dump()},
        encoder=reader.encoder.source,
        calibration=reader.blend,
        record=measure_record(found.probabilities[real], found.targets[real], STANCES, where, {}),
        languages=data.languages(),
        platforms=["reddit", "twitter"],
        data=credits,
        method=METHOD,
        scores=scores,
        baseline_scores=quick,
        versions=versions(),
        files={},
    )
    ship(Checkpoint(config, reader.network, reader.quick_pass))
    digests = {credit.name: credit.sha256 for credit in credits}
    write_result(
        "stance", {"scores": scores, "quick_pass": quick, "data": digests, "versions": versions()}
    )
