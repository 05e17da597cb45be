"""One HTML file to hand to an editor."""

from collections.abc import Iterator
from datetime import date
from importlib.metadata import version
from typing import Any

from rumorcore.exports.pseudonyms import Pseudonyms
from rumorcore.predictor import Predictor
from rumorcore.schema import Cascade, Case, Claim, Prediction
from rumorcore.threads.explanation import on_posts
from rumorcore.threads.influence import Influence
from rumorcore.viz.folding import fold
from rumorcore.viz.networks import reply_tree
from rumorcore.viz.page import render_page

_RANKED_POSTS = 10
_DRAWN_POSTS = 300
_QUOTED_CHARACTERS = 240


def report(
    case: Case,
    predictor: Predictor | None = None,
    *,
    conclusion: str = "",
    pseudonyms: bool = False,
    influence: Influence | None = None,
) -> str:
    """The page's HTML. Pass the cascade's `influence` if you have it, to save measuring it."""
    predictor = predictor or Predictor()
    prediction = predictor.predict(case)
    # The models read the real names; only what is shown has pseudonyms.
    mask = Pseudonyms(case if pseudonyms else None)
    shown, prediction = mask.case(case), mask.prediction(prediction)
    values: dict[str, Any] = {"cascade": None, "tree": None, "claim": shown, "check": prediction}
    if isinstance(case, Cascade) and isinstance(shown, Cascade):
        influence = influence or predictor.influence(case)
        values = _cascade_values(case, shown, prediction, predictor, influence, mask)
    used = [*prediction.models, *(prediction.claim.models if prediction.claim else ())]
    conclusion = mask.text(conclusion.strip())
    return render_page(
        "report.html.jinja",
        **values,
        prediction=prediction,
        conclusion=conclusion,
        pseudonyms=pseudonyms,
        date=date.today().isoformat(),
        summary="\n".join([*filter(None, [conclusion]), *_summary(shown, prediction)]),
        versions={"rumorcore": version("rumorcore"), **predictor.versions(used)},
    )


def _cascade_values(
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
        "cascade": shown,
        "claim": shown.as_claim(),
        "check": prediction.claim,
        "tree": reply_tree(shown, folded, stances, weighting and mask.weighting(weighting)),
        "tree_note": f"Drawn with {model}'s weights. {weighting.view.meaning}" if weighting else "",
        "influence": influence,
        "removals": removals,
        "stances": stances,
        "names": shown.account_names(),
        "numbers": {post.id: at for at, post in enumerate(shown.posts, 1)},
    }


def _summary(case: Case, prediction: Prediction) -> Iterator[str]:
    text = " ".join(case.text.split())
    quoted = f"“{text[:_QUOTED_CHARACTERS]}{'…' * (len(text) > _QUOTED_CHARACTERS)}”"
    if isinstance(case, Claim):
        basis = f"The claim {quoted}, against {sum(p.in_use for p in case.evidence)} passage(s)"
    else:
        basis = f"The thread{f' {quoted}' * bool(text)}, from its {case.size:,} post(s)"
    caveat = "" if prediction.conclusive else " This is not conclusive."
    yield (
        f"{basis}. Automated verdict: {prediction.headline} ({prediction.confidence:.0%})."
        f"{caveat} {prediction.record}"
    )
    if isinstance(case, Cascade) and prediction.claim and (claim := case.as_claim()):
        yield from _summary(claim, prediction.claim)
