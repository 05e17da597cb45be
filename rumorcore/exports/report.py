"""One HTML file to hand to an editor: the reviewer's finding, then the models' as an appendix."""

from datetime import date
from importlib.metadata import version
from typing import Any

from rumorcore.core import Cascade, Case, Claim, Prediction, Review
from rumorcore.evidence.origins import origin_of
from rumorcore.exports.finding import date_of, finding_of, summary_of
from rumorcore.exports.pseudonyms import Pseudonyms
from rumorcore.exports.viz.folding import fold
from rumorcore.exports.viz.networks import reply_tree
from rumorcore.exports.viz.page import render_page
from rumorcore.models.checkpoints.store import STANCE_READER
from rumorcore.verify.messages import offered_claims
from rumorcore.verify.predictor import Predictor
from rumorcore.verify.threads.explanation import on_posts
from rumorcore.verify.threads.influence import Influence

_RANKED_POSTS = 10
_DRAWN_POSTS = 300


def report(
    case: Case,
    predictor: Predictor | None = None,
    *,
    conclusion: str = "",
    pseudonyms: bool = False,
    influence: Influence | None = None,
) -> str:
    """The HTML of a page that opens offline and prints.

    Its first page is the case's review: the rating, conclusion, author, date and quotations. With
    no rating or conclusion it is headed as an unreviewed machine reading.

    Args:
        case: A thread or a claim. A reviewed claim needs no evidence.
        predictor: The models of the appendix. By default, the default ones.
        conclusion: Takes the place of the review's own.
        pseudonyms: Replace accounts, in mentions and links too.
        influence: The thread's, if you have it, to save measuring it again.
    """
    case = with_conclusion(case, conclusion)
    # The models read the real names; only what is shown has pseudonyms.
    mask = Pseudonyms(case if pseudonyms else None)
    shown = mask.case(case)
    values: dict[str, Any] = {"tree": None, "prediction": None, "check": None, "versions": {}}
    if _can_be_read(case) or not (case.review and case.review.has_finding):
        values |= _readings(case, shown, predictor or Predictor(), influence, mask)
    finding = finding_of(shown, values["prediction"])
    return render_page(
        "report.html.jinja",
        **values,
        case=shown,
        finding=finding,
        summary=summary_of(finding, values["prediction"]),
        pseudonyms=pseudonyms,
        date_of=date_of,
        origin_of=origin_of,
        program=version("rumorcore"),
    )


def with_conclusion(case: Case, conclusion: str) -> Case:
    """A new conclusion dates the review today. An empty one changes nothing."""
    review = case.review or Review()
    if conclusion.strip() in ("", review.conclusion.strip()):
        return case
    review = Review.model_validate({**dict(review), "conclusion": conclusion, "date": date.today()})
    return case.model_copy(update={"review": review})


def _can_be_read(case: Case) -> bool:
    if isinstance(case, Cascade):
        return True
    return bool(case.claim.strip()) and any(piece.in_use for piece in case.evidence)


def _readings(
    case: Case, shown: Case, predictor: Predictor, influence: Influence | None, mask: Pseudonyms
) -> dict[str, Any]:
    prediction = mask.prediction(predictor.predict(case))
    claim = case.as_claim() if isinstance(case, Cascade) else case
    used = [*prediction.models, *(prediction.claim.models if prediction.claim else ())]
    if isinstance(case, Cascade):
        used.append(STANCE_READER)
    values = {
        "prediction": prediction,
        "check": prediction.claim if isinstance(case, Cascade) else prediction,
        "separate": _separate_verdicts(claim, predictor, mask) if claim else [],
        "versions": predictor.versions(used),
    }
    if isinstance(case, Cascade) and isinstance(shown, Cascade):
        influence = influence or predictor.influence(case)
        values |= _thread_values(case, shown, prediction, predictor, influence, mask)
    return values


def _separate_verdicts(
    claim: Claim, predictor: Predictor, mask: Pseudonyms
) -> list[tuple[str, Prediction]]:
    """For the post's claims, as the reviewer split it or, until then, as the app offers them."""
    listed = (claim.review and claim.review.claims) or offered_claims(claim.claim)
    texts = [part.text for part in listed if part.enabled and part.text.strip()]
    checker = predictor if predictor.models_for("claim") else predictor.using(None)
    verdicts = checker.predict([claim.separate(text) for text in texts])
    return list(zip(map(mask.text, texts), map(mask.prediction, verdicts), strict=True))


def _thread_values(
    case: Cascade,
    shown: Cascade,
    prediction: Prediction,
    predictor: Predictor,
    influence: Influence,
    mask: Pseudonyms,
) -> dict[str, Any]:
    stances = prediction.stances or {}
    removals = [(r, shown.post(mask.post_id(r.post))) for r in influence.posts[:_RANKED_POSTS]]
    model = predictor.most_telling(case)
    weighting = on_posts(predictor.explain(case, model))
    folded = fold(shown, stances, [post.id for _, post in removals], most=_DRAWN_POSTS)
    return {
        "tree": reply_tree(shown, folded, stances, weighting and mask.weighting(weighting)),
        "tree_note": f"Drawn with the weights of {model}, one of the thread models. "
        f"{weighting.view.meaning}"
        if weighting
        else "",
        "influence": influence,
        "removals": removals,
        "names": shown.account_names(),
        "numbers": {post.id: at for at, post in enumerate(shown.posts, 1)},
    }
