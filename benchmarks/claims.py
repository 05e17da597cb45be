"""Reading articles against a claim."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from scipy.special import softmax
from transformers import pipeline

from benchmarks import data
from benchmarks.measure import Row, costs, faster, holds, in_new_process, in_turn, seconds, watched
from benchmarks.release import RELEASE, beside_release
from rumorcore import Predictor
from rumorcore.backends.cache import MemoryCache
from rumorcore.backends.pair_model import ENGLISH_BASE, MOST_TOKENS
from rumorcore.backends.reranker import DEFAULT_RERANKER
from rumorcore.core import Claim, Evidence
from rumorcore.models.evidence.extract import Extract
from rumorcore.models.evidence.network import ENGLISH
from rumorcore.models.evidence.protocol import Passage
from rumorcore.verify.claims.readers import reader_of

ARTICLES = 8
_OUTPUTS = ("entailment", "contradiction", "neutral")


def articles() -> Iterator[Row]:
    claims, predictor = data.articles(ARTICLES), Predictor("nli", device="cpu")
    reader = reader_of(predictor.member("nli"))
    base = reader.backbone(ENGLISH)
    wholes = [Extract.whole(Passage(claim.claim, claim.evidence[0])) for claim in claims]
    extracts = reader.featurizer.collate(reader.featurizer(wholes, reader.encoder(ENGLISH)))
    pairs = [{"text": " ".join(own.parts), "text_pair": own.hypothesis} for own in extracts]
    theirs = pipeline(
        "text-classification", str(base.source.folder()), device="cpu", dtype="float32", top_k=None
    )
    answers: list[Any] = []

    def afresh() -> None:
        base.cache = MemoryCache()
        predictor.predict(claims, split=False)

    def through_pipeline() -> None:
        answers[:] = theirs(pairs, truncation=True, max_length=MOST_TOKENS)

    work, baseline = f"`nli`, {ARTICLES} articles", "transformers' pipeline on the same extracts"
    yield faster(work, baseline, in_turn(afresh, through_pipeline, 1), 2.5)

    ours = softmax([states.logits for states in base.read(extracts)], axis=1)
    by_name = [{output["label"]: output["score"] for output in answer} for answer in answers]
    gap = np.abs(ours - [[scores[name] for name in _OUTPUTS] for scores in by_name]).max()
    result = f"the backbone's probabilities differ by at most {gap:.0e}"
    most = 0.05 if base.bfloat16 else 0.001
    yield Row(work, baseline, result, f"under {most}", bool(gap < most))


def _editing() -> tuple[list[tuple[float, float]], int]:
    with watched() as memory:
        found = data.articles(5)
        claim = Claim(claim=found[0].claim, evidence=[case.evidence[0] for case in found])
        predictor = Predictor(device="cpu")
        predictor.warm_up()
        predictor.bases.reranker(DEFAULT_RERANKER).score([(claim.claim, claim.claim)])
        predictor.bases.pair_model(ENGLISH_BASE).load()
        first = seconds(lambda: predictor.predict(claim))
        edits = (Evidence(text=f"Update {n}. {claim.evidence[0].text}") for n in count())
        edited = (claim.replace(evidence=[edit, *claim.evidence[1:]]) for edit in edits)
        return [
            (seconds(lambda: predictor.predict(next(edited))), first) for _ in range(3)
        ], memory.peak


def editing() -> Iterator[Row]:
    pairs, peak = in_new_process(_editing)
    yield costs("A claim with five articles, after editing one", "its first reading", pairs, 0.4)
    yield holds("A claim with five articles, with every English model loaded", peak, 4)


def claims_beside_release() -> Iterator[Row]:
    found = data.articles(16)

    def claim(start: int, passages: int, characters: int | None) -> list[Claim]:
        texts = [own.evidence[0].text[:characters] for own in found[start : start + passages]]
        return [Claim.model_validate({"claim": found[start].claim, "evidence": texts})]

    short, long = ([claim(at, *size) for at in (1, 6, 11)] for size in ((3, 300), (5, None)))
    pairs = beside_release([claim(0, 1, None), *short, *long])
    yield costs("A claim with three short passages", f"release {RELEASE}", pairs[:3], 3)
    yield costs("A claim with five whole articles", f"release {RELEASE}", pairs[3:], 4)


BENCHMARKS = (articles, editing, claims_beside_release)
