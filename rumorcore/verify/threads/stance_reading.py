"""Runs the stance reader over threads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from rumorcore.backends.bases import Bases
from rumorcore.backends.encoder import Encoder
from rumorcore.backends.transformer import Progress
from rumorcore.core import Cascade
from rumorcore.core.text.language import other_language
from rumorcore.models.checkpoints.calibration import Blend
from rumorcore.models.checkpoints.model_cache import LoadedModel
from rumorcore.models.shared.featurizer import Featurizer
from rumorcore.models.stance.linear_head import STANCES
from rumorcore.models.stance.network import StanceReader
from rumorcore.models.stance.reply_batch import CloseReading, QuickReading, ReplyBatch, pair_of

_REPLIES_AT_ONCE = 1_000  # each one's states take 18 kB


@dataclass(frozen=True)
class StanceReading:
    network: StanceReader
    quick_pass: Featurizer
    blend: Blend
    """Of the close reading and the quick pass, for a reply that has both."""
    encoder: Encoder
    bases: Bases

    @classmethod
    def of(cls, reader: LoadedModel) -> Self:
        network, checkpoint = reader.network, reader.checkpoint
        assert isinstance(network, StanceReader)
        blend = checkpoint.config.calibration
        return cls(network, checkpoint.featurizer, blend, reader.encoder, reader.bases)

    def read_in_steps(self, cascade: Cascade) -> Iterator[np.ndarray]:
        yield self.quick_pass([cascade], self.encoder)[0].probabilities
        yield self.read([cascade])[0]

    def read(
        self, cascades: Sequence[Cascade], progress: Progress | None = None
    ) -> list[np.ndarray]:
        """For each thread, its posts' probabilities: [posts, stances]."""
        readings: list[QuickReading] = self.quick_pass(cascades, self.encoder, progress)
        waiting: dict[bool, list[tuple[int, int]]] = {True: [], False: []}
        for thread, (cascade, quick) in enumerate(zip(cascades, readings, strict=True)):
            in_english = not other_language(cascade, ["en"])
            waiting[in_english] += [(thread, at) for at in self.chosen(cascade, quick, in_english)]
        done, total = 0, sum(map(len, waiting.values()))

        def report(read: int, _: int) -> None:
            if progress:
                progress(done + read, total)

        for in_english, places in waiting.items():
            for start in range(0, len(places), _REPLIES_AT_ONCE):
                some = places[start : start + _REPLIES_AT_ONCE]
                self._read_closely(cascades, readings, some, in_english, report)
                done += len(some)
        return [quick.probabilities for quick in readings]

    def load(self) -> None:
        self.bases.pair_model(self.network.base(in_english=True)).load()

    def chosen(self, cascade: Cascade, quick: QuickReading, in_english: bool) -> list[int]:
        """The positions of the posts to read closely."""
        return self.network.worth_reading(quick, in_english).tolist()

    def _read_closely(
        self,
        cascades: Sequence[Cascade],
        readings: list[QuickReading],
        places: list[tuple[int, int]],
        in_english: bool,
        progress: Progress,
    ) -> None:
        """Replaces the probabilities in `readings` at each (thread, position)."""
        base = self.bases.pair_model(self.network.base(in_english))
        states = base.read([pair_of(cascades[thread].posts[at]) for thread, at in places], progress)
        contexts = (readings[thread].context[at] for thread, at in places)
        batch = ReplyBatch.of(list(map(CloseReading, states, contexts)), in_english)
        close = self.network.log_probabilities([batch])
        quick = np.log([readings[thread].probabilities[at] for thread, at in places])
        for (thread, at), row in zip(places, self.blend([close, quick], STANCES), strict=True):
            readings[thread].probabilities[at] = row
