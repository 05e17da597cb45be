"""Reading articles against a claim."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from transformers import pipeline

from benchmarks import data
from benchmarks.measure import Row, costs, faster, holds, in_new_process, in_turn, seconds, watched
from rumorcore import Predictor
from rumorcore.backends.cache import MemoryCache
from rumorcore.backends.pair_model import ENGLISH_BASE, MOST_TOKENS
from rumorcore.core import Claim, Evidence
from rumorcore.models.evidence.featurizer import PassageBatch, passages_of

ARTICLES = 20
_OUTPUTS = ("entailment", "contradiction", "neutral")


def articles() -> Iterator[Row]:
    claims, predictor = data.articles(ARTICLES), Predictor("nli", device="cpu")
    base = predictor.member("nli").bases.pair_model(ENGLISH_BASE)
    passages = [passage for claim in claims for passage in passages_of(claim).values()]
    pairs = [
        {"text": " ".join(window.sentences), "text_pair": " ".join(passage.claim.split())}
        for passage in passages
        for window in passage.windows
    ]
    theirs = pipeline(
        "text-classification", str(ENGLISH_BASE.folder()), device="cpu", dtype="float32", top_k=None
    )
    answers: list[Any] = []

    def afresh() -> None:
        base.cache = MemoryCache()
        predictor.predict(claims)

    def through_pipeline() -> None:
        answers[:] = theirs(pairs, truncation=True, max_length=MOST_TOKENS)

    work, baseline = f"`nli`, {ARTICLES} articles", "transformers' pipeline on the same windows"
    yield faster(work, baseline, in_turn(afresh, through_pipeline, 1), 1.5)

    ours = PassageBatch.read(passages, base).inference.exp().numpy()
    by_name = [{output["label"]: output["score"] for output in answer} for answer in answers]
    gap = np.abs(ours - [[scores[name] for name in _OUTPUTS] for scores in by_name]).max()
    result = f"the base's probabilities differ by at most {gap:.0e}"
    yield Row(work, baseline, result, "under 0.001", bool(gap < 1e-3))


def _editing() -> tuple[list[tuple[float, float]], int]:
    with watched() as memory:
        found = data.articles(5)
        claim = Claim(claim=found[0].claim, evidence=[case.evidence[0] for case in found])
        predictor = Predictor(device="cpu")
        predictor.warm_up()
        first = seconds(lambda: predictor.predict(claim))
        edits = (Evidence(text=f"Update {n}. {claim.evidence[0].text}") for n in count())
        edited = (claim.replace(evidence=[edit, *claim.evidence[1:]]) for edit in edits)
        return [
            (seconds(lambda: predictor.predict(next(edited))), first) for _ in range(3)
        ], memory.peak


def editing() -> Iterator[Row]:
    pairs, peak = in_new_process(_editing)
    yield costs("A claim with five articles, after editing one", "its first reading", pairs, 0.4)
    yield holds("A claim with five articles, with every default loaded", peak, 3)


BENCHMARKS = (articles, editing)
