"""Measures the stance reader, and ships one that was trained on every labelled reply."""

import numpy as np

from rumorcore.models.checkpoints.config import Config, Credit
from rumorcore.models.checkpoints.store import STANCE_READER, Checkpoint
from rumorcore.models.stance import STANCES
from rumorcore.training.calibrate import measure_record
from rumorcore.training.corpora.catalog import CORPORA
from rumorcore.training.provenance import versions
from train.common import write_result
from train.corpora import ENGLISH
from train.shipping import ship
from train.stance_reader import data
from train.stance_reader.fit import SETTINGS
from train.stance_reader.measure import held_out, labelled_replies, scores_by_set, whole_reader

METHOD = (
    "Scores are pooled over five folds of held-out stories, on which the settings were also "
    "chosen. The German, Russian and kept-out replies trained and chose nothing. "
    "The weights here were trained on all the folds."
)
_OURS = "As rumorcore's"
_CREDITS = {
    data.RUMOUREVAL: (CORPORA["rumoureval"].credit, CORPORA["rumoureval"].licence),
    data.BELIEF: (CORPORA["belief"].credit, CORPORA["belief"].licence),
    data.REAL: (f"Replies in {', '.join(ENGLISH)}, with model-labelled stances", _OURS),
    data.IN_CONTEXT: ("Tweets and Reddit comments, model-labelled in their conversations", _OURS),
    data.CHINESE: ("Weibo reposts, model-labelled in their conversations", _OURS),
    data.WRITTEN: ("Invented threads in English, model-written and model-labelled", _OURS),
    data.WRITTEN_OTHER: ("The same, in other languages", _OURS),
}


def main() -> None:
    reader, found = whole_reader(), labelled_replies(held_out())
    scores, quick = (scores_by_set(found, rows) for rows in (found.probabilities, found.quick))
    real = np.isin(found.sources, [data.RUMOUREVAL, data.REAL, data.IN_CONTEXT])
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
        platforms=["reddit", "twitter", "weibo"],
        data=credits,
        method=METHOD,
        scores=scores,
        baseline_scores=quick,
        versions=versions(),
        files={},
    )
    ship(Checkpoint(config, reader.network, reader.quick_pass))
    digests = {credit.name: credit.sha256 for credit in credits}
    result = {"titles": data.TITLES, "scores": scores, "quick_pass": quick, "data": digests}
    write_result("stance", result | {"versions": versions()})
