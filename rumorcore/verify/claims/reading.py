"""Each passage's bearing on a claim, and the sentence that decides it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from typing import Literal, NamedTuple

import numpy as np
import torch

from rumorcore.backends.bases import Bases
from rumorcore.backends.transformer import Pretrained, Progress
from rumorcore.core import Claim
from rumorcore.core.prediction import Bearing, PassageFinding
from rumorcore.core.text.language import language_unless
from rumorcore.models.evidence.featurizer import Passage, PassageBatch, passages_of
from rumorcore.models.evidence.head import BEARINGS, NEITHER, REFUTES, REPORTS, SUPPORTS, Reading
from rumorcore.models.evidence.network import ENGLISH, MULTILINGUAL, EvidenceReader
from rumorcore.models.evidence.passages import closeness_of, joined_window, snippets_to_join

Basis = Literal["reading", "joined", "rating", "review"]
_THREE_WAYS: tuple[Bearing, ...] = ("supports", "refutes", "neither")


def three_ways(probabilities: np.ndarray) -> np.ndarray:
    """The four bearings' as those of supports, refutes and neither, which takes in reports."""
    return np.append(probabilities[:REPORTS], probabilities[REPORTS:].sum())


def bearing_of(probabilities: np.ndarray) -> int:
    """A passage takes a side only where that is likelier than that it takes none."""
    side = int(three_ways(probabilities).argmax())
    return side if side < REPORTS else REPORTS + int(probabilities[REPORTS:].argmax())


@dataclass(frozen=True)
class PassageReading:
    index: int
    """Its place in the claim's evidence."""
    probabilities: np.ndarray
    """In the order of `BEARINGS`."""
    sentence: str
    language: str = "en"
    partial: bool = False
    basis: Basis = "reading"

    @property
    def bearing(self) -> int:
        return bearing_of(self.probabilities)

    @property
    def takes_side(self) -> bool:
        return self.bearing in (SUPPORTS, REFUTES)

    @property
    def strength(self) -> float:
        """The probability of the side that it takes or, if it takes none, that it takes either."""
        sides = self.probabilities[:REPORTS]
        return float(sides.max() if self.takes_side else sides.sum())

    def finding(self) -> PassageFinding:
        return PassageFinding(
            index=self.index,
            bearing=_THREE_WAYS[min(self.bearing, REPORTS)],
            probabilities=dict(
                zip(_THREE_WAYS, three_ways(self.probabilities).tolist(), strict=True)
            ),
            sentence=self.sentence,
            only_reports=self.bearing == REPORTS,
            basis=self.basis,
        )


class _Answer(NamedTuple):
    probabilities: np.ndarray
    sentence: int
    """Its place among the passage's sentences."""


class PassageReader:
    """Reads with a trained evidence reader or, if one is named, with an inference model as it is.

    Each base loads when a passage first needs it, and no window is read twice.
    """

    def __init__(
        self, network: EvidenceReader, bases: Bases, inference_model: Pretrained | None = None
    ) -> None:
        self._network = network
        self._bases = bases
        self.inference_model = inference_model

    def load(self) -> None:
        self._bases.pair_model(self._source(ENGLISH)).load()

    def read(
        self, claims: Sequence[Claim], progress: Progress | None = None
    ) -> list[list[PassageReading]]:
        """For each claim, the passages that are in use."""
        passages = [passages_of(claim) for claim in claims]
        readings = iter(
            self._read([pair for found in passages for pair in found.items()], progress)
        )
        alone = [list(islice(readings, len(found))) for found in passages]
        return [self._with_joined(claim, own) for claim, own in zip(claims, alone, strict=True)]

    def read_each(self, claim: Claim) -> Iterator[PassageReading]:
        """The same readings of one claim, each as soon as it is made."""
        passages = passages_of(claim)
        short = snippets_to_join({index: claim.evidence[index] for index in passages})
        together = self._with_joined(claim, self._read([(at, passages[at]) for at in short]))
        read = {reading.index: reading for reading in together}
        for index, passage in passages.items():
            yield read.get(index) or self._read([(index, passage)])[0]

    def _with_joined(self, claim: Claim, alone: list[PassageReading]) -> list[PassageReading]:
        """Short passages can decide together what none of them decides alone.

        The one with the deciding sentence then takes their bearing.
        """
        read = {reading.index: reading for reading in alone}
        short = snippets_to_join({index: claim.evidence[index] for index in read})
        snippets = {at: text for at, text in short.items() if read[at].bearing == NEITHER}
        if len(snippets) < 2 or any(read[at].takes_side for at in short):
            return alone
        (joined,) = self._read([(0, Passage(claim.claim, [joined_window(snippets)]))])
        if joined.takes_side:
            index = next(at for at, text in snippets.items() if joined.sentence in text)
            read[index] = replace(joined, index=index, basis="joined")
        return list(read.values())

    def _read(
        self, passages: Sequence[tuple[int, Passage]], progress: Progress | None = None
    ) -> list[PassageReading]:
        languages = [_language_of(passage) for _, passage in passages]
        readings = {}
        for base in (ENGLISH, MULTILINGUAL):
            places = [
                at for at, code in enumerate(languages) if (code == "en") == (base == ENGLISH)
            ]
            answers = self._answers([passages[at][1] for at in places], base, progress)
            for at, (probabilities, sentence) in zip(places, answers, strict=True):
                index, passage = passages[at]
                readings[at] = PassageReading(
                    index,
                    probabilities,
                    passage.sentences[sentence],
                    languages[at],
                    passage.partial,
                )
        return [readings[at] for at in range(len(passages))]

    def _source(self, base: str) -> Pretrained:
        return self.inference_model or self._network.settings.bases[base]

    def _answers(
        self, passages: Sequence[Passage], base: str, progress: Progress | None
    ) -> Iterator[_Answer]:
        if not passages:
            return
        batch = PassageBatch.read(passages, self._bases.pair_model(self._source(base)), progress)
        if self.inference_model:
            reading = _untrained_reading(batch)
        else:
            with torch.inference_mode():
                on_device = self._network.heads[base](batch.to(self._bases.device))
            reading = Reading(*(tensor.cpu() for tensor in on_device))
        probabilities = reading.logits.double().softmax(1).numpy()
        bearings = torch.tensor([bearing_of(row) for row in probabilities])
        scores = reading.deciding_scores(batch, bearings).numpy()
        ends = accumulate(len(passage.sentences) for passage in passages)
        for passage, row, end in zip(passages, probabilities, ends, strict=True):
            sentences = passage.sentences
            if bearing_of(row) in (SUPPORTS, REFUTES) and not self.inference_model:
                yield _Answer(row, int(scores[end - len(sentences) : end].argmax()))
            else:
                yield _Answer(row, int(np.argmax(closeness_of(passage.claim, sentences))))


def _language_of(passage: Passage) -> str:
    """English, unless the claim or the passage surely is not."""
    text = " ".join(passage.sentences)
    return language_unless(["en"], text) or language_unless(["en"], passage.claim) or "en"


def _untrained_reading(batch: PassageBatch) -> Reading:
    """An inference model's own outputs, from each passage's least neutral window."""
    logits = torch.full((len(batch.inference), len(BEARINGS)), -torch.inf)
    logits[:, [SUPPORTS, REFUTES, NEITHER]] = batch.inference
    windows = [torch.where(batch.passage == at)[0] for at in range(len(batch))]
    chosen = torch.stack([own[logits[own, NEITHER].argmin()] for own in windows])
    return Reading(logits[chosen], logits, torch.zeros(len(batch.sentences)))
