"""The answer on a post that makes several claims, which is the answer on each of them."""

from collections import Counter
from collections.abc import Mapping, Sequence

from rumorcore.backends.transformer import Progress
from rumorcore.core import Claim, Prediction
from rumorcore.core.prediction import ModelVerdict
from rumorcore.verify.claims.ensemble import ClaimEnsemble
from rumorcore.verify.messages import claims_to_check


def predict_in_parts(
    ensemble: ClaimEnsemble, posts: Sequence[Claim], progress: Progress | None = None
) -> list[Prediction]:
    """One prediction a post, made from one on each of its claims."""
    # A post with none of its claims ticked is split as it was at first.
    each = [claims_to_check(post) or claims_to_check(post.replace(review=None)) for post in posts]
    made = iter(ensemble.predict([own for parts in each for own in parts], progress))
    return [
        next(made)
        if [own.claim for own in parts] == [post.claim]
        else post_prediction(post, {own.claim: next(made) for own in parts})
        for post, parts in zip(posts, each, strict=True)
    ]


def post_prediction(post: Claim, parts: Mapping[str, Prediction]) -> Prediction:
    """It abstains unless all its claims have one label. Its probabilities are their mean.

    Each passage has its bearing on the claim that it bears on most.
    """
    each = list(parts.values())
    if len(each) == 1:
        return each[0].model_copy(update={"id": post.id, "parts": dict(parts)})
    agree = len({own.label for own in each}) == 1 and not any(own.abstains for own in each)
    headlines = Counter(own.headline.partition(";")[0].lower() for own in each)
    counts = ", ".join(f"{count} {headline}" for headline, count in headlines.most_common())
    by_passage = zip(*(own.passages or () for own in each), strict=True)
    return Prediction(
        id=post.id,
        kind=post.kind,
        **dict(_mean(each)),
        conclusive=agree and all(own.conclusive for own in each),
        abstains=not agree,
        models={name: _mean([own.models[name] for own in each]) for name in each[0].models},
        calibrated=False,
        headline=f"{len(each)} claims: {counts}",
        record="The post makes several claims, and each has its own verdict.",
        warnings=list(dict.fromkeys(notice for own in each for notice in own.warnings)),
        passages=[min(all_, key=lambda own: own.probabilities["neither"]) for all_ in by_passage]
        or None,
        corrected=any(own.corrected for own in each),
        parts=dict(parts),
    )


def _mean(verdicts: Sequence[ModelVerdict | Prediction]) -> ModelVerdict:
    mean = {
        label: sum(own.probabilities[label] for own in verdicts) / len(verdicts)
        for label in verdicts[0].probabilities
    }
    return ModelVerdict(label=max(mean, key=mean.__getitem__), probabilities=mean)
