"""Checks that the posts ranked first, and each model's own mechanism, move the verdict."""

import random
from copy import deepcopy
from heapq import nlargest
from typing import Any

import numpy as np
from torch import nn

from rumorcore.core import Cascade
from rumorcore.core.prediction import ModelVerdict, Prediction
from rumorcore.verify.predictor import Predictor
from rumorcore.verify.threads.explanation import on_posts
from rumorcore.verify.threads.influence import shift_between
from train.common import corpus, examples_of, fitter, provenance, write_result

FEWEST_REPLIES, REMOVED, RANDOM_DRAWS = 12, 5, 5
ALL, INFLUENCE, WEIGHTS = "ensemble", "measured influence", "own weights"


def unseen_threads() -> list[Cascade]:
    """RumourEval's threads that are not in PHEME, none of which trained a network."""
    trained = {case.id for case in corpus("pheme").cases}
    return [
        case
        for case in corpus("rumoureval").cases
        if isinstance(case, Cascade) and case.id not in trained and case.size > FEWEST_REPLIES
    ]


def shifts(predictor: Predictor, cascade: Cascade, chance: random.Random) -> dict[str, list[float]]:
    """For each ranking: the shift without its first five replies, and without five at random.

    A model's own pictures are judged by that model's own verdict.
    """
    replies = [post.id for post in cascade.posts[1:] if not post.missing]
    names = predictor.models_for("cascade")
    ranked = {(ALL, INFLUENCE): [own.post for own in predictor.influence(cascade).posts[:REMOVED]]}
    for name in names:
        views = predictor.explain(cascade, name)
        for picture, view in ((INFLUENCE, views.pop("influence")), (WEIGHTS, on_posts(views))):
            assert view
            ranked[name, picture] = nlargest(REMOVED, replies, view.values.__getitem__)
    drawn = [chance.sample(replies, REMOVED) for _ in range(RANDOM_DRAWS)]
    versions = map(cascade.without, [[], *ranked.values(), *drawn])
    verdicts: list[dict[str, ModelVerdict | Prediction]] = [
        {ALL: own, **own.models} for own in predictor.predict(versions)
    ]
    whole, *edited = verdicts
    found = {}
    for at, (name, picture) in enumerate(ranked):
        moved = [shift_between(whole[name], own[name]) for own in edited]
        found[f"{name}, {picture}"] = [moved[at], float(np.mean(moved[len(ranked) :]))]
    return found


def mechanisms(predictor: Predictor, threads: list[Cascade]) -> dict[str, float]:
    """The mean probability that moves in a model's verdict when its mechanism is taken away."""

    def moved(name: str, changed: list[Cascade], without: str | None = None) -> float:
        member = predictor.member(name)
        checkpoint, network = member.checkpoint, deepcopy(member.network)
        if without:
            setattr(network, without, nn.ModuleList())
        featurizer, calibration = checkpoint.featurizer, checkpoint.config.calibration
        before, after = (
            calibration(
                [model.log_probabilities(featurizer.batches(featurizer(cases, member.encoder)))],
                checkpoint.labels,
            )
            for model, cases in ((member.network, threads), (network, changed))
        )
        return round(float(np.abs(before - after).sum(1).mean() / 2), 4)

    flat = [_as_star(thread) for thread in threads]
    return {
        f"{name}, with every reply hung from the source": moved(name, flat)
        for name in predictor.models_for("cascade")
    } | {
        "ebgcn, with every edge's weight at 1": moved("ebgcn", threads, "inference"),
        "psin, without its graph of accounts": moved("psin", threads, "social"),
    }


def _as_star(thread: Cascade) -> Cascade:
    source, *replies = thread.posts
    moved = [reply.model_copy(update={"parent": source.id}) for reply in replies]
    return thread.replace(posts=[source, *moved])


def main() -> None:
    predictor, chance = Predictor(cache=fitter().encoder.cache), random.Random(0)
    threads = unseen_threads()
    found = [shifts(predictor, cascade, chance) for cascade in threads]
    rankings = {}
    for name in found[0]:
        first, at_random = np.mean([own[name] for own in found], axis=0).tolist()
        rankings[name] = {
            "first": round(first, 4),
            "random": round(at_random, 4),
            "ratio": round(first / at_random, 2),
        }
    result: dict[str, Any] = {"threads": len(threads), "rankings": rankings}
    result["mechanisms"] = mechanisms(predictor, threads)
    write_result("explanations", result | provenance(examples_of("rumoureval")))


if __name__ == "__main__":
    main()
