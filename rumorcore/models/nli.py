"""A pretrained inference model that reads each passage against the claim."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rumorcore.features.claims.windows import (
    Window,
    closest_windows,
    coverage,
    only_reports,
    passes_verdict,
    repeats_without_doubt,
)
from rumorcore.runtime.cache import cached_rows
from rumorcore.runtime.encoder import Encoder
from rumorcore.runtime.transformer import LOADING, Pretrained, Progress, Transformer
from rumorcore.schema import Claim
from rumorcore.schema.errors import CheckpointError
from rumorcore.schema.prediction import Bearing, PassageFinding
from rumorcore.text.words import stems_of

DEFAULT_NLI = Pretrained(
    name="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    revision="6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
)
BEARINGS: tuple[Bearing, ...] = ("supports", "refutes", "neither")
SUPPORTS, REFUTES, NEITHER = range(3)

_OUTPUT_NAMES = (("entail", "support"), ("contradict", "refut"), ("neutral", "not enough"))
_SAYS_NOTHING = np.array([0.01, 0.01, 0.98], dtype=np.float32)
_JOINED_CHARACTERS = 1_800
_BATCH_TOKENS = 1_024  # larger batches are no faster on a CPU, and peak at gigabytes
_SENTENCES_TRIED = 4
_SURE = 0.8


@dataclass(frozen=True)
class WindowReading:
    window: Window
    """What counted: without the sentences that only report the claim, unless it refutes."""
    probabilities: np.ndarray
    reported: tuple[str, ...]

    @property
    def bearing(self) -> int:
        return int(self.probabilities.argmax())

    @property
    def only_reports(self) -> bool:
        return bool(self.reported) and self.bearing == NEITHER


@dataclass(frozen=True)
class Reading:
    """Probabilities are in the order true, false, unverified."""

    joined: np.ndarray
    """The passages read together."""
    passages: list[WindowReading]
    """Each passage's deciding window, closest to the claim first."""
    partial: bool
    """Some of a long article was searched but not read."""

    @property
    def conflicting(self) -> bool:
        strongest = np.max([passage.probabilities for passage in self.passages], axis=0)
        return bool(min(strongest[SUPPORTS], strongest[REFUTES]) >= _SURE)


class NLI:
    """Shares the encoder's device and cache, so that no pair is read twice."""

    def __init__(self, encoder: Encoder, source: Pretrained = DEFAULT_NLI) -> None:
        self.encoder = encoder
        self.source = source
        self._transformer: Transformer | None = None

    def load(self) -> Transformer:
        if self._transformer is None:
            with LOADING:
                self._transformer = self._transformer or Transformer(
                    self.source, "AutoModelForSequenceClassification", self.encoder.device
                )
        return self._transformer

    def read(self, claims: Sequence[Claim], progress: Progress | None = None) -> list[Reading]:
        searches = [
            closest_windows(
                claim.claim,
                {at: piece.text for at, piece in enumerate(claim.evidence) if piece.in_use},
                self.encoder,
            )
            for claim in claims
        ]
        pairs = [
            (window.text, claim.claim)
            for claim, (windows, _) in zip(claims, searches, strict=True)
            for window in windows
        ]
        whole = iter(self.infer(pairs, progress))
        deciding = []
        for claim, (windows, _) in zip(claims, searches, strict=True):
            by_passage: dict[int, list[WindowReading]] = {}
            for window in windows:
                reading = self._discount_reports(claim.claim, window, next(whole))
                by_passage.setdefault(window.passage, []).append(reading)
            deciding.append([_deciding(readings) for readings in by_passage.values()])
        joined = self.infer(
            [(_join(found), claim.claim) for found, claim in zip(deciding, claims, strict=True)]
        )
        return [
            Reading(together, passages, partial)
            for together, passages, (_, partial) in zip(joined, deciding, searches, strict=True)
        ]

    def findings(self, claim: Claim, reading: Reading) -> list[PassageFinding]:
        """Each passage's bearing and deciding sentence, in the order of the evidence."""
        return [
            PassageFinding(
                index=passage.window.passage,
                bearing=BEARINGS[passage.bearing],
                probabilities=dict(zip(BEARINGS, passage.probabilities.tolist(), strict=True)),
                sentence=self._deciding_sentence(claim.claim, passage),
                only_reports=passage.only_reports,
            )
            for passage in sorted(reading.passages, key=lambda passage: passage.window.passage)
        ]

    def infer(
        self, pairs: Sequence[tuple[str, str]], progress: Progress | None = None
    ) -> list[np.ndarray]:
        """For each (premise, claim): the probabilities of support, refutation and neither."""

        def compute(new: list[str]) -> Iterator[tuple[list[int], np.ndarray]]:
            transformer = self.load()
            order = self._output_order(transformer)
            claims, premises = zip(*(pair.split("\n", 1) for pair in new), strict=True)
            tokens = transformer.tokenize(premises, claims, max_length=512)
            for positions, output, _ in transformer.run(tokens, _BATCH_TOKENS, progress):
                yield positions, output.logits.softmax(1)[:, order].cpu().numpy()

        keys = [f"{' '.join(claim.split())}\n{premise}" for premise, claim in pairs if premise]
        rows = iter(cached_rows(self.encoder.cache, str(self.source), keys, compute))
        return [next(rows) if premise else _SAYS_NOTHING for premise, _ in pairs]

    def _output_order(self, transformer: Transformer) -> list[int]:
        names = transformer.model.config.id2label
        order = [
            index
            for starts in _OUTPUT_NAMES
            for index, name in names.items()
            if name.casefold().startswith(starts)
        ]
        if len(order) != len(BEARINGS):
            raise CheckpointError(
                f"{self.source.name} is not an inference model: its outputs are "
                f"{', '.join(names.values())}, not entailment, contradiction and neutral."
            )
        return order

    def _discount_reports(
        self, claim: str, window: Window, probabilities: np.ndarray
    ) -> WindowReading:
        """These models take "a viral post says X" as support for X, so read it again without."""
        reported = tuple(s for s in window.sentences if only_reports(claim, s))
        if not reported or (
            probabilities.argmax() == REFUTES and not self._misreads(claim, " ".join(reported))
        ):
            return WindowReading(window, probabilities, reported)
        rest = replace(window, sentences=tuple(s for s in window.sentences if s not in reported))
        probabilities = self.infer([(rest.text, claim)])[0]
        if probabilities.argmax() == NEITHER and passes_verdict(claim, window.text):
            # The model often fails to tie "it is a myth" to the quotation, so spell that out.
            spelt_out = replace(window, preface=f"It is not true that {claim.rstrip('. ')}.")
            return WindowReading(spelt_out, self.infer([(spelt_out.text, claim)])[0], reported)
        return WindowReading(rest, probabilities, reported)

    def _misreads(self, claim: str, report: str) -> bool:
        """The model can also take a bare "some allege X" to refute X."""
        return repeats_without_doubt(claim, report) and (
            self.infer([(report, claim)])[0].argmax() == REFUTES
        )

    def _deciding_sentence(self, claim: str, passage: WindowReading) -> str:
        stems = stems_of(claim)
        sentences = passage.window.sentences
        if passage.bearing == NEITHER:
            return max((*passage.reported, *sentences), key=lambda s: coverage(stems, s))
        # What refutes a quotation is the sentence after it, even one as bare as "That is false."
        own = [s for s in sentences if s not in passage.reported] or list(sentences)
        tried = sorted(own, key=lambda s: -coverage(stems, s))[:_SENTENCES_TRIED]
        if len(tried) == 1:
            return tried[0]
        alone = self.infer([(sentence, claim) for sentence in tried])
        best = max(range(len(tried)), key=lambda at: alone[at][passage.bearing])
        verdicts = [s for s in own if passage.bearing == REFUTES and passes_verdict(claim, s)]
        return verdicts[0] if verdicts and alone[best].argmax() != REFUTES else tried[best]


def _deciding(readings: list[WindowReading]) -> WindowReading:
    """Of one passage's windows, closest first, the one that speaks for it."""
    nearly_closest = readings[0].window.closeness - 0.15
    close = [reading for reading in readings if reading.window.closeness >= nearly_closest]
    # An article that both states and refutes a claim is nearly always debunking it.
    for bearing, candidates in ((REFUTES, close), (SUPPORTS, readings)):
        taking_side = [reading for reading in candidates if reading.bearing == bearing]
        if taking_side:
            return max(taking_side, key=lambda reading: reading.probabilities[bearing])
    return next((reading for reading in readings if reading.reported), readings[0])


def _join(passages: list[WindowReading]) -> str:
    """As many passages as the model reads at once; those that take a side have first call."""
    chosen: dict[str, None] = {}
    for passage in sorted(passages, key=lambda passage: passage.bearing == NEITHER):
        if sum(map(len, chosen)) + len(passage.window.text) <= _JOINED_CHARACTERS:
            chosen[passage.window.text] = None
    return " ".join(text for text in chosen if text)
