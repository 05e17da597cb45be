"""Checks that the posts which the product ranks first are the ones that move its verdict."""

import random
from heapq import nlargest

import numpy as np

from rumorcore.predictor import Predictor
from rumorcore.schema import Cascade
from rumorcore.threads.explanation import on_posts
from rumorcore.threads.influence import shift_between
from rumorcore.training.splits import fixed_folds
from train.cascades import CORPORA, VALIDATES_SHIPPED
from train.common import examples_of, fitter, provenance, write_result

THREADS, FEWEST_REPLIES, REMOVED, RANDOM_DRAWS = 60, 20, 5, 5


def held_out_threads() -> list[Cascade]:
    """From the fold that the default models were not trained on."""
    examples = examples_of(*CORPORA)
    cases = [
        examples.cases[at] for at in np.flatnonzero(fixed_folds(examples) == VALIDATES_SHIPPED)
    ]
    long = [case for case in cases if isinstance(case, Cascade) and case.size > FEWEST_REPLIES]
    return random.Random(0).sample(long, THREADS)


def shifts(predictor: Predictor, cascade: Cascade, chance: random.Random) -> dict[str, list[float]]:
    """For each ranking: the shift without its first five replies, and without five at random.

    A model's own weights are judged by that model's own verdict.
    """
    replies = [post.id for post in cascade.posts[1:] if not post.missing]
    ranked = {"removal": [own.post for own in predictor.influence(cascade).posts[:REMOVED]]}
    for name in predictor.models_for("cascade"):
        if weighting := on_posts(predictor.explain(cascade, name)):
            ranked[name] = nlargest(REMOVED, replies, weighting.values.__getitem__)
    drawn = [chance.sample(replies, REMOVED) for _ in range(RANDOM_DRAWS)]
    whole, *edited = predictor.predict(map(cascade.without, [[], *ranked.values(), *drawn]))
    found = {}
    for at, name in enumerate(ranked):
        moved = [
            shift_between(whole.models.get(name, whole), own.models.get(name, own))
            for own in edited
        ]
        found[name] = [moved[at], float(np.mean(moved[len(ranked) :]))]
    return found


def main() -> None:
    predictor, chance = Predictor(cache=fitter().encoder.cache), random.Random(0)
    found = [shifts(predictor, cascade, chance) for cascade in held_out_threads()]
    rankings = {}
    for name in found[0]:
        first, at_random = np.mean([own[name] for own in found], axis=0).tolist()
        rankings[name] = {
            "first": round(first, 4),
            "random": round(at_random, 4),
            "ratio": round(first / at_random, 2),
        }
    result = {"threads": THREADS, "rankings": rankings}
    write_result("explanations", result | provenance(examples_of(*CORPORA)))


if __name__ == "__main__":
    main()
