"""Cascades to threads, with either embeddings or bags of words for their text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from rumorcore.backends.encoder import Encoder
from rumorcore.backends.transformer import Progress
from rumorcore.core import Cascade
from rumorcore.core.errors import InputError
from rumorcore.models.shared.bags import Vocabulary
from rumorcore.models.shared.featurizer import FeatureSettings, Featurizer, State
from rumorcore.models.stance import STANCES
from rumorcore.models.stance.quick_pass import KEY, QuickPass
from rumorcore.models.threads.batch import ThreadBatch
from rumorcore.models.threads.encoded_posts import CUE_WIDTH, encode_posts, post_texts
from rumorcore.models.threads.normalisation import normalize
from rumorcore.models.threads.thread import Thread, accounts_of, structure_of

_NUMBERED_WORD = re.compile(r"w\d+")


@dataclass(frozen=True)
class CascadeFeaturizer(Featurizer):
    """With a vocabulary, text is a bag of words and the encoder never runs."""

    width: int
    vocabulary: Vocabulary | None = None
    stance: QuickPass | None = None
    bios: bool = True

    collate = staticmethod(ThreadBatch.of)

    @classmethod
    def fit(cls, cases: Sequence[Cascade], settings: FeatureSettings, encoder: Encoder) -> Self:
        if settings.text == "embedding":
            return cls(width=encoder.encode([""]).vectors.shape[1], bios=settings.bios)
        texts = [text for case in cases for text in post_texts(case)]
        vocabulary = Vocabulary.fit(texts, settings.vocabulary, tfidf=settings.text == "tfidf")
        return cls(width=settings.vocabulary, vocabulary=vocabulary, bios=settings.bios)

    def with_stance(self, stance: QuickPass | None) -> Self:
        return self if self.vocabulary else replace(self, stance=stance)

    def __call__(
        self, cases: Sequence[Cascade], encoder: Encoder, progress: Progress | None = None
    ) -> list[Thread]:
        accounts = [accounts_of(case) for case in cases]
        bios = [normalize(account.description * self.bios) for own in accounts for account in own]
        by_post, bio = self._read_text(cases, bios, encoder, progress)
        threads, post, account = [], 0, 0
        for case, own in zip(cases, accounts, strict=True):
            posts = slice(post, post := post + len(case.posts))
            threads.append(
                Thread(
                    **{name: values[posts] for name, values in by_post.items()},
                    bio=bio[account : (account := account + len(own))],
                    **structure_of(case, own),
                )
            )
        return threads

    def _read_text(
        self, cases: Sequence[Cascade], bios: list[str], encoder: Encoder, progress: Progress | None
    ) -> tuple[dict[str, Any], Any]:
        count = sum(len(case.posts) for case in cases)
        by_post: dict[str, Any] = {
            "cues": np.zeros((count, CUE_WIDTH), dtype=np.float32),
            "stance": np.full((count, len(STANCES)), 1 / len(STANCES), dtype=np.float32),
            "cut": np.zeros(count, dtype=bool),
        }
        if self.vocabulary:
            texts = [text for case in cases for text in post_texts(case)]
            if self._knows_numbers_only and not _are_numbered(" ".join(texts).split()):
                raise InputError(
                    "This model was trained on a corpus whose words are replaced by numbers, so it "
                    "cannot read text. Choose a model that was trained on text."
                )
            by_post["text"] = self.vocabulary.transform(texts)
            return by_post, self.vocabulary.transform(bios)
        posts = encode_posts(cases, encoder, progress)
        by_post |= {"text": posts.vectors, "cues": posts.cues, "cut": posts.cut}
        if self.stance:
            by_post["stance"] = self.stance.probabilities(posts)
        return by_post, encoder.encode(bios, progress).vectors if bios else posts.vectors[:0]

    @cached_property
    def _knows_numbers_only(self) -> bool:
        """As in Twitter15 and Twitter16, whose vocabulary was never released."""
        terms = self.vocabulary.terms if self.vocabulary else []
        return bool(terms) and _are_numbered(terms)

    def augment(
        self, item: Thread, chance: np.random.Generator, prefixes: float, hide: float
    ) -> Thread:
        if chance.random() < prefixes:
            item = item.first(int(chance.integers(1, len(item) + 1)))
        return item.with_parts_hidden(chance, hide) if hide else item

    @property
    def sizes(self) -> dict[str, int]:
        return {"text": self.width}

    def state(self) -> State:
        values: dict[str, Any] = {"width": self.width, "bios": self.bios}
        if self.vocabulary:
            values["vocabulary"] = asdict(self.vocabulary)
        stance = self.stance.state() if self.stance else State({}, {})
        return State(values | stance.values, stance.arrays)

    @classmethod
    def from_state(cls, state: State) -> Self:
        values = state.values
        return cls(
            width=values["width"],
            vocabulary=Vocabulary(**values["vocabulary"]) if "vocabulary" in values else None,
            stance=QuickPass.from_state(state) if KEY in values else None,
            bios=values["bios"],
        )


def _are_numbered(words: Iterable[str]) -> bool:
    return all(map(_NUMBERED_WORD.fullmatch, words))
