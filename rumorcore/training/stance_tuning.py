"""Tunes the stance reader on a user's own labelled replies."""

import copy
import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from scipy.sparse import csr_array
from sklearn.model_selection import GroupKFold
from torch import Tensor

from rumorcore.backends.bases import Bases
from rumorcore.backends.transformer import Progress
from rumorcore.core.errors import InputError
from rumorcore.models.checkpoints.config import Credit
from rumorcore.models.checkpoints.model_cache import LoadedModel
from rumorcore.models.checkpoints.store import Checkpoint, save
from rumorcore.models.stance import STANCES
from rumorcore.models.stance.head import ConversationHead
from rumorcore.models.stance.network import ReplyBatch, pair_of
from rumorcore.models.stance.quick_pass import quick_features
from rumorcore.models.stance.reading import StanceReading
from rumorcore.models.threads.encoded_posts import is_in_english
from rumorcore.training import comparison
from rumorcore.training.calibrate import measure_record
from rumorcore.training.labelled_replies import LabelledThread, ReplyExamples
from rumorcore.training.provenance import versions
from rumorcore.training.stance import BALANCE, BATCH_SIZE, Schedule, fit_head
from rumorcore.training.train import Trained

FEWEST_LABELS = 20
_FOLDS, _EPOCHS, _FEWEST_STEPS = 4, 10, 40
_STEP_SIZE = 0.15  # the most that one step moves a unit of a head's first layer


def tune_reader(
    threads: Sequence[LabelledThread],
    start: Checkpoint,
    out: Path,
    bases: Bases,
    *,
    epochs: int | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Trained:
    """Score the tuning on folds of held-out stories, then tune on every label and save."""
    given = [stance for thread in threads for stance in thread.stances.values()]
    if len(given) < FEWEST_LABELS or len(set(given)) < 2:
        raise InputError(
            f"{len(given):,} labelled replies with {len(set(given))} stance(s) are too few: tuning "
            f"needs {FEWEST_LABELS}, and two stances. Mark stances in the cases' reviews, or give "
            "--labels a table with the columns thread, post and stance."
        )
    torch.manual_seed(seed or 0)
    start.network.to(bases.device)
    reader = StanceReading.of(LoadedModel("start", start, bases))
    examples = ReplyExamples([thread.pruned() for thread in threads], reader.encoder, progress)
    tuner = _Tuner(reader, examples, epochs or _EPOCHS, progress)
    rows = np.flatnonzero(examples.is_labelled)
    stories, truth = examples.stories[rows], examples.targets[rows]

    by_story = len(set(stories.tolist())) > 1
    groups = stories if by_story else rows
    before, after = tuner.probabilities(reader)[rows], np.zeros((len(rows), len(STANCES)))
    folds = GroupKFold(min(_FOLDS, len(set(groups.tolist()))))
    for kept, scored in folds.split(rows, groups=groups):
        after[scored] = tuner.probabilities(tuner.tuned(rows[kept]))[rows[scored]]
    probabilities = {comparison.STARTING: before, comparison.NEW: after}
    compared = comparison.compare(truth, stories, STANCES, probabilities, seen=False)

    tuned, name = tuner.tuned(rows), threads[0].source
    labelled = [(examples.posts.texts[at], int(examples.targets[at])) for at in rows]
    credit = Credit(
        name=name,
        cases=len(rows),
        credit="Supplied by whoever tuned this reader",
        licence="Not stated",
        sha256=hashlib.sha256(json.dumps(labelled).encode()).hexdigest(),
    )
    where = "on held-out stories" if by_story else "on held-out replies to the same story"
    changes = {
        "record": measure_record(after, truth, STANCES, f"{where} from {name}", {}),
        "data": [*start.config.data, credit],
        "method": f"Tuned on {name}, and scored {where}. These weights were then tuned on all.",
        "scores": {name: compared.scores[comparison.NEW]},
        "baseline_scores": {},
        "versions": versions(),
    }
    checkpoint = Checkpoint(
        start.config.model_copy(update=changes), tuned.network, tuned.quick_pass
    )
    save(checkpoint, out.resolve(), overwrite)
    return Trained(checkpoint, compared)


class _Tuner:
    """Holds the labelled replies' features, which every fold shares."""

    def __init__(
        self, start: StanceReading, examples: ReplyExamples, epochs: int, progress: Progress | None
    ) -> None:
        self.start, self.examples, self.epochs = start, examples, epochs
        posts, threads = examples.posts, [thread.cascade for thread in examples.threads]
        english = np.repeat([*map(is_in_english, threads)], np.diff(posts.ends, prepend=0))
        has_words = examples.is_labelled & np.array([*map(bool, posts.texts)])
        self.close: dict[bool, tuple[np.ndarray, Tensor]] = {}
        for in_english in set(english[has_words].tolist()):
            rows = np.flatnonzero(has_words & (english == in_english))
            base = start.bases.pair_model(start.network.base(in_english))
            states = base.read([pair_of(examples.replies[at]) for at in rows], progress)
            self.close[in_english] = rows, ReplyBatch.of(states, posts, rows, in_english).features

    def probabilities(self, reader: StanceReading) -> np.ndarray:
        return np.vstack(reader.read([thread.cascade for thread in self.examples.threads]))

    def tuned(self, rows: np.ndarray) -> StanceReading:
        posts = self.examples.posts
        network, quick = copy.deepcopy((self.start.network, self.start.quick_pass))
        bags = quick.vocabulary.transform(posts.texts[at] for at in rows)
        self._tune(quick.head, rows, torch.from_numpy(quick_features(posts)[rows]), bags)
        for in_english, (own, features) in self.close.items():
            if (kept := np.isin(own, rows)).any():
                self._tune(
                    network.cpu().head(in_english), own[kept], features[torch.from_numpy(kept)]
                )
        quick = replace(
            quick, events=sorted({*quick.events, *self.examples.stories[rows].tolist()})
        )
        return replace(self.start, network=network.to(self.start.bases.device), quick_pass=quick)

    def _tune(
        self, head: ConversationHead, rows: np.ndarray, x: Tensor, bags: csr_array | None = None
    ) -> None:
        steps = max(_FEWEST_STEPS, self.epochs * len(rows) // BATCH_SIZE)
        schedule = Schedule(steps, _STEP_SIZE / head.scale(x).abs().sum(1).mean().item())
        weights = self.examples.weights(rows, BALANCE, 0)
        fit_head(head, self.examples, rows, x, weights, schedule, bags)
