"""Claims to word graphs, with pasted text spelt as the training text was."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from rumorcore.backends.encoder import Encoder
from rumorcore.backends.transformer import Progress
from rumorcore.core import Claim
from rumorcore.core.text.words import STOP_WORDS, forms_of
from rumorcore.models.get.word_graphs import UNKNOWN, ClaimBatch, ClaimGraphs, WordGraph
from rumorcore.models.get.word_vectors import word_vectors
from rumorcore.models.shared.bags import commonest
from rumorcore.models.shared.featurizer import FeatureSettings, Featurizer, State

CLAIM_WORDS = 30
EXCERPT_WORDS = 100
MOST_EXCERPTS = 30
EXCERPTS_A_PASSAGE = 3


class Excerpt(NamedTuple):
    """Consecutive words of one passage, which become one evidence graph."""

    passage: int
    first_word: int
    forms: list[str]


def claim_forms(claim: Claim) -> list[str]:
    return [form for form in forms_of(claim.claim) if form not in STOP_WORDS][:CLAIM_WORDS]


def excerpts_of(claim: Claim) -> list[Excerpt]:
    """The parts of the evidence that share most words with the claim."""
    wanted = set(claim_forms(claim))
    ranked = []
    for index, piece in enumerate(claim.evidence):
        if not piece.in_use:
            continue
        forms = forms_of(piece.text)
        last = max(len(forms) - EXCERPT_WORDS, 0)
        shared = {
            start: len(wanted.intersection(forms[start : start + EXCERPT_WORDS]))
            for start in (*range(0, last, EXCERPT_WORDS // 4), last)
        }
        for rank in range(EXCERPTS_A_PASSAGE):
            best = max(shared, key=shared.__getitem__, default=None)
            if best is None or (rank and not shared[best]):
                break
            excerpt = Excerpt(index, best, forms[best : best + EXCERPT_WORDS])
            ranked.append(((rank, -shared[best], excerpt.forms), excerpt))
            shared = {at: n for at, n in shared.items() if abs(at - best) >= EXCERPT_WORDS}
    return sorted(excerpt for _, excerpt in sorted(ranked)[:MOST_EXCERPTS])


def _speaker(name: str | None) -> str:
    return " ".join(forms_of(name or ""))


def _publisher(name: str | None) -> str:
    site = (name or "").casefold().split("://")[-1]
    return site.split("/")[0].removeprefix("www.")


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: at for at, name in enumerate(names, UNKNOWN + 1)}


@dataclass(frozen=True)
class ClaimFeaturizer(Featurizer):
    words: list[str]
    speakers: list[str]
    publishers: list[str]
    word_width: int
    vectors: np.ndarray | None = field(default=None, compare=False)
    """Only while training: afterwards the network holds them."""

    collate = staticmethod(ClaimBatch.of)

    @classmethod
    def fit(cls, cases: Sequence[Claim], settings: FeatureSettings, encoder: Encoder) -> Self:
        pieces = [piece for case in cases for piece in case.evidence]
        texts = [*(case.claim for case in cases), *(piece.text for piece in pieces)]
        words = commonest(Counter(f for text in texts for f in forms_of(text)), settings.vocabulary)
        speakers = Counter(_speaker(case.speaker) for case in cases if case.speaker)
        publishers = Counter(_publisher(piece.publisher) for piece in pieces if piece.publisher)
        return cls(
            words,
            commonest(speakers, 2_000, least=3),
            commonest(publishers, 4_000, least=3),
            settings.word_width,
            word_vectors(words, settings, encoder),
        )

    @cached_property
    def _ids(self) -> tuple[dict[str, int], ...]:
        return _numbered(self.words), _numbered(self.speakers), _numbered(self.publishers)

    def __call__(
        self, cases: Sequence[Claim], encoder: Encoder, progress: Progress | None = None
    ) -> list[ClaimGraphs]:
        return [self._graphs(case) for case in cases]

    def _graphs(self, case: Claim) -> ClaimGraphs:
        words, speakers, publishers = self._ids
        excerpts = excerpts_of(case)
        names = [_publisher(case.evidence[excerpt.passage].publisher) for excerpt in excerpts]
        return ClaimGraphs(
            WordGraph.of(claim_forms(case), words),
            speakers.get(_speaker(case.speaker), UNKNOWN),
            [WordGraph.of(excerpt.forms, words) for excerpt in excerpts],
            np.array([publishers.get(name, UNKNOWN) for name in names], dtype=np.int64),
        )

    def augment(
        self, item: ClaimGraphs, chance: np.random.Generator, prefixes: float, hide: float
    ) -> ClaimGraphs:
        kept = chance.permutation(len(item.evidence))
        if chance.random() < prefixes:
            kept = kept[: chance.integers(1, len(kept) + 1)]
        return replace(
            item,
            speaker=UNKNOWN if chance.random() < hide else item.speaker,
            evidence=[item.evidence[at] for at in kept],
            publishers=item.publishers[kept] * (chance.random() >= hide),
        )

    @property
    def sizes(self) -> dict[str, int]:
        return {
            "words": 1 + len(self.words),
            "speakers": 1 + len(self.speakers),
            "publishers": 1 + len(self.publishers),
            "word_width": self.word_width,
        }

    @property
    def initial_weights(self) -> dict[str, np.ndarray]:
        return {} if self.vectors is None else {"words.weight": self.vectors}

    def state(self) -> State:
        names = ("words", "speakers", "publishers", "word_width")
        return State({name: getattr(self, name) for name in names}, {})

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(**state.values)
